//! How a worker with nothing to do finds work.

use super::{Registry, around};
use crate::steal::{Lane, Loot, Miss};
use crate::sys::spin::Spin;
use crate::sys::sync::Relaxed;
use crate::task::{Job, TaskRef, drain};
use crate::thread::{Admission, Presence};
use crossbeam_deque::Steal;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A spinning worker looks at this many lanes at a time, so that a look costs the same, to it and
/// to the lanes' owners, whatever the size of the pool.
const NEARBY_LANES: usize = 8;

/// A worker takes a submission after this many tasks of its own, so that tasks which keep
/// spawning tasks starve nobody. Odd, so as not to fall in step with a program's pattern.
const OWN_TASKS_PER_SUBMISSION: usize = 61;

/// A spinning worker offers its core this often, in case a thread with work is waiting for it.
const LOOKS_PER_YIELD: u32 = 8;

#[derive(Clone, Copy)]
pub(super) enum Reach {
    Nearby,
    Everywhere,
}

pub(super) struct Searcher<'pool> {
    pool: &'pool Arc<Registry>,
    seat: usize,
    /// Where the last work was in sight, or else a random lane.
    victim: usize,
    random: fastrand::Rng,
    /// Looks since the last find.
    misses: u32,
    /// Whether its latest work was stolen.
    was_thief: bool,
    /// Whether it has found nothing since it started or last rested.
    pub(super) has_rested: bool,
}

pub(crate) enum Find {
    Loot(Loot),
    Job(Job),
}

impl Find {
    pub(crate) fn run(self, presence: &Presence<'_>) {
        match self {
            Self::Loot(loot) => loot.run(presence, || ()),
            Self::Job(job) => job.run(presence),
        }
    }
}

impl<'pool> Searcher<'pool> {
    pub(super) fn new(pool: &'pool Arc<Registry>, index: usize) -> Self {
        let random = fastrand::Rng::with_seed(index as u64);
        Self { pool, seat: index, victim: 0, random, misses: 0, was_thief: false, has_rested: true }
    }

    /// Waits for the next look. Returns false once `spin` is over, or is of no use.
    pub(super) fn pause(&self, spin: &mut Spin) -> bool {
        let pool = self.pool;
        // Spinning without the prospect of a seat only takes a core from those who have one. Each
        // seat is a cache line of its own, so they are not counted at every look.
        let counts_seats = self.misses % LOOKS_PER_YIELD == 1;
        if counts_seats && !pool.seats.free_beyond(pool.roster.searchers() / 2) {
            return false;
        }
        // A dedicated pool's caller sleeps, and a thief takes its core. Linux wakes the caller there
        // by an interrupt, which costs microseconds, unless the thief is yielding.
        let may_hold_callers_core =
            self.was_thief && !self.has_rested && pool.dedicated.load(Relaxed);
        let yields = may_hold_callers_core || self.misses.is_multiple_of(LOOKS_PER_YIELD);
        let goes_on = spin.pause(|| yields);
        if goes_on && yields {
            std::thread::yield_now();
        }
        goes_on
    }

    /// Runs work if it can find some and a seat, and returns how long that took. The worker counts
    /// as a searcher before and after.
    pub(super) fn work(&mut self, reach: Reach) -> Result<Duration, Miss> {
        let pool = self.pool;
        let reach = match reach {
            Reach::Nearby => NEARBY_LANES,
            Reach::Everywhere => usize::MAX,
        };
        self.misses = self.misses.wrapping_add(1);
        let has_work = |lane: &Lane| lane.may_have_frames() || lane.has_tasks();
        match pool.lanes.starting_at(self.victim).take(reach).position(has_work) {
            Some(offset) => self.victim = (self.victim + offset) % pool.lanes.count(),
            None if pool.has_shared_tasks() => {}
            None => {
                self.move_on();
                return Err(Miss::Nothing);
            }
        }
        let seat = pool.seats.try_take(self.seat);
        let borrowed = || (!pool.calls.is_empty()).then(|| pool.seats.try_borrow(self.seat))?;
        let admission = Admission::Seated(seat.or_else(borrowed).ok_or(Miss::Soon)?);
        let work = |presence: &Presence<'_>| {
            let find = match seat {
                Some(_) => find(presence, self.victim, reach)?,
                None => Find::Job(pool.calls.pop().ok_or(Miss::Soon)?),
            };
            Ok(self.run(presence, find, seat.is_some()))
        };
        let outcome = Presence::enter(pool, admission, work);
        match outcome {
            Ok(_) => self.misses = 0,
            // A frame that is ageing is worth a second look, but not all our attention.
            Err(Miss::Soon) if !self.misses.is_multiple_of(LOOKS_PER_YIELD) => {}
            Err(_) => self.move_on(),
        }
        outcome
    }

    fn move_on(&mut self) {
        self.victim = self.random.usize(..self.pool.lanes.count().max(1));
    }

    fn run(&mut self, presence: &Presence<'_>, find: Find, may_stay: bool) -> Duration {
        let pool = self.pool;
        pool.roster.stop_searching();
        self.was_thief = matches!(find, Find::Loot(_));
        let has_rested = std::mem::take(&mut self.has_rested);
        match &find {
            // A napper is enough, in case the call proves long.
            Find::Job(job) if job.is_short_call(pool) && !pool.has_tasks() => {
                pool.watcher_has_left(false)
            }
            // Work that has waited for a resting worker may be plentiful, so wake-ups spread as a tree.
            _ if has_rested && (self.was_thief || pool.has_tasks()) => {
                pool.wake_another();
                pool.wake_another();
            }
            _ => {
                pool.wake_helper();
                // Work that came this easily is enough for one more.
                if self.was_thief && self.misses <= LOOKS_PER_YIELD {
                    pool.wake_another();
                }
            }
        }
        let started = Instant::now();
        match find {
            // Searching before the victim returns spares it a search for a watcher.
            Find::Loot(loot) => loot.run(presence, || pool.roster.start_searching()),
            Find::Job(job) => {
                job.run(presence);
                if may_stay {
                    run_more_tasks(presence, self.victim);
                }
                pool.roster.start_searching();
            }
        }
        started.elapsed()
    }
}

