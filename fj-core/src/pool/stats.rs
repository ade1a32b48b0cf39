//! A pool's counters.

use super::Registry;
use crate::sys::sync::Relaxed;

/// What a pool is doing and has done. The figures are read one by one while it runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// How many threads may work at once.
    pub size: usize,
    /// Threads that are working, callers included.
    pub active: usize,
    /// The pool's own threads that exist now, spares included.
    pub threads: usize,
    /// Those of them that are blocked, or waiting for another pool.
    pub blocked: usize,
    /// Tasks in queues. One that was cancelled or run by its joiner counts until it is swept.
    pub queued: usize,
    /// Threads started so far.
    pub threads_started: usize,
    /// Times that one thread took work from another.
    pub steals: usize,
    /// Times that a resting thread was woken for work.
    pub wakes: usize,
    /// Process-wide memory barriers, such as Linux's `membarrier`.
    pub barriers: usize,
}

impl Registry {
    pub(super) fn stats(&self) -> Stats {
        let census = self.roster.census();
        let shared = self.submissions.iter().chain([&self.calls]).map(|queue| queue.len());
        let local = self.lanes.iter().map(|lane| lane.forks.len() + lane.spawns.len());
        Stats {
            size: self.size(),
            active: self.seats.occupied(),
            threads: census.alive,
            blocked: census.blocked,
            queued: shared.chain(local).sum(),
            threads_started: census.started,
            steals: self.lanes.iter().map(|lane| lane.steals.load(Relaxed)).sum(),
            wakes: census.wakes,
            barriers: self.barriers.load(Relaxed),
        }
    }
}
