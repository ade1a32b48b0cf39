//! The state that a pool's threads and callers share, and the decisions to wake a worker.

use super::builder::Config;
use super::lanes::Lanes;
use super::roster::{Roster, Summons};
use super::seats::Seats;
use super::worker::Worker;
use crate::steal::Lane;
use crate::sys::fork;
use crate::sys::park::Parker;
use crate::sys::spin::Spin;
use crate::sys::sync::{AtomicBool, AtomicUsize, Mutex, Relaxed, SeqCst, fence};
use crate::task::{Job, SharedQueue};
use crate::thread::{Hints, with_worker};
use crate::unwind::{self, Payload};
use crossbeam_utils::CachePadded;
use std::io::Write;
use std::sync::{Arc, OnceLock};

/// Enough that submitters rarely meet, and few enough to scan on every search.
const SUBMISSION_QUEUES: usize = if cfg!(loom) { 1 } else { 16 };

pub(crate) struct Registry {
    pub(super) config: Arc<Config>,
    pub(crate) seats: Seats,
    pub(crate) lanes: Lanes,
    pub(crate) roster: Roster,
    /// Tasks from threads that have no lane here.
    pub(super) submissions: Box<[CachePadded<SharedQueue>]>,
    /// Work for which a caller is waiting. It may use lent seats.
    pub(crate) calls: CachePadded<SharedQueue>,
    /// Whether the last of those was too short to share. It is only a hint, so accesses are relaxed.
    pub(crate) has_short_calls: AtomicBool,
    /// Whether callers must hand their work to the pool's own threads.
    pub(super) dedicated: AtomicBool,
    pub(super) has_broadcast: AtomicBool,
    /// Whether its work has ever called `blocking`.
    has_blocking_work: AtomicBool,
    pub(super) shut_down: AtomicBool,
    /// Set by `shutdown_now`.
    pub(super) stopped: AtomicBool,
    /// Held while a thread is started or joined, so that no handle is missed.
    pub(super) thread_handles: Mutex<()>,
    pub(crate) barriers: AtomicUsize,
    /// The lane of an adopted thread, which never leaves and so cannot be waited for.
    pub(super) resident_lane: OnceLock<usize>,
    generation: usize,
    /// The same pool in a child of `fork()`.
    heir: OnceLock<Arc<Registry>>,
}

impl Registry {
    pub(super) fn new(threads: usize, config: Arc<Config>) -> Arc<Self> {
        fork::watch();
        Arc::new(Self {
            seats: Seats::new(threads),
            lanes: Lanes::new(config.order),
            roster: Roster::new(),
            submissions: (0..SUBMISSION_QUEUES).map(|_| CachePadded::default()).collect(),
            calls: CachePadded::default(),
            has_short_calls: AtomicBool::new(false),
            dedicated: AtomicBool::new(config.is_dedicated()),
            has_broadcast: AtomicBool::new(false),
            has_blocking_work: AtomicBool::new(false),
            shut_down: AtomicBool::new(false),
            stopped: AtomicBool::new(false),
            thread_handles: Mutex::default(),
            barriers: AtomicUsize::new(0),
            resident_lane: OnceLock::new(),
            generation: fork::generation(),
            heir: OnceLock::new(),
            config,
        })
    }

    /// This pool, or in a child of `fork()` a fresh one: the parent's threads are gone there, and
    /// may have held its locks.
    #[inline]
    pub(crate) fn in_this_process(self: &Arc<Self>) -> &Arc<Self> {
        if self.generation == fork::generation() { self } else { self.heir() }
    }

    #[cold]
    fn heir(&self) -> &Arc<Self> {
        let heir = self.heir.get_or_init(|| {
            let heir = Self::new(self.size(), Arc::clone(&self.config));
            if self.is_shut_down() {
                heir.shut_down();
            }
            heir
        });
        heir.in_this_process()
    }

    #[inline]
    pub(crate) fn size(&self) -> usize {
        self.seats.count()
    }

    #[inline]
    pub(crate) fn is_shut_down(&self) -> bool {
        self.shut_down.load(Relaxed)
    }

    #[inline]
    pub(crate) fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// How long a thread with nothing to do polls. Beyond the cores, that takes time from others.
    pub(crate) fn spin(&self) -> Spin {
        if self.size() > super::cores() { Spin::glance() } else { Spin::new() }
    }

    /// Whether this thread may run the pool's work.
    #[inline]
    pub(crate) fn admits_this_thread(&self) -> bool {
        !self.dedicated.load(Relaxed) || self.employs_this_thread()
    }

    #[inline]
    pub(crate) fn employs_this_thread(&self) -> bool {
        with_worker(|worker| worker.is_some_and(|worker| worker.serves(self)))
    }

    /// This thread's queue for submissions.
    pub(crate) fn submission_queue(&self) -> &SharedQueue {
        &self.submissions[Hints::get().queue % SUBMISSION_QUEUES]
    }

