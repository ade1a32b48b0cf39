//! The handles of a scope's forks, and the scope's list of their results.

use crate::sys::sync::Mutex;
use crate::task::{Outcome, Sweeper, Task, TaskError, TaskRef};
use crate::unwind::Payload;
use std::marker::PhantomData;

/// The result of [`Scope::fork`](crate::Scope::fork). If nobody joins it, the scope drops the
/// result and resumes any panic.
pub struct ScopedTask<'scope, T> {
    outcome: Outcome<T>,
    borrows: PhantomData<(&'scope (), std::sync::Mutex<T>)>,
}

impl<T> ScopedTask<'_, T> {
    pub(super) fn new(outcome: Outcome<T>) -> Self {
        Self { outcome, borrows: PhantomData }
    }

    /// Waits for the result, as [`Task::join`] does.
    #[track_caller]
    pub fn join(self) -> T {
        self.try_join().unwrap_or_else(|error| error.resume())
    }

    /// [`join`](Self::join), with a panic as an error.
    pub fn try_join(self) -> Result<T, TaskError> {
        Task::new(self.outcome, None).try_join()
    }

    /// Whether the task has finished or panicked.
    pub fn is_done(&self) -> bool {
        self.outcome.0.is_done()
    }
}

impl<T> std::fmt::Debug for ScopedTask<'_, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ScopedTask").field("is_done", &self.is_done()).finish()
    }
}

/// A scope's forks whose results may still be alive. Their handles may have been forgotten.
#[derive(Default)]
pub(super) struct Forks(Mutex<(Vec<TaskRef>, Sweeper)>);

impl Forks {
    pub(super) fn add(&self, task: TaskRef, on_panic: &dyn Fn(Payload)) {
        let mut unwanted = Vec::new();
        let mut guard = self.0.lock();
        let (tasks, sweeper) = &mut *guard;
        sweeper.sweep_if_due(tasks.len(), || {
            unwanted
                .extend(tasks.extract_if(.., |task| task.is_taken() || task.is_only_reference()));
            tasks.len()
        });
        tasks.push(task);
        drop(guard);
        unwanted.iter().filter_map(TaskRef::abandon).for_each(on_panic);
    }

    /// Drops the results of the forks, which are all done. Returns whether there were any.
    pub(super) fn abandon_all(&self, on_panic: &dyn Fn(Payload)) -> bool {
        let tasks = std::mem::take(&mut self.0.lock().0);
        // Newest first, since a result may hold the handle of an older fork.
        tasks.iter().rev().filter_map(TaskRef::abandon).for_each(on_panic);
        !tasks.is_empty()
    }
}
