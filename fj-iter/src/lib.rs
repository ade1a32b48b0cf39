//! Parallel iterators with adaptive splitting.
//!
//! ```
//! use fj_iter::prelude::*;
//!
//! let mut lengths = vec![3_u64, 4, 5];
//! lengths.fj_par_iter_mut().for_each(|length| *length *= 2);
//! let area: u64 = lengths.fj_par_iter().map(|length| length * length).sum();
//! assert_eq!(area, 200);
//! ```
//!
//! A loop runs on the calling thread and is split only where another thread steals part of it, so
//! there is no grain size to tune. Results come in the serial order, and sums of floats have the
//! same bits at every thread count.
//!
//! The methods are on [`ParallelIterator`] and [`IndexedParallelIterator`]. To add a source or a
//! collection of your own, see [`plumbing`].

pub mod adaptors;
mod collections;
mod consumers;
mod driver;
pub mod plumbing;
pub mod prelude;
pub mod sources;
mod traits;

pub use either::Either;
pub use sources::bridge::FjParBridge;
pub use sources::drain::{FjParDrainFull, FjParDrainRange};
pub use sources::option::{empty, once};
pub use sources::repeat::{repeat, repeat_n};
pub use sources::split::split;
pub use sources::str::FjParStr;
pub use sources::subslices::{FjParSlice, FjParSliceMut};
pub use sources::tree::{walk_tree, walk_tree_postfix, walk_tree_prefix};
pub use traits::{
    FjParExtend, FjParIter, FjParIterMut, FromParallelIterator, IndexedParallelIterator,
    IntoFjParIter, IntoParallelIterator, ParallelExtend, ParallelIterator,
};
