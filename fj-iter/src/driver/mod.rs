//! The ways in which a source's items reach a consumer on several threads.

mod blocks;
mod fork;
mod frame;
mod holding;
mod home;
mod leaf;
mod on_demand;
mod pieces;
mod ranges;
mod serial;
mod split;
mod turns;
mod vectorize;

pub use blocks::drive_feed;
pub(crate) use blocks::out_of_line;
pub(crate) use fork::fork;
pub(crate) use on_demand::{drive_on_demand, halvings_for};
pub(crate) use ranges::drive_ranges;
pub(crate) use serial::{drive_in_batches, drive_singly};
pub use split::{Splittable, drive_split};
pub use vectorize::vectorize;

/// A loop is cut at least this many times finer than one thread's share. A run of heavy items that
/// is 1% of the input then spans three blocks a thread, which keeps it within 30% of the ideal.
const BLOCKS_PER_THREAD: usize = 333;
