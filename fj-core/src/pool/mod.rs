//! Pools: their seats, their threads, and their life from `build` to termination.

mod broadcast;
mod builder;
mod current;
mod global;
mod handle;
mod idle;
mod lanes;
mod lifecycle;
mod registry;
mod roster;
mod search;
mod seats;
mod size;
mod start;
mod stats;
mod worker;

pub use broadcast::{broadcast, build_staffed, spawn_broadcast};
pub use builder::{BuildError, PoolBuilder, choose_global};
pub use current::{has_own_tasks, is_in_pool, pool_id, run_any_job};
pub(crate) use global::with_global;
pub use handle::{Pool, Rejected};
pub(crate) use registry::Registry;
pub(crate) use search::Find;
pub use size::MAX_THREADS;
pub(crate) use size::cores;
pub use start::PoolThread;
pub use stats::Stats;
pub(crate) use worker::Worker;

/// Each index below `count` once, beginning at `first` modulo `count`.
#[inline]
fn around(first: usize, count: usize) -> impl Iterator<Item = usize> {
    let first = if first < count { first } else { first.checked_rem(count).unwrap_or(0) };
    (first..first + count).map(move |index| if index < count { index } else { index - count })
}
