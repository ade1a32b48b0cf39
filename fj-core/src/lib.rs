//! A work-stealing pool for fork/join parallelism.
//!
//! | to | use |
//! |---|---|
//! | run two closures that borrow | [`join`] |
//! | run any number of them | [`scope`] |
//! | start work that outlives the call | [`spawn`], [`Pool::submit`], [`Task`] |
//! | write tasks as types | [`RecursiveTask`], [`invoke_all`], [`Completer`] |
//! | wait for I/O or a lock inside parallel work | [`blocking`] |
//! | use fewer threads, or your own | [`limit`], [`Pool`] |
//!
//! ```
//! fn sum(numbers: &[u64]) -> u64 {
//!     if numbers.len() <= 1000 {
//!         return numbers.iter().sum();
//!     }
//!     let (left, right) = numbers.split_at(numbers.len() / 2);
//!     let (left, right) = fj_core::join(|| sum(left), || sum(right));
//!     left + right
//! }
//! assert_eq!(sum(&vec![2; 100_000]), 200_000);
//! ```
//!
//! A caller works on its own call, and a thread that waits runs only what it waits for. So a lock
//! held across a parallel call is as safe as it is in the serial program.

mod call;
#[cfg(all(test, loom))]
mod models;
mod pool;
#[cfg(feature = "profile")]
pub mod profile;
mod steal;
mod sys;
mod task;
mod thread;
mod unwind;

pub use call::{Scope, ScopedTask, join, scope};
pub use pool::{BuildError, Pool, PoolBuilder, PoolThread, Rejected, Stats};
pub use task::{Completer, Order, RecursiveTask, Task, TaskError, invoke_all, spawn};
pub use thread::{blocking, current_num_threads, current_thread_index, is_cancelled, limit};

/// What the other fj crates build on. It may change in any release.
#[doc(hidden)]
pub mod plumbing {
    pub use crate::call::{Claims, Divisible, Runs, divide, divide_by};
    pub use crate::call::{in_place_scope, ordered_scope};
    pub use crate::pool::{MAX_THREADS, broadcast, build_staffed, choose_global, spawn_broadcast};
    pub use crate::pool::{has_own_tasks, is_in_pool, pool_id, run_any_job};
    pub use crate::sys::pages::advise_huge_pages;
    pub use crate::task::spawn_detached;
    pub use crate::thread::width;
}
