//! What nested work inherits: the limits on its threads, and the tasks that it is part of.

use super::Presence;
use super::limit::{Limit, Permit};
use crate::pool::Registry;
use crate::sys::sync::{AtomicBool, Relaxed};
use std::sync::{Arc, Weak};

/// Most work has no context at all, and so pays nothing for one.
pub(crate) struct Context {
    /// Where forks made in this context run. Weak, because that pool's queues hold the forks.
    pub(crate) pool: Weak<Registry>,
    pub(super) limit: Option<Arc<Limit>>,
    /// The unfinished or cancelled tasks that the work descends from.
    tasks: Vec<Arc<Standing>>,
}

/// What a task's descendants know of it. It holds nothing else, so they keep no ancestry alive.
#[derive(Default)]
pub(crate) struct Standing {
    pub(crate) done: AtomicBool,
    pub(crate) cancelled: AtomicBool,
}

impl Standing {
    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}

impl Context {
    /// A child of `parent`. Finished ancestors are left out, so an endless chain of forks
    /// takes bounded memory.
    pub(crate) fn new(parent: Option<&Self>, pool: Weak<Registry>) -> Self {
        let ancestors = parent.iter().flat_map(|parent| &parent.tasks);
        let tasks =
            ancestors.filter(|task| !task.done.load(Relaxed) || task.is_cancelled()).cloned();
        Self { pool, limit: parent.and_then(|parent| parent.limit.clone()), tasks: tasks.collect() }
    }

    /// The same, for the work of `task`.
    pub(crate) fn within(mut self, task: Arc<Standing>) -> Self {
        self.tasks.push(task);
        self
    }

    pub(crate) fn is_within(&self, task: &Arc<Standing>) -> bool {
        self.tasks.iter().any(|ancestor| Arc::ptr_eq(ancestor, task))
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.tasks.iter().any(|task| task.is_cancelled())
    }

    pub(crate) fn is_limited(&self) -> bool {
        self.limit.is_some()
    }

    /// Whether work in this context is under `limit(1, ..)`.
    #[inline]
    pub(crate) fn is_serial(&self) -> bool {
        self.limit.as_ref().is_some_and(|limit| limit.width == 1)
    }

    /// Admits this thread to the limits of `context`, or returns one that is full.
    pub(crate) fn permit(context: Option<&Self>) -> Result<Permit, Arc<Limit>> {
        match context.and_then(|context| context.limit.as_ref()) {
            Some(limit) => Permit::try_new(limit),
            None => Ok(Permit::default()),
        }
    }

    /// Runs `work`, which enters a pool afresh, apart from what this thread was doing.
    pub(crate) fn detached<T>(work: impl FnOnce() -> T) -> T {
        Self::install(None, work)
    }

    /// Runs `work` in `context`, which also applies to the thieves of its frames.
    pub(crate) fn run<T>(context: Arc<Self>, work: impl FnOnce() -> T) -> T {
        Presence::with(|presence| match presence {
            Some(presence) => presence.run_strand(&presence.lane.new_strand(Some(context)), work),
            None => Self::install(Some(&context), work),
        })
    }
}

/// Whether the running task has been asked to stop, by [`Task::cancel`](crate::Task::cancel) or
/// [`Pool::shutdown_now`](crate::Pool::shutdown_now).
///
/// The joins, loops, scopes and forks nested in a task get that task's answer on any thread.
///
/// ```
/// let task = fj_core::spawn(|| {
///     while !fj_core::is_cancelled() {
///         std::thread::yield_now();
///     }
/// });
/// task.cancel();
/// _ = task.try_join();
/// ```
pub fn is_cancelled() -> bool {
    Context::with(|context| context.is_some_and(|context| context.is_cancelled()))
        || Presence::any(|presence| presence.pool.is_stopped())
}
