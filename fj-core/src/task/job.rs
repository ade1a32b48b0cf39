//! What a pool's queues hold, and how it is run.

use super::cell::{Claim, Kind, TaskRef};
use super::thunk::Thunk;
use crate::pool::Registry;
use crate::steal::SHORT_CALL;
use crate::sys::sync::Relaxed;
use crate::thread::{Context, Presence};
use crate::unwind::{self, Payload};
use std::sync::Arc;
use std::time::Instant;

pub(crate) enum Job {
    /// A detached task with no handle, which therefore needs no state.
    Bare(Thunk<()>),
    Task(TaskRef),
}

impl Job {
    #[inline]
    pub(crate) fn bare(work: impl FnOnce() + Send + 'static) -> Self {
        Self::Bare(Thunk::new(|()| work()))
    }

    pub(crate) fn is_detached(&self) -> bool {
        !matches!(self, Self::Task(task) if task.kind() != Kind::Detached)
    }

    /// Whether this is work that was handed over to `pool`, and is likely to need no second thread.
    pub(crate) fn is_short_call(&self, pool: &Registry) -> bool {
        matches!(self, Self::Task(task) if task.kind() == Kind::Call)
            && pool.has_short_calls.load(Relaxed)
    }

    pub(crate) fn cancel(self) {
        match self {
            Self::Bare(work) => unwind::discard(work),
            Self::Task(task) => _ = task.request_cancel(),
        }
    }

    /// Runs the job, unless a limit defers it. Never unwinds.
    #[inline]
    pub(crate) fn run(self, presence: &Presence<'_>) {
        let unheard = match self {
            job if presence.pool.is_stopped() && job.is_detached() => return job.cancel(),
            // Only `yield_now` runs one of these inside other work, whose context it must not get.
            Self::Bare(work) if Context::with(|context| context.is_some()) => presence
                .run_strand(&presence.lane.new_strand(None), || {
                    unwind::catch(|| work.call(())).err()
                }),
            Self::Bare(work) => unwind::catch(|| work.call(())).err(),
            Self::Task(call) if call.kind() == Kind::Call => call.run_call(presence),
            Self::Task(task) => {
                let limited = task.origin().filter(|_| task.kind() == Kind::Fork);
                match Context::permit(limited.map(Arc::as_ref)) {
                    Ok(_permit) => task.run(presence),
                    Err(limit) => return limit.defer(task),
                }
            }
        };
        report(presence.pool, unheard);
    }
}

pub(super) fn report(pool: &Registry, unheard: Option<Payload>) {
    if let Some(payload) = unheard {
        Registry::report_panic(Some(pool), payload);
    }
}

impl TaskRef {
    /// Runs the task, unless another thread has claimed it. Returns its panic if nobody will.
    pub(crate) fn run(&self, presence: &Presence<'_>) -> Option<Payload> {
        self.claim().and_then(|claim| self.run_claimed(claim, presence))
    }

    /// Runs work that was handed over. It uses the permits of the thread that waits for it.
    fn run_call(&self, presence: &Presence<'_>) -> Option<Payload> {
        let (started, expects_short) =
            (Instant::now(), presence.pool.has_short_calls.load(Relaxed));
        if !expects_short {
            // Handing it over has already cost as long as a frame would age.
            presence.lane.shared().skip_ageing();
        }
        let unheard = self.run(presence);
        let is_short = !cfg!(loom) && started.elapsed() < SHORT_CALL;
        if is_short != expects_short {
            presence.pool.has_short_calls.store(is_short, Relaxed);
        }
        unheard
    }

    fn run_claimed(&self, claim: Claim<'_>, presence: &Presence<'_>) -> Option<Payload> {
        if self.is_taken() && !self.is_cancelled() {
            // With no handle, nobody can cancel the task or wait for it.
            let strand = presence.lane.new_strand(self.origin().cloned());
            return presence.run_strand(&strand, || claim.finish(true));
        }
        let context = Context::new(self.origin().map(Arc::as_ref), Arc::downgrade(presence.pool));
        let strand = presence.lane.new_strand(Some(Arc::new(context.within(self.standing()))));
        presence.run_strand(&strand, || {
            self.links(|links| links.runner = Some(Arc::clone(&strand)));
            claim.finish(true)
        })
    }

    /// Whether this is a fork made by the work of `ancestor`.
    pub(super) fn descends_from(&self, ancestor: &Self) -> bool {
        self.origin().is_some_and(|origin| origin.is_within(&ancestor.standing()))
    }

    /// Returns whether the task will never start.
    pub(super) fn request_cancel(&self) -> bool {
        let (skipped, claim) = self.cancel();
        // A cancelled outcome holds no panic.
        drop(claim.map(|claim| claim.finish(false)));
        skipped
    }

    /// Puts a fork that a limit had deferred back in its pool's queue.
    pub(crate) fn requeue(self) {
        if let Some(pool) = self.origin().and_then(|origin| origin.pool.upgrade()) {
            pool.inject(Job::Task(self));
        }
    }
}
