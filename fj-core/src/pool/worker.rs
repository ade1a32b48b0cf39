//! One of a pool's own threads: its main function, and the jobs addressed to it.

use super::Registry;
use super::idle::Idler;
use crate::sys::park::Parker;
use crate::sys::sync::{AtomicBool, Relaxed};
use crate::task::{Job, SharedQueue};
use crate::thread::{Admission, Context, Hints, Presence, with_worker, work_as};
use crate::unwind;
use std::sync::Arc;

pub(crate) struct Worker {
    pub(super) pool: Arc<Registry>,
    pub(super) index: usize,
    pub(super) parker: Arc<Parker>,
    /// Whether a summons has taken this worker off the resting lists. Under the roster's lock.
    pub(super) summoned: AtomicBool,
    /// Broadcast jobs, which only this worker may run.
    pub(super) mail: SharedQueue,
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

    pub(super) fn main(self: &Arc<Self>) {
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
        pool.watcher_has_left(!pool.has_work_in_sight());
    }
}
