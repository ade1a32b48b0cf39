//! The handle of a pool.

use crate::{BroadcastContext, Scope, ScopeFifo, Yield, scope, spawn};
use fj_core::{Pool, plumbing};

/// A pool from [`ThreadPoolBuilder`](crate::ThreadPoolBuilder). Its methods are the free functions
/// of the same names, in this pool.
///
/// Dropping it lets spawned tasks finish, without waiting for them.
#[derive(Debug)]
pub struct ThreadPool(pub(crate) Pool);

impl ThreadPool {
    /// Runs `op` in this pool, along with the parallel calls nested in it. It runs on the calling
    /// thread unless the pool [keeps to its own](crate::ThreadPoolBuilder).
    #[inline]
    pub fn install<OP, R>(&self, op: OP) -> R
    where
        OP: FnOnce() -> R + Send,
        R: Send,
    {
        self.0.invoke(op)
    }

    /// How many threads may work at once.
    pub fn current_num_threads(&self) -> usize {
        self.0.threads()
    }

    /// This thread's index, if it is working in this pool.
    pub fn current_thread_index(&self) -> Option<usize> {
        self.if_current(crate::current_thread_index)
    }

    /// Whether this thread may have queued work, if it is working in this pool.
    pub fn current_thread_has_pending_tasks(&self) -> Option<bool> {
        self.if_current(crate::current_thread_has_pending_tasks)
    }

    /// [`yield_now`](crate::yield_now), if this thread is working in this pool.
    pub fn yield_now(&self) -> Option<Yield> {
        self.if_current(crate::yield_now)
    }

    /// [`yield_local`](crate::yield_local), if this thread is working in this pool.
    pub fn yield_local(&self) -> Option<Yield> {
        self.if_current(crate::yield_local)
    }

    fn if_current<T>(&self, call: fn() -> Option<T>) -> Option<T> {
        self.0.is_current().then(call)?
    }

    /// [`join`](crate::join) in this pool.
    pub fn join<A, B, RA, RB>(&self, a: A, b: B) -> (RA, RB)
    where
        A: FnOnce() -> RA + Send,
        B: FnOnce() -> RB + Send,
        RA: Send,
        RB: Send,
    {
        self.install(|| crate::join(a, b))
    }

    /// [`scope`](fn@crate::scope) in this pool.
    pub fn scope<'scope, OP, R>(&self, op: OP) -> R
    where
        OP: FnOnce(&Scope<'scope>) -> R + Send,
        R: Send,
    {
        self.install(|| crate::scope(op))
    }

    /// [`scope_fifo`](crate::scope_fifo) in this pool.
    pub fn scope_fifo<'scope, OP, R>(&self, op: OP) -> R
    where
        OP: FnOnce(&ScopeFifo<'scope>) -> R + Send,
        R: Send,
    {
        self.install(|| crate::scope_fifo(op))
    }

    /// [`in_place_scope`](crate::in_place_scope) whose tasks run in this pool.
    pub fn in_place_scope<'scope, OP, R>(&self, op: OP) -> R
    where
        OP: FnOnce(&Scope<'scope>) -> R,
    {
        scope::in_place(Some(&self.0), op)
    }

    /// [`in_place_scope_fifo`](crate::in_place_scope_fifo) whose tasks run in this pool.
    pub fn in_place_scope_fifo<'scope, OP, R>(&self, op: OP) -> R
    where
        OP: FnOnce(&ScopeFifo<'scope>) -> R,
    {
        scope::in_place_fifo(Some(&self.0), op)
    }

    /// [`spawn`](fn@crate::spawn) in this pool.
    pub fn spawn<OP: FnOnce() + Send + 'static>(&self, op: OP) {
        self.0.execute(op).expect("only dropping the handle shuts the pool down");
    }

    /// [`spawn_fifo`](crate::spawn_fifo) in this pool.
    pub fn spawn_fifo<OP: FnOnce() + Send + 'static>(&self, op: OP) {
        self.spawn(spawn::ticket(Some(&self.0), Box::new(op)));
    }

    /// [`broadcast`](fn@crate::broadcast) in this pool.
    pub fn broadcast<OP, R>(&self, op: OP) -> Vec<R>
    where
        OP: Fn(BroadcastContext<'_>) -> R + Sync,
        R: Send,
    {
        plumbing::broadcast(Some(&self.0), |index| op(BroadcastContext::new(index)))
    }

    /// [`spawn_broadcast`](crate::spawn_broadcast) in this pool.
    pub fn spawn_broadcast<OP>(&self, op: OP)
    where
        OP: Fn(BroadcastContext<'_>) + Send + Sync + 'static,
    {
        plumbing::spawn_broadcast(Some(&self.0), move |index| op(BroadcastContext::new(index)));
    }
}
