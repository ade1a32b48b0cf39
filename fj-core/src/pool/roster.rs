//! A pool's own threads, and how they sleep and wake.
//!
//! An idle worker is *searching* (awake, or being woken), the one *napper* (on a timer), or a
//! *sleeper* (no timer). Searchers and the napper are *watchers*: they find work unaided, so
//! whoever publishes work while there is a watcher need not pay for a wake-up.
//!
//! No wake-up is lost, because whenever work and a free seat exist together, so does a watcher:
//!
//! - A watcher that finds work first wakes another, if a seat is left. For a short call that was
//!   handed over, it is enough that some watcher remains.
//! - A submitter queues its task, fences, and wakes a worker unless one is searching.
//! - Whoever frees a seat fences, and wakes a worker if none watches and others are in the pool.
//! - The last watcher arms every lane and looks once more before it sleeps. Once it is off the
//!   count it fences, and wakes a worker if an alarm has rung or a task has come since.

use super::worker::Worker;
use crate::sys::sync::{AtomicBool, AtomicUsize, Condvar, Mutex, Relaxed, SeqCst, fence};
use crossbeam_utils::CachePadded;
use std::sync::{Arc, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

const NAPPING: usize = 1;
const SEARCHER: usize = 2;

pub(crate) struct Roster {
    watchers: CachePadded<AtomicUsize>,
    /// Only a hint, since the napper finds work too.
    wants_alarms: CachePadded<AtomicBool>,
    state: CachePadded<Mutex<State>>,
    emptied: Condvar,
}

#[derive(Default)]
struct State {
    /// By index. A retired worker leaves its thread's handle for its successor to join.
    posts: Vec<Post>,
    napper: Option<Arc<Worker>>,
    sleepers: Vec<Arc<Worker>>,
    census: Census,
    /// Threads that have not finished dropping their thread-locals.
    lingering: usize,
    /// The pool has finished: no thread may start, and all must exit.
    closed: bool,
}

#[derive(Default)]
struct Post {
    worker: Option<Arc<Worker>>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Census {
    pub(super) alive: usize,
    pub(super) blocked: usize,
    pub(super) started: usize,
    pub(super) wakes: usize,
}

/// How a worker rests.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rest {
    Nap,
    Sleep,
}

/// What became of a call for a searcher.
pub(super) enum Summons {
    Woken,
    /// The caller starts this worker's thread, or calls [`Roster::remove`].
    Enrolled(Arc<Worker>),
    Nobody,
}

impl Roster {
    pub(super) fn new() -> Self {
        let watchers = CachePadded::new(AtomicUsize::new(0));
        let wants_alarms = CachePadded::new(AtomicBool::new(false));
        Self { watchers, wants_alarms, state: CachePadded::default(), emptied: Condvar::new() }
    }

    #[inline]
    pub(super) fn is_watched(&self) -> bool {
        self.watchers.load(Relaxed) > 0
    }

    #[inline]
    pub(super) fn searchers(&self) -> usize {
        self.watchers.load(Relaxed) / SEARCHER
    }

    pub(crate) fn start_searching(&self) {
        self.watchers.fetch_add(SEARCHER, Relaxed);
    }

    pub(super) fn stop_searching(&self) {
        self.watchers.fetch_sub(SEARCHER, Relaxed);
        fence(SeqCst);
    }

    /// Asks the last searcher that lies down to arm every lane, so that not each one has to.
    pub(super) fn wish_for_alarms(&self) {
        self.wants_alarms.store(true, Relaxed);
    }

    /// Whether the caller, which has just lain down, is to do that.
    pub(super) fn take_wish_for_alarms(&self) -> bool {
        self.searchers() == 0 && self.wants_alarms.swap(false, Relaxed)
    }

    pub(super) fn census(&self) -> Census {
        self.state.lock().census
    }

    pub(crate) fn count_blocked(&self, change: isize) {
        let blocked = &mut self.state.lock().census.blocked;
        *blocked = blocked.wrapping_add_signed(change);
    }

    /// Makes one more searcher. `new_worker` is given the census and a free index.
    pub(super) fn summon(
        &self,
        new_worker: impl FnOnce(Census, usize) -> Option<Arc<Worker>>,
    ) -> Summons {
        let mut state = self.state.lock();
        let was_napping = usize::from(state.napper.is_some()) * NAPPING;
        // The sleeper that lay down last has the warmest cache, and lets spares retire.
        if let Some(worker) = state.napper.take().or_else(|| state.sleepers.pop()) {
            self.watchers.fetch_add(SEARCHER - was_napping, Relaxed);
            state.census.wakes += 1;
            worker.summoned.store(true, Relaxed);
            drop(state);
            worker.parker.unpark();
            return Summons::Woken;
        }
        let index = state.posts.iter().take_while(|post| post.worker.is_some()).count();
        match new_worker(state.census, index) {
            Some(worker) if self.enrol_locked(&mut state, &worker) => Summons::Enrolled(worker),
            _ => Summons::Nobody,
        }
    }

    /// The worker at `worker.index`, and whether that is `worker`, which then needs a thread.
    pub(super) fn enrol(&self, worker: Arc<Worker>) -> Option<(Arc<Worker>, bool)> {
        let mut state = self.state.lock();
        match state.posts.get(worker.index).and_then(|post| post.worker.clone()) {
            Some(present) => (!state.closed).then_some((present, false)),
            None => self.enrol_locked(&mut state, &worker).then_some((worker, true)),
        }
    }

    fn enrol_locked(&self, state: &mut State, worker: &Arc<Worker>) -> bool {
        if !state.closed {
            state.posts.resize_with(state.posts.len().max(worker.index + 1), Post::default);
            state.posts[worker.index].worker = Some(Arc::clone(worker));
            state.census.alive += 1;
            self.start_searching();
        }
        !state.closed
    }

    pub(super) fn count_start(&self) {
        self.state.lock().census.started += 1;
    }

    pub(super) fn count_lingering(&self, change: isize) {
        let mut state = self.state.lock();
        state.lingering = state.lingering.wrapping_add_signed(change);
        drop(state);
        self.emptied.notify_all();
    }

    /// Replaces the handle of the thread at `index`.
    pub(super) fn swap_thread(
        &self,
        index: usize,
        thread: Option<JoinHandle<()>>,
    ) -> Option<JoinHandle<()>> {
        std::mem::replace(&mut self.state.lock().posts[index].thread, thread)
    }

    /// Takes a worker that is not resting off the roster.
    pub(super) fn remove(&self, worker: &Worker) {
        let mut state = self.state.lock();
        state.posts[worker.index].worker = None;
        state.census.alive -= 1;
        drop(state);
        self.emptied.notify_all();
    }

    /// Turns a searcher into the napper, or into a sleeper if there is one or it wants no timer.
    /// Returns `None`, and leaves it a searcher, if the pool has finished.
    pub(super) fn lie_down(&self, worker: &Arc<Worker>, wish: Rest) -> Option<Rest> {
        let mut state = self.state.lock();
        if state.closed {
            return None;
        }
        worker.summoned.store(false, Relaxed);
        let rest = if state.napper.is_none() { wish } else { Rest::Sleep };
        match rest {
            Rest::Nap => state.napper = Some(Arc::clone(worker)),
            Rest::Sleep => state.sleepers.push(Arc::clone(worker)),
        }
        self.watchers.fetch_sub(SEARCHER - usize::from(rest == Rest::Nap) * NAPPING, Relaxed);
        drop(state);
        fence(SeqCst);
        Some(rest)
    }

    /// Makes a resting worker a searcher again. Returns whether a summons had already done so.
    pub(super) fn get_up(&self, worker: &Arc<Worker>) -> bool {
        let mut state = self.state.lock();
        let summoned = worker.summoned.load(Relaxed);
        if !summoned {
            let was_napping = state.napper.take_if(|napper| Arc::ptr_eq(napper, worker)).is_some();
            state.sleepers.retain(|sleeper| !Arc::ptr_eq(sleeper, worker));
            self.watchers.fetch_add(SEARCHER - usize::from(was_napping) * NAPPING, Relaxed);
        }
        summoned
    }

    /// Tells every worker to exit.
    pub(super) fn close(&self) {
        let mut state = self.state.lock();
        state.closed = true;
        let resting: Vec<_> = state.napper.iter().chain(&state.sleepers).cloned().collect();
        drop(state);
        resting.iter().for_each(|worker| worker.parker.unpark());
        self.emptied.notify_all();
    }

    pub(super) fn is_closed(&self) -> bool {
        self.state.lock().closed
    }

    pub(super) fn take_threads(&self) -> Vec<JoinHandle<()>> {
        self.state.lock().posts.iter_mut().filter_map(|post| post.thread.take()).collect()
    }

    /// Waits until the roster is closed and empty. Returns false if the time runs out first.
    pub(super) fn await_empty(&self, timeout: Duration) -> bool {
        let started = std::time::Instant::now();
        let mut state = self.state.lock();
        while !state.closed || state.census.alive + state.lingering > 0 {
            let left = timeout.saturating_sub(started.elapsed());
            if left.is_zero() {
                return false;
            }
            state =
                self.emptied.wait_timeout(state, left).unwrap_or_else(PoisonError::into_inner).0;
        }
        true
    }
}
