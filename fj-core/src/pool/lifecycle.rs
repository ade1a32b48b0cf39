//! Quiescence, shutdown and termination.
//!
//! `shut_down` closes the shared queues. Whoever then finds the pool quiescent closes the roster,
//! and the workers exit. Each thread looks after it leaves the pool, so the last one succeeds.

use super::Registry;
use super::search::find;
use crate::steal::{Lane, Miss};
use crate::sys::spin::Naps;
use crate::sys::sync::{Acquire, Relaxed, SeqCst, fence};
use crate::task::drain;
use crate::thread::{Admission, Context, Presence, blocking};
use std::iter::from_fn;
use std::sync::Arc;
use std::time::{Duration, Instant};

impl Registry {
    /// Whether there was a moment with no queued task and no thread in the pool but this one.
    fn is_quiescent(&self) -> bool {
        fence(SeqCst);
        let is_resident = |lane: &Lane| self.resident().is_some_and(|it| std::ptr::eq(it, lane));
        let is_others = |lane: &&Lane| !Presence::owns(lane) && !is_resident(lane);
        let tenancies = || self.lanes.iter().filter(is_others).map(Lane::tenancy);
        // A task on its way between two queues is with a thread, which has a lane.
        let before: Vec<_> = tenancies().collect();
        let is_idle = before.iter().all(|tenancy| tenancy % 2 == 0) && !self.has_tasks();
        // Whoever emptied a queue took a lane first, which the second look must see.
        fence(Acquire);
        is_idle && tenancies().eq(before)
    }

    fn resident(&self) -> Option<&Lane> {
        self.resident_lane.get().map(|&index| self.lanes.get(index))
    }

    pub(super) fn await_quiescence(self: &Arc<Self>, timeout: Duration) -> bool {
        let (started, mut naps) = (Instant::now(), Naps::new());
        // Polling keeps any count of running tasks off the hot paths.
        blocking(|| {
            while !self.is_quiescent() {
                let left = timeout.saturating_sub(started.elapsed());
                if left.is_zero() {
                    return false;
                }
                if !(self.has_tasks() && self.is_abandoned() && self.run_one_here()) {
                    std::thread::sleep(naps.next().min(left));
                }
            }
            true
        })
    }

    /// Runs one job on this thread, for a pool that has none. Returns false if it found none.
    fn run_one_here(self: &Arc<Self>) -> bool {
        let run = |at: &Presence<'_>| find(at, 0, usize::MAX).map(|find| find.run(at));
        Context::detached(|| Presence::visit(self, Admission::Anyhow, run)) != Err(Miss::Nothing)
    }

    pub(super) fn shut_down(self: &Arc<Self>) {
        self.submissions.iter().for_each(|queue| queue.close());
        self.calls.close();
        self.shut_down.store(true, Relaxed);
        self.wind_down();
    }

    pub(super) fn stop(self: &Arc<Self>) {
        self.stopped.store(true, Relaxed);
        self.submissions.iter().for_each(|queue| queue.close());
        // Tasks in hand are not quiescent, so they are held in a lane.
        Presence::visit(self, Admission::Guest, |_| {
            let submitted = self.submissions.iter().flat_map(|queue| from_fn(|| queue.pop()));
            let spawned = self.lanes.iter().flat_map(|lane| drain(&lane.spawns));
            for job in submitted.chain(spawned).collect::<Vec<_>>() {
                if job.is_detached() { job.cancel() } else { self.inject(job) }
            }
        });
        self.shut_down();
    }

    /// Called by each thread that has given back its lane.
    #[inline]
    pub(crate) fn thread_has_left(self: &Arc<Self>) {
        fence(SeqCst);
        if self.is_shut_down() {
            self.wind_down();
        }
    }

    /// Moves a pool that is shut down toward its end. What no worker is left to run, runs here.
    #[cold]
    fn wind_down(self: &Arc<Self>) {
        if Presence::is_anywhere_in(self) && !self.resident().is_some_and(Presence::owns) {
            return;
        }
        loop {
            if self.is_quiescent() {
                self.roster.close();
            }
            if !(self.has_tasks() && self.is_abandoned() && self.run_one_here()) {
                return;
            }
        }
    }

    pub(super) fn await_termination(&self, timeout: Duration) -> bool {
        if !blocking(|| self.roster.await_empty(timeout)) {
            return false;
        }
        // A thread has dropped its thread-locals only once it can be joined.
        let _handles = self.thread_handles.lock();
        let this_thread = std::thread::current().id();
        let threads = self.roster.take_threads().into_iter();
        threads.filter(|it| it.thread().id() != this_thread).for_each(|thread| _ = thread.join());
        true
    }
}
