//! Starting a worker's thread, and backing out if that fails.

use super::{Registry, Worker};
use crate::sys::barrier;
use crate::thread::{Hints, Presence};
use crate::unwind;
use std::cell::Cell;
use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

/// As much as a main thread has, so that recursion which works serially works here.
const DEFAULT_STACK_SIZE: usize = 8 << 20;

impl Worker {
    /// Starts the thread of a newly enrolled worker, or takes it off the roster again.
    pub(super) fn start(self: Arc<Self>) -> io::Result<()> {
        let pool = Arc::clone(&self.pool);
        barrier::register_if_cheap();
        self.start_with(&mut |thread| match &pool.config.spawn_handler {
            Some(handler) => handler(thread),
            None => thread.spawn(),
        })
    }

    pub(super) fn start_with(
        self: Arc<Self>,
        handler: &mut dyn FnMut(PoolThread) -> io::Result<()>,
    ) -> io::Result<()> {
        let pool = Arc::clone(&self.pool);
        let config = &pool.config;
        let stack_size = config.stack_size.unwrap_or(DEFAULT_STACK_SIZE);
        let mut thread =
            PoolThread { index: self.index, worker: Some(self), name: None, stack_size };
        let started = unwind::catch(|| {
            thread.name = config.thread_name.as_ref().map(|name| name(thread.index));
            handler(thread)
        });
        let started = started.unwrap_or_else(|payload| {
            let error = io::Error::other(unwind::message(&payload));
            unwind::discard(payload);
            Err(error)
        });
        started.inspect(|()| pool.roster.count_start())
    }
}

/// A thread that a pool wants, as given to a [`spawn_handler`](crate::PoolBuilder::spawn_handler).
pub struct PoolThread {
    worker: Option<Arc<Worker>>,
    index: usize,
    name: Option<String>,
    stack_size: usize,
}

impl PoolThread {
    /// The index that the pool's hooks get. Spare threads have indices from the pool's size up.
    pub fn index(&self) -> usize {
        self.index
    }

    /// The name from [`thread_name`](crate::PoolBuilder::thread_name).
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The size of stack that the thread should have, in bytes.
    pub fn stack_size(&self) -> usize {
        self.stack_size
    }

    /// Works for the pool until it no longer needs this thread. Call it on the new thread.
    pub fn run(mut self) {
        self.worker.take().inspect(|worker| worker.main());
    }

    /// Makes the calling thread this one for good, and returns. It keeps a seat, and works for the
    /// pool only inside its own parallel calls. The caller is in no pool.
    #[doc(hidden)]
    pub fn adopt(mut self) {
        let Some(worker) = self.worker.take() else { return };
        let worker: &'static Worker = Box::leak(Box::new(worker));
        let pool = &worker.pool;
        Hints { seat: worker.index, ..Hints::get() }.set();
        let presence = Presence::permanent(pool);
        _ = pool.resident_lane.set(presence.lane.index);
        presence.settle_as(worker);
        pool.roster.stop_searching();
    }

    /// Keeps the pool from terminating until this thread's first thread-local is dropped. They go
    /// newest first, so `await_termination` keeps its deadline even if a user's is slow.
    fn linger(&self) {
        struct Lingering(Arc<Registry>);
        impl Drop for Lingering {
            fn drop(&mut self) {
                self.0.roster.count_lingering(-1);
            }
        }
        std::thread_local!(static LINGERING: Cell<Option<Lingering>> = const { Cell::new(None) });
        // Loom's threads share the thread-locals of one real thread.
        if let Some(worker) = self.worker.as_ref().filter(|_| !cfg!(loom)) {
            worker.pool.roster.count_lingering(1);
            LINGERING.set(Some(Lingering(Arc::clone(&worker.pool))));
        }
    }

    fn spawn(self) -> io::Result<()> {
        let pool = Arc::clone(&self.worker.as_ref().expect("not yet run").pool);
        let (index, mut builder) = (self.index, thread::Builder::new().stack_size(self.stack_size));
        if let Some(name) = &self.name {
            builder = builder.name(name.clone());
        }
        let _handles = pool.thread_handles.lock();
        // Joining the last thread at this index leaves `await_termination` only the newest.
        let predecessor = pool.roster.swap_thread(index, None);
        let thread = spawn_thread(builder, move || {
            self.linger();
            self.run();
            _ = predecessor.map(JoinHandle::join);
        })?;
        pool.roster.swap_thread(index, thread);
        Ok(())
    }
}

impl Drop for PoolThread {
    /// Backs out a thread that was never run.
    fn drop(&mut self) {
        if let Some(worker) = self.worker.take() {
            worker.mail.close();
            worker.pool.roster.stop_searching();
            worker.pool.roster.remove(&worker);
            // Another thread may have posted this while we tried.
            while let Some(job) = worker.mail.pop() {
                Worker::run_mail(&worker.pool, worker.index, job);
            }
        }
    }
}

impl std::fmt::Debug for PoolThread {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut thread = f.debug_struct("PoolThread");
        thread.field("index", &self.index).field("name", &self.name).finish_non_exhaustive()
    }
}

fn spawn_thread(
    builder: thread::Builder,
    main: impl FnOnce() + Send + 'static,
) -> io::Result<Option<JoinHandle<()>>> {
    #[cfg(loom)]
    return loom::thread::Builder::new()
        .stack_size(1 << 17)
        .spawn(main)
        .map(|_| drop(builder))
        .map(|()| None);
    #[cfg(not(loom))]
    builder.spawn(main).map(Some)
}