/// Runs tasks for as long as they are at hand and nobody has a better claim on this thread.
fn run_more_tasks(presence: &Presence<'_>, first_queue: usize) {
    let pool = presence.pool;
    for turn in 1.. {
        let is_needed =
            pool.seats.are_awaited() || !pool.calls.is_empty() || super::Worker::has_mail();
        if is_needed || !presence.is_seated() {
            return;
        }
        let first = first_queue + turn;
        let fair = (turn % OWN_TASKS_PER_SUBMISSION == 0).then(|| take_submission(presence, first));
        let own = || take_own_task(presence);
        match fair.flatten().or_else(own).or_else(|| take_submissions(presence, first)) {
            Some(job) => job.run(presence),
            None => return,
        }
    }
}

/// Looks in the shared queues and at `reach` lanes from `victim` on. Work that somebody waits for
/// comes first.
pub(super) fn find(presence: &Presence<'_>, victim: usize, reach: usize) -> Result<Find, Miss> {
    let pool = presence.pool;
    let lanes = || pool.lanes.starting_at(victim).take(reach);
    if let Some(call) = pool.calls.pop() {
        return Ok(Find::Job(call));
    }
    let mut miss = Miss::Nothing;
    for lane in lanes() {
        match lane.steal(presence) {
            Ok(loot) => return Ok(Find::Loot(loot)),
            Err(reason) => miss = miss.max(reason),
        }
    }
    if let Some(job) = take_own_task(presence).or_else(|| take_submissions(presence, victim)) {
        return Ok(Find::Job(job));
    }
    for lane in lanes().filter(|lane| lane.has_tasks()) {
        let fork = match lane.forks.steal() {
            Steal::Success(fork) => Steal::Success(Job::Task(fork)),
            Steal::Retry => Steal::Retry,
            Steal::Empty => Steal::Empty,
        };
        match fork.or_else(|| presence.lane.spawns().refill_from(&lane.spawns)) {
            Steal::Success(job) => {
                presence.lane.shared().steals.fetch_add(1, Relaxed);
                presence.announce_task();
                return Ok(Find::Job(job));
            }
            Steal::Retry => miss = miss.max(Miss::Soon),
            Steal::Empty => {}
        }
    }
    Err(miss)
}

impl Registry {
    /// Whether queued work has a seat but no thread: the spares are used up, or none can start.
    pub(crate) fn is_short_of_threads(&self) -> bool {
        !self.roster.is_watched() && self.seats.any_vacant() && self.has_tasks()
    }

    /// Takes a fork that is `wanted` from wherever it is queued. This is slow.
    pub(crate) fn take_fork(self: &Arc<Self>, wanted: &dyn Fn(&TaskRef) -> bool) -> Option<Job> {
        // A deque shows a job only by giving it away.
        let forks = self.lanes.iter().flat_map(|lane| drain(&lane.forks));
        forks.for_each(|fork| self.inject(Job::Task(fork)));
        self.submissions.iter().find_map(|queue| queue.take_task(wanted))
    }
}

pub(super) fn take_own_task(presence: &Presence<'_>) -> Option<Job> {
    presence.lane.forks().pop().map(Job::Task).or_else(|| presence.lane.spawns().pop())
}

fn take_submission(presence: &Presence<'_>, first: usize) -> Option<Job> {
    let queues = &presence.pool.submissions;
    around(first, queues.len()).find_map(|queue| queues[queue].pop())
}

/// Takes one submission, and moves some more to this thread's lane.
fn take_submissions(presence: &Presence<'_>, first: usize) -> Option<Job> {
    // A fair turn would overtake the batch, and people use a pool of one to keep order.
    if presence.pool.size() == 1 {
        return take_submission(presence, first);
    }
    let (queues, own) = (&presence.pool.submissions, presence.lane.spawns());
    let job = around(first, queues.len()).find_map(|queue| queues[queue].pop_batch(own))?;
    // The rest of the batch was out of sight for a moment.
    presence.announce_task();
    Some(job)
}
