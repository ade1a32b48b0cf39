//! `Task`, the handle by which a task is joined, awaited or cancelled.

use super::cell::{Outcome, TaskRef};
use super::{launch, wait};
use crate::pool::{Registry, with_global};
use crate::thread::Presence;
use crate::unwind;
use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

/// The result of work that runs in a pool. Dropping the handle detaches the task.
///
/// It is also a [`Future`] of what [`try_join`](Self::try_join) returns, on any executor.
pub struct Task<T> {
    /// `None` only while `join` consumes the handle.
    outcome: Option<Outcome<T>>,
    /// A fork finds its pool through its origin instead, which spares a contended count.
    pool: Option<Arc<Registry>>,
    result: PhantomData<std::sync::Mutex<T>>,
}

/// Why a task has no result.
pub enum TaskError {
    /// It was cancelled before it started.
    Cancelled,
    /// It panicked with this payload.
    Panicked(Box<dyn Any + Send>),
}

impl<T> Task<T> {
    #[inline]
    pub(crate) fn new(outcome: Outcome<T>, pool: Option<Arc<Registry>>) -> Self {
        Self { outcome: Some(outcome), pool, result: PhantomData }
    }

    #[inline]
    fn outcome(&self) -> &Outcome<T> {
        self.outcome.as_ref().expect("the handle has not been consumed")
    }

    fn pool(&self) -> Option<Arc<Registry>> {
        let pool = self.pool.clone().or_else(|| self.outcome().0.pool())?;
        Some(Arc::clone(pool.in_this_process()))
    }

    /// Waits for the result. A task that has not started runs on this thread. Otherwise the thread
    /// helps with what the task has forked, or [blocks](crate::blocking).
    ///
    /// # Panics
    /// If the task panicked, with the same payload, or if it was cancelled before it started.
    #[inline]
    #[track_caller]
    pub fn join(mut self) -> T {
        match self.run_if_newest_fork() {
            Some(result) => {
                // A fork's spent handle owns nothing.
                std::mem::forget(self);
                result
            }
            None => self.join_slowly(),
        }
    }

    #[inline(never)]
    #[track_caller]
    fn join_slowly(self) -> T {
        match self.wait_and_take() {
            Ok(result) => result,
            Err(error) => error.resume(),
        }
    }

    /// [`join`](Self::join), with a panic or cancellation as an error.
    ///
    /// ```
    /// let task = fj_core::spawn(|| -> u32 { panic!("no answer") });
    /// assert!(matches!(task.try_join(), Err(fj_core::TaskError::Panicked(_))));
    /// ```
    pub fn try_join(mut self) -> Result<T, TaskError> {
        match unwind::catch(|| self.run_if_newest_fork()).transpose() {
            Some(result) => result.map_err(TaskError::Panicked),
            None => self.wait_and_take(),
        }
    }

    /// The usual end of a fork: nobody stole it, and it is still on top of this thread's queue.
    #[inline(always)]
    fn run_if_newest_fork(&mut self) -> Option<T> {
        Presence::with(|presence| {
            let entry = launch::unqueue_fork(&self.outcome().0, presence?)?;
            // The entry may be dropped unrun, since this thread goes on to run the task.
            let outcome = self.outcome.take()?.run_unshared(entry, presence?.lane.spares());
            outcome.map_err(|outcome| self.outcome = Some(outcome)).ok()
        })
    }

    #[inline(never)]
    fn wait_and_take(&self) -> Result<T, TaskError> {
        let task = &self.outcome().0;
        if !task.is_done() {
            match self.pool() {
                Some(pool) => wait::join(task, &pool),
                None => with_global(|pool| wait::join(task, pool)),
            }
        }
        self.outcome().take().expect("the task's result has already been taken")
    }

    /// Whether the task has finished, panicked or been cancelled.
    pub fn is_done(&self) -> bool {
        self.outcome().0.is_done()
    }

    /// Waits until the task [is done](Self::is_done), or returns false after `timeout`. To keep
    /// that deadline, it runs no work.
    pub fn wait_timeout(&self, timeout: Duration) -> bool {
        self.is_done()
            || !timeout.is_zero() && {
                self.pool().inspect(|pool| pool.wake_helper());
                crate::blocking(|| self.outcome().0.await_done(Some(timeout), &|| ()))
            }
    }

    /// Returns true if the task will never start; its closure is then dropped. A task that is
    /// running goes on, and sees [`is_cancelled`](crate::is_cancelled).
    pub fn cancel(&self) -> bool {
        self.outcome().0.request_cancel()
    }
}

impl TaskRef {
    pub(super) fn pool(&self) -> Option<Arc<Registry>> {
        self.origin()?.pool.upgrade()
    }
}

impl<T> Future for Task<T> {
    type Output = Result<T, TaskError>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        self.outcome().0.subscribe(context.waker().clone());
        // With no thread to run the task, being slow is better than never finishing.
        if self.is_done() || self.pool().is_none_or(|pool| pool.is_abandoned()) {
            Poll::Ready(self.wait_and_take())
        } else {
            Poll::Pending
        }
    }
}

// The result is never pinned, and a panic leaves the handle as it was.
impl<T> Unpin for Task<T> {}
impl<T> std::panic::UnwindSafe for Task<T> {}
impl<T> std::panic::RefUnwindSafe for Task<T> {}

impl<T> Drop for Task<T> {
    #[inline]
    fn drop(&mut self) {
        if let Some(outcome) = self.outcome.take() {
            detach(outcome.0, self.pool.take());
        }
    }
}

fn detach(task: TaskRef, pool: Option<Arc<Registry>>) {
    if let Some(payload) = task.abandon() {
        Registry::report_panic(pool.or_else(|| task.pool()).as_deref(), payload);
    }
}

impl<T> fmt::Debug for Task<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Task").field("is_done", &self.is_done()).finish()
    }
}

impl TaskError {
    #[track_caller]
    pub(crate) fn resume(self) -> ! {
        match self {
            Self::Cancelled => panic!("joined a task that was cancelled before it started"),
            Self::Panicked(payload) => std::panic::resume_unwind(payload),
        }
    }
}

impl fmt::Debug for TaskError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cancelled => f.write_str("Cancelled"),
            Self::Panicked(payload) => {
                f.debug_tuple("Panicked").field(&unwind::message(payload)).finish()
            }
        }
    }
}

impl fmt::Display for TaskError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cancelled => f.write_str("the task was cancelled before it started"),
            Self::Panicked(payload) => write!(f, "the task panicked: {}", unwind::message(payload)),
        }
    }
}

impl std::error::Error for TaskError {}
