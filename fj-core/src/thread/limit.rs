//! `limit`: a count of the threads inside a call, and the forks that wait for it to fall.

use super::{Context, current_num_threads};
use crate::sys::sync::Mutex;
use crate::task::TaskRef;
use crate::unwind::finally;
use std::collections::VecDeque;
use std::iter::successors;
use std::sync::{Arc, Weak};

/// Runs `work` so that the joins, scopes, loops and forks nested in it use at most `threads`
/// threads at once, this one included. Detached tasks are not covered.
///
/// Nested limits all apply. With a limit of 1 everything runs on this thread, in serial order.
///
/// # Panics
/// If `threads` is 0.
///
/// ```
/// let id = || std::thread::current().id();
/// assert_eq!(fj_core::limit(1, || fj_core::join(id, id)), (id(), id()));
/// ```
#[track_caller]
pub fn limit<T>(threads: usize, work: impl FnOnce() -> T) -> T {
    assert!(threads > 0, "limit: `threads` must be at least 1");
    let mut context = Context::with(|outer| Context::new(outer.map(Arc::as_ref), Weak::new()));
    let outer = context.limit.take();
    let limit = Arc::new(Limit {
        width: outer.as_ref().map_or(threads, |outer| outer.width.min(threads)),
        outer,
        state: Mutex::new(State { inside: 1, ..State::default() }),
    });
    context.limit = Some(Arc::clone(&limit));
    let _permit = Permit { innermost: Some(limit), levels: 1 };
    Context::run(Arc::new(context), work)
}

/// How many threads may work here at once: the pool's size, or less under [`limit`].
#[inline]
pub fn width() -> usize {
    #[cfg(feature = "profile")]
    if let Some(threads) = crate::profile::simulated_threads() {
        return threads;
    }
    let limited = Context::with(|context| Some(context?.limit.as_ref()?.width));
    current_num_threads().min(limited.unwrap_or(usize::MAX))
}

pub(crate) struct Limit {
    /// The least of this limit and those around it.
    pub(super) width: usize,
    outer: Option<Arc<Limit>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Signed, because a thread that blocks twice over leaves twice.
    inside: isize,
    /// How many of those are asleep until their thieves end.
    parked: isize,
    /// Threads that have left to block, and will come back.
    blocked: isize,
    /// Forks that a worker took from a queue while the limit was full.
    deferred: VecDeque<TaskRef>,
}

impl Limit {
    fn current() -> Option<Arc<Self>> {
        Context::with(|context| context?.limit.clone())
    }

    /// This limit and those around it.
    fn chain(self: &Arc<Self>) -> impl Iterator<Item = &Arc<Self>> {
        successors(Some(self), |limit| limit.outer.as_ref())
    }

    /// Threads back from blocking can fill a limit with waiters, whose thief then blocks on a fork.
    /// So there is also room while one is blocked and nobody inside is awake.
    fn has_room(&self, state: &State) -> bool {
        let width = self.width.try_into().unwrap_or(isize::MAX);
        width > 1 && (state.inside < width || state.blocked > 0 && state.parked >= state.inside)
    }

    fn try_enter(&self) -> bool {
        let mut state = self.state.lock();
        let has_room = self.has_room(&state);
        state.inside += isize::from(has_room);
        has_room
    }

    /// After a change that may make room, requeues one deferred fork, whose exit requeues the next.
    fn admit_after(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state.lock();
        change(&mut state);
        let next = self.has_room(&state).then(|| state.deferred.pop_front()).flatten();
        drop(state);
        if let Some(task) = next {
            task.requeue();
        }
    }

    /// Keeps `task` until a thread leaves.
    pub(crate) fn defer(&self, task: TaskRef) {
        let mut state = self.state.lock();
        if self.has_room(&state) {
            drop(state);
            task.requeue();
        } else {
            state.deferred.push_back(task);
        }
    }

    /// Runs `park`, in which this thread sleeps until its thieves end or fork.
    pub(super) fn parked(park: impl FnOnce()) {
        let limit = Self::current();
        let limits = || limit.iter().flat_map(Self::chain);
        limits().for_each(|limit| limit.admit_after(|state| state.parked += 1));
        park();
        limits().for_each(|limit| limit.state.lock().parked -= 1);
    }

    /// Runs `work` without counting this thread. It comes back even if that overfills a limit.
    pub(super) fn suspend<T>(work: impl FnOnce() -> T) -> T {
        let Some(limit) = Self::current() else { return work() };
        let count = |state: &mut State, change| {
            (state.inside, state.blocked) = (state.inside - change, state.blocked + change);
        };
        limit.chain().for_each(|limit| limit.admit_after(|state| count(state, 1)));
        let _resume = finally(|| limit.chain().for_each(|it| count(&mut it.state.lock(), -1)));
        work()
    }
}

/// A thread's place in some nested limits, given up on drop.
#[derive(Default)]
pub(crate) struct Permit {
    innermost: Option<Arc<Limit>>,
    levels: usize,
}

impl Permit {
    /// Enters `innermost` and the limits around it, up to those that this thread is in already.
    pub(super) fn try_new(innermost: &Arc<Limit>) -> Result<Self, Arc<Limit>> {
        let current = Limit::current();
        let is_held =
            |limit| current.iter().flat_map(Limit::chain).any(|it| Arc::ptr_eq(it, limit));
        let mut permit = Self { innermost: Some(Arc::clone(innermost)), levels: 0 };
        for limit in innermost.chain().take_while(|&limit| !is_held(limit)) {
            if !limit.try_enter() {
                return Err(Arc::clone(limit));
            }
            permit.levels += 1;
        }
        Ok(permit)
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let entered = self.innermost.iter().flat_map(Limit::chain).take(self.levels);
        entered.for_each(|limit| limit.admit_after(|state| state.inside -= 1));
    }
}
