//! How pipelines are put together, and how to add sources and sinks of your own.
//!
//! | you have | implement |
//! |---|---|
//! | a view that can be cut at any index | [`Producer`], which makes it an indexed iterator |
//! | an owner that lends such a view | [`IndexedSource`], likewise |
//! | something that halves, with no length | [`Splittable`], and call [`drive_split`] in `drive` |
//! | a sink | [`Consumer`], and call [`consume`] |
//!
//! A pipeline runs from its end: each adaptor wraps the consumer and passes it to the iterator
//! before it, until the source hands it to a driver. The driver feeds it blocks of items on the
//! calling thread. A thread that steals the back of the loop starts a state of its own, and the
//! outputs are combined in order. A [`Run`] carries the caller's state from one source to the next,
//! so a loop that nobody steals from has a single state.

mod aside;
mod block;
mod consumer;
mod feed;
mod fuse;
mod place;
mod prefetch;
mod primitive;
mod producer;
mod run;
mod stage;
mod window;

#[doc(hidden)]
pub use crate::driver::vectorize;
pub use crate::driver::{Splittable, drive_feed, drive_split};
pub(crate) use aside::Aside;
pub(crate) use block::{at_most, block_len, try_fold_unrolled, unnumbered};
pub use consumer::{Consumer, Pace, consume};
pub(crate) use consumer::{STRIDE, feed_until_done};
pub(crate) use feed::no_feed;
pub use feed::{Feed, Grain, IndexedSource, Items};
pub(crate) use fuse::Fuse;
pub use place::Place;
#[doc(hidden)]
pub use prefetch::{prefetch, prefetch_after};
pub(crate) use primitive::never_rounds;
#[doc(hidden)]
pub use primitive::{is_float, is_integer};
pub use producer::Producer;
pub(crate) use run::merge;
pub use run::{Run, RunOf};
pub(crate) use stage::{Stage, Through};
pub(crate) use window::{WINDOW, is_window, window_items, with_window};
