//! rayon-core 1.13's public API on fj's pool.
//!
//! Programs get it through `fj-rayon` or the `rayon-core` patch. Both re-export this crate, so in a
//! build that has both, a [`ThreadPool`] of one is a `ThreadPool` of the other.

mod broadcast;
mod builder;
mod configuration;
mod error;
mod join;
mod pool;
mod scope;
mod spawn;
mod thread;
mod yielding;

pub use broadcast::{BroadcastContext, broadcast, spawn_broadcast};
pub use builder::{ThreadPoolBuilder, max_num_threads};
#[allow(deprecated)]
pub use configuration::{Configuration, initialize};
pub use error::ThreadPoolBuildError;
pub use fj_core::{current_num_threads, current_thread_index, join};
pub use join::{FnContext, join_context};
pub use pool::ThreadPool;
pub use scope::{Scope, ScopeFifo, in_place_scope, in_place_scope_fifo, scope, scope_fifo};
pub use spawn::{spawn, spawn_fifo};
pub use thread::ThreadBuilder;
pub use yielding::{Yield, current_thread_has_pending_tasks, yield_local, yield_now};
