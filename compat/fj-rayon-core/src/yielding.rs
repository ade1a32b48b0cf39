//! Running queued work in the middle of other work.

use fj_core::plumbing::{has_own_tasks, run_any_job};

/// What [`yield_now`] or [`yield_local`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Yield {
    /// It ran some work.
    Executed,
    /// It found none.
    Idle,
}

/// Runs one piece of the current pool's work, from any thread. `None` outside parallel work.
///
/// The piece may be unrelated to the caller, so a lock held across this call can deadlock.
pub fn yield_now() -> Option<Yield> {
    run_any_job(false).map(outcome)
}

/// [`yield_now`] that takes only work which this thread has queued.
pub fn yield_local() -> Option<Yield> {
    run_any_job(true).map(outcome)
}

fn outcome(ran: bool) -> Yield {
    if ran { Yield::Executed } else { Yield::Idle }
}

/// Whether this thread may have queued work that has not started. `None` outside parallel work.
pub fn current_thread_has_pending_tasks() -> Option<bool> {
    has_own_tasks()
}
