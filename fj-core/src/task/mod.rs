//! Tasks: work on the heap, which may outlive the call that made it.

mod cell;
mod completer;
mod handle;
mod job;
mod launch;
mod queue;
mod recursive;
mod thunk;
mod wait;

pub(crate) use cell::{Kind, Outcome, Spares, TaskRef};
pub use completer::Completer;
pub use handle::{Task, TaskError};
pub(crate) use job::Job;
pub(crate) use launch::{Intake, call_each_worker, execute, hand_over, insist, submit};
pub use launch::{spawn, spawn_detached};
pub use queue::Order;
pub(crate) use queue::{Deque, SharedQueue, Sweeper, drain};
pub use recursive::{RecursiveTask, invoke_all};
pub(crate) use thunk::Thunk;
