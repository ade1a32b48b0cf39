//! What a thread knows about the work that it is running.

mod context;
mod limit;
mod local;
mod presence;
mod seat;

pub use context::is_cancelled;
pub(crate) use context::{Context, Standing};
pub(crate) use limit::Permit;
pub use limit::{limit, width};
pub(crate) use local::{Hints, with_lane, with_worker, work_as};
pub use presence::current_num_threads;
pub(crate) use presence::{Admission, Presence};
pub use seat::{blocking, current_thread_index};