    /// Queues work that the pool has already accepted.
    pub(crate) fn inject(self: &Arc<Self>, job: Job) {
        self.submission_queue().push(job);
        self.task_was_queued();
    }

    pub(crate) fn task_was_queued(self: &Arc<Self>) {
        fence(SeqCst);
        self.wake_helper();
    }

    pub(super) fn has_shared_tasks(&self) -> bool {
        !self.calls.is_empty() || self.submissions.iter().any(|queue| !queue.is_empty())
    }

    pub(super) fn has_tasks(&self) -> bool {
        self.has_shared_tasks() || self.lanes.iter().any(Lane::has_tasks)
    }

    pub(crate) fn has_work_in_sight(&self) -> bool {
        self.has_tasks() || self.lanes.iter().any(Lane::may_have_frames)
    }

    /// Makes sure that a worker is searching, if it would find a seat.
    #[inline]
    pub(crate) fn wake_helper(self: &Arc<Self>) {
        if self.roster.searchers() == 0 {
            self.wake_another();
        }
    }

    /// Adds a searcher, if there is a seat for it beside those for the present ones.
    pub(super) fn wake_another(self: &Arc<Self>) {
        let has_seat = self.seats.free_beyond(self.roster.searchers())
            || !self.calls.is_empty() && self.seats.any_vacant();
        if has_seat {
            self.summon();
        }
    }

    /// A broadcast does not reach spares, so after one there are none unless `blocking` asks.
    pub(super) fn max_spares(&self) -> usize {
        let barred = self.has_broadcast.load(Relaxed) && !self.has_blocking_work.load(Relaxed);
        if barred { 0 } else { self.config.max_spare_threads }
    }

    pub(crate) fn allow_spares(&self) {
        // Every call reads this cache line, so it is written only once.
        if !self.has_blocking_work.load(Relaxed) {
            self.has_blocking_work.store(true, Relaxed);
        }
    }

    fn summon(self: &Arc<Self>) {
        let summons = self.roster.summon(|census, index| {
            let spares = census.blocked.min(self.max_spares());
            (census.alive < self.size() + spares).then(|| Worker::new(self, index))
        });
        if let Summons::Enrolled(worker) = summons {
            // Without the thread, callers do their own work, and a later one tries again.
            _ = worker.start();
        }
    }

    /// Whether queued work has nobody to run it: the pool has ended, or can start no thread.
    pub(crate) fn is_abandoned(self: &Arc<Self>) -> bool {
        if self.roster.census().alive == 0 {
            self.summon();
        }
        self.roster.census().alive == 0 || self.roster.is_closed()
    }

    /// Called, after a fence, by a worker that has stopped searching for want of work. Others may
    /// have skipped a wake-up because it was there. It has `seen_all` if its last search had a
    /// seat, and no alarm has rung since.
    pub(super) fn watcher_has_left(self: &Arc<Self>, seen_all: bool) {
        let alarms_suffice = || seen_all && self.lanes.iter().all(Lane::is_armed);
        if self.has_shared_tasks() || !self.roster.is_watched() && !alarms_suffice() {
            self.wake_helper();
        }
    }

    /// Called, after a fence, by the owner of `lane` when it has freed a seat.
    #[inline]
    pub(crate) fn seat_was_freed(self: &Arc<Self>, lane: &Lane) {
        if !self.roster.is_watched() {
            self.find_watcher(lane);
        }
    }

    fn find_watcher(self: &Arc<Self>, own: &Lane) {
        own.arm();
        let is_others = |lane: &Lane| lane.is_owned() && !std::ptr::eq(lane, own);
        if self.lanes.iter().any(is_others) || self.has_work_in_sight() {
            self.wake_helper();
        }
    }

    #[inline]
    pub(crate) fn await_seat(self: &Arc<Self>) -> usize {
        let seat = self.seats.try_borrow(Hints::get().seat);
        let seat = seat.or_else(|| self.await_seat_unless(&Worker::parker(), &|| false));
        seat.expect("the wait ends only with a seat")
    }

    /// Waits for a seat, or until `give_up`. Whoever causes that unparks `parker`.
    pub(crate) fn await_seat_unless(
        self: &Arc<Self>,
        parker: &Arc<Parker>,
        give_up: &dyn Fn() -> bool,
    ) -> Option<usize> {
        let seat = self.seats.wait(Hints::get().seat, parker, give_up);
        // Workers keep off the seats while there is a line, so one may be left over.
        if !self.roster.is_watched() {
            self.wake_helper();
        }
        seat
    }

    /// Hands over the panic of a task that nobody will join.
    pub(crate) fn report_panic(pool: Option<&Self>, payload: Payload) {
        match pool.and_then(|pool| pool.config.on_panic.as_ref()) {
            Some(handler) => unwind::contain(|| handler(payload)),
            None => {
                let message = unwind::message(&payload);
                _ = writeln!(std::io::stderr(), "fj: a detached task panicked: {message}");
                unwind::discard(payload);
            }
        }
    }
}
