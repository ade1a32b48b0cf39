//! `Pool`, the owner's handle.

use super::{PoolBuilder, Registry, Stats, with_global};
use crate::task::{self, Intake, Task};
use crate::thread::Presence;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// A set of threads that share work by stealing it. Threads start when work needs them.
///
/// Dropping a pool is [`shutdown`](Self::shutdown): accepted tasks finish, and nobody waits.
///
/// ```
/// let pool = fj_core::Pool::builder().threads(4).build()?;
/// let numbers = [1, 2, 3, 4];
/// let sum = |half: &[u32]| half.iter().sum::<u32>();
/// let sums = pool.invoke(|| fj_core::join(|| sum(&numbers[..2]), || sum(&numbers[2..])));
/// assert_eq!(sums, (3, 7));
/// assert_eq!(pool.submit(|| 6 * 7)?.join(), 42);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Pool {
    /// `None` stands for whichever pool is the global one at the time.
    own: Option<Arc<Registry>>,
}

impl Pool {
    pub(super) fn new(registry: Arc<Registry>) -> Self {
        Self { own: Some(registry) }
    }

    pub(super) fn into_registry(mut self) -> Arc<Registry> {
        self.own.take().expect("a pool that was built")
    }

    #[inline]
    pub(crate) fn with<T>(&self, reader: impl FnOnce(&Arc<Registry>) -> T) -> T {
        match &self.own {
            Some(registry) => reader(registry.in_this_process()),
            None => with_global(reader),
        }
    }

    /// Reads `pool` if it is given, else the one that this thread is in, else the global one.
    #[inline]
    pub(crate) fn with_or_current<T>(
        pool: Option<&Self>,
        reader: impl FnOnce(&Arc<Registry>) -> T,
    ) -> T {
        Presence::with(|presence| match (pool, presence) {
            (None, Some(presence)) => reader(presence.pool),
            (pool, _) => pool.unwrap_or(Self::global()).with(reader),
        })
    }

    /// The options of a new pool, at their defaults.
    pub fn builder() -> PoolBuilder {
        PoolBuilder::new()
    }

    /// The pool in which work runs unless it is inside another. It cannot be shut down, only
    /// [replaced](PoolBuilder::replace_global), and this reference follows the replacement.
    pub fn global() -> &'static Self {
        static GLOBAL: Pool = Pool { own: None };
        &GLOBAL
    }

    /// How many threads may work at once.
    pub fn threads(&self) -> usize {
        self.with(|pool| pool.size())
    }

    /// Runs `work` in this pool, along with the parallel calls nested in it, and returns its
    /// result. It runs on this thread unless the pool [keeps to its own](PoolBuilder). If the pool
    /// is at its full strength, this waits for a turn.
    #[inline]
    pub fn invoke<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.with(|pool| crate::call::invoke(pool, work))
    }

    /// Queues `work` as a task, or hands it back if the pool has been shut down.
    pub fn submit<T, F>(&self, work: F) -> Result<Task<T>, Rejected<F>>
    where
        T: Send + 'static,
        F: FnOnce() -> T + Send + 'static,
    {
        self.offer(work, task::submit)
    }

    /// [`submit`](Self::submit) with no handle, which is cheaper. A panic goes to
    /// [`on_panic`](PoolBuilder::on_panic).
    pub fn execute<F: FnOnce() + Send + 'static>(&self, work: F) -> Result<(), Rejected<F>> {
        self.offer(work, task::execute)
    }

    fn offer<F, T>(
        &self,
        work: F,
        queue: impl Fn(&Arc<Registry>, F, Intake) -> Result<T, F>,
    ) -> Result<T, Rejected<F>> {
        match self.own {
            Some(_) => self.with(|pool| queue(pool, work, Intake::Refused)).map_err(Rejected),
            None => Ok(task::insist(Some(self), work, queue)),
        }
    }

    /// Waits until nothing is queued or running. Returns false if `timeout` passes first.
    pub fn await_quiescence(&self, timeout: Duration) -> bool {
        self.with(|pool| pool.await_quiescence(timeout))
    }

    /// Refuses new tasks. Accepted work finishes and may still fork; then the threads exit.
    pub fn shutdown(&self) {
        self.own.as_ref().inspect(|pool| pool.in_this_process().shut_down());
    }

    /// [`shutdown`](Self::shutdown), and detached tasks that have not started are cancelled.
    /// Running work goes on, forks included, and sees [`is_cancelled`](crate::is_cancelled).
    pub fn shutdown_now(&self) {
        self.own.as_ref().inspect(|pool| pool.in_this_process().stop());
    }

    /// Whether the pool refuses new tasks.
    pub fn is_shutdown(&self) -> bool {
        self.own.as_ref().is_some_and(|pool| pool.in_this_process().is_shut_down())
    }

    /// Waits until the pool is shut down, its work is done, and its threads have exited and
    /// dropped their thread-locals. Returns false if `timeout` passes first.
    ///
    /// A thread from a [`spawn_handler`](PoolBuilder::spawn_handler) counts as exited when its
    /// `run` is over.
    pub fn await_termination(&self, timeout: Duration) -> bool {
        self.with(|pool| pool.await_termination(timeout))
    }

    /// The pool's counters.
    pub fn stats(&self) -> Stats {
        self.with(|pool| pool.stats())
    }

    /// Whether this thread is working in this pool.
    #[doc(hidden)]
    pub fn is_current(&self) -> bool {
        self.with(|pool| Presence::with(|presence| presence.is_some_and(|it| it.is_in(pool))))
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shutdown();
    }
}

// A panic in a pool's work leaves the pool as it was.
impl std::panic::UnwindSafe for Pool {}
impl std::panic::RefUnwindSafe for Pool {}

impl fmt::Debug for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pool").field(&self.stats()).finish()
    }
}

/// Work that a pool has handed back because it is shut down.
pub struct Rejected<F>(pub F);

impl<F> Rejected<F> {
    /// The work, which has not run.
    pub fn into_inner(self) -> F {
        self.0
    }
}

impl<F> fmt::Debug for Rejected<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Rejected(..)")
    }
}

impl<F> fmt::Display for Rejected<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the pool has been shut down and takes no new tasks")
    }
}

impl<F> std::error::Error for Rejected<F> {}
