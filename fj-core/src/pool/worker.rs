//! One of a pool's own threads: how it starts and ends, and the jobs addressed to it.

use super::Registry;
use super::idle::Idler;
use crate::sys::barrier;
use crate::sys::park::Parker;
use crate::sys::sync::{AtomicBool, Relaxed, SeqCst, fence};
use crate::task::{Job, SharedQueue};
use crate::thread::{Admission, Context, Hints, Presence, with_worker, work_as};
use crate::unwind;
use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

/// As much as a main thread has, so that recursion which works serially works here.
const DEFAULT_STACK_SIZE: usize = 8 << 20;

pub(crate) struct Worker {
    pub(super) pool: Arc<Registry>,
    pub(super) index: usize,
    pub(super) parker: Arc<Parker>,
    /// Whether a summons has taken this worker off the resting lists. Under the roster's lock.
    pub(super) summoned: AtomicBool,
    /// Broadcast jobs, which only this worker may run.
    mail: SharedQueue,
}

impl Worker {
    pub(super) fn new(pool: &Arc<Registry>, index: usize) -> Arc<Self> {
        let (parker, summoned, mail) = (Arc::default(), AtomicBool::new(false), Default::default());
        Arc::new(Self { pool: Arc::clone(pool), index, parker, summoned, mail })
    }

    pub(crate) fn serves(&self, pool: &Registry) -> bool {
        std::ptr::eq(&*self.pool, pool)
    }

    /// What this thread should park on. A worker's own parker lets mail interrupt any wait.
    pub(crate) fn parker() -> Arc<Parker> {
        with_worker(|worker| worker.map(|worker| Arc::clone(&worker.parker))).unwrap_or_default()
    }

    /// Gives the worker a job, or hands it back if the worker has exited.
    pub(super) fn post(&self, job: Job) -> Result<(), Job> {
        self.mail.push_unless_closed(job, |job| job)?;
        self.parker.unpark();
        Ok(())
    }

    pub(crate) fn has_mail() -> bool {
        with_worker(|worker| worker.is_some_and(|worker| !worker.mail.is_empty()))
    }

    pub(crate) fn serve_mail() {
        with_worker(|worker| {
            let Some(worker) = worker else { return };
            while let Some(job) = worker.mail.pop() {
                Self::run_mail(&worker.pool, worker.index, job);
            }
        });
    }

    /// Mail gets a lane of its own, where no waiter mistakes it for awaited work.
    pub(super) fn run_mail(pool: &Arc<Registry>, index: usize, job: Job) {
        Context::detached(|| Presence::enter(pool, Admission::Honorary(index), |at| job.run(at)));
    }

    /// Runs a call that was handed to this thread's pool, if no spare thread may stand in for it.
    /// Returns whether the thread should look again later.
    pub(crate) fn serve_call_if_irreplaceable() -> bool {
        with_worker(|worker| {
            let Some(Self { pool, index, .. }) = worker else { return false };
            if !pool.calls.is_empty()
                && pool.roster.census().blocked > pool.max_spares()
                && let Some(seat) = pool.seats.try_borrow(*index)
            {
                let run = |presence: &Presence<'_>| pool.calls.pop().map(|job| job.run(presence));
                Context::detached(|| Presence::enter(pool, Admission::Seated(seat), run));
            }
            pool.dedicated.load(Relaxed)
        })
    }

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

    fn main(self: &Arc<Self>) {
        let Self { pool, index, .. } = &**self;
        let call_hook = |hook: &Option<Box<dyn Fn(usize) + Send + Sync>>| {
            if let Some(Err(payload)) = hook.as_ref().map(|hook| unwind::catch(|| hook(*index))) {
                Registry::report_panic(Some(pool), payload);
            }
        };
        Hints { seat: *index, ..Hints::get() }.set();
        work_as(self, || {
            call_hook(&pool.config.on_start);
            unwind::never(|| Idler::new(self).run());
            self.mail.close();
            Self::serve_mail();
            call_hook(&pool.config.on_exit);
        });
        pool.roster.remove(self);
        // A summons that came while we were leaving found the roster full.
        fence(SeqCst);
        pool.watcher_has_left(!pool.has_work_in_sight());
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
