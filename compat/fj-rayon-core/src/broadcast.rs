//! Work that runs once on every thread of a pool.

use fj_core::plumbing;
use std::marker::PhantomData;

/// Tells a broadcast closure which thread it is on.
#[derive(Debug)]
pub struct BroadcastContext<'a> {
    index: usize,
    num_threads: usize,
    thread_bound: PhantomData<&'a *mut ()>,
}

impl BroadcastContext<'_> {
    /// The context of the current pool's thread at `index`.
    pub(crate) fn new(index: usize) -> Self {
        Self { index, num_threads: fj_core::current_num_threads(), thread_bound: PhantomData }
    }

    /// This thread's index, below [`num_threads`](Self::num_threads).
    pub fn index(&self) -> usize {
        self.index
    }

    /// How many threads the broadcast reaches.
    pub fn num_threads(&self) -> usize {
        self.num_threads
    }
}

/// Runs `op` on each thread of the current pool, and returns the results by thread index.
///
/// From then on the pool works only on those threads, so all later work sees what `op` has put in
/// their thread-locals.
pub fn broadcast<OP, R>(op: OP) -> Vec<R>
where
    OP: Fn(BroadcastContext<'_>) -> R + Sync,
    R: Send,
{
    plumbing::broadcast(None, |index| op(BroadcastContext::new(index)))
}

/// [`broadcast`] that does not wait. Panics go to the pool's
/// [`panic_handler`](crate::ThreadPoolBuilder::panic_handler).
pub fn spawn_broadcast<OP>(op: OP)
where
    OP: Fn(BroadcastContext<'_>) + Send + Sync + 'static,
{
    plumbing::spawn_broadcast(None, move |index| op(BroadcastContext::new(index)));
}
