//! A thread's stay in a pool: its lane, and its seat if it has one.

use super::limit::Limit;
use super::{Context, Hints, with_worker};
use crate::call::ScopeQueue;
use crate::pool::{self, Registry};
use crate::steal::{Lane, Loot, Miss, Strand, Tenancy};
use crate::task::TaskRef;
use crate::unwind::Finally;
use std::cell::{Cell, RefCell};
use std::iter::successors;
use std::sync::Arc;

/// How a thread gets into a pool.
#[derive(Clone, Copy)]
pub(crate) enum Admission {
    /// With a seat if one is free, else as a guest.
    Anyhow,
    /// As a guest.
    Guest,
    /// With this seat, which the thread has just taken.
    Seated(usize),
    /// Under this index, but without its seat: a worker that runs a broadcast.
    Honorary(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Seat {
    None,
    Held(usize),
    /// The thread is in another pool meanwhile.
    Lent(usize),
    Honorary(usize),
}

pub(crate) struct Presence<'pool> {
    pub(crate) pool: &'pool Arc<Registry>,
    pub(crate) lane: Tenancy<'pool>,
    seat: Cell<Seat>,
    /// The lane's depth when the thread blocked or left for another pool.
    away_at: Cell<Option<usize>>,
    /// The presence that this one is nested in.
    outer: Option<&'pool Presence<'pool>>,
    /// The queue of the scope whose tasks the thread is running.
    pub(crate) scope_queue: Cell<ScopeQueue>,
    fork_context: RefCell<Option<ForkContext>>,
}

/// The last context that was made for forks, after the one that it was made from.
type ForkContext = (Option<Arc<Context>>, Arc<Context>);

impl<'pool> Presence<'pool> {
    /// Runs `work` in `pool`, in the current context.
    #[inline]
    pub(crate) fn enter<T>(
        pool: &Arc<Registry>,
        admission: Admission,
        work: impl FnOnce(&Presence<'_>) -> T,
    ) -> T {
        let _left = Finally(|| pool.thread_has_left());
        Self::visit(pool, admission, work)
    }

    /// `enter`, for those who see to the pool's shutdown themselves.
    #[inline]
    pub(crate) fn visit<T>(
        pool: &Arc<Registry>,
        admission: Admission,
        work: impl FnOnce(&Presence<'_>) -> T,
    ) -> T {
        Presence::with(|outer| {
            let presence = Presence::new(pool, admission, outer);
            Presence::install(Some(&presence), || match Context::with(|it| it.cloned()) {
                None => work(&presence),
                Some(inherited) => Context::run(inherited, || work(&presence)),
            })
        })
    }

    fn new(pool: &'pool Arc<Registry>, admission: Admission, outer: Option<&'pool Self>) -> Self {
        let mut hints = Hints::get();
        // The lane comes first, so whoever frees a seat after we miss it sees that we are here.
        let lane = pool.lanes.take(hints.lane);
        let seat = match admission {
            Admission::Anyhow => pool.seats.try_take(hints.seat).map_or(Seat::None, Seat::Held),
            Admission::Guest => Seat::None,
            Admission::Seated(seat) => Seat::Held(seat),
            Admission::Honorary(index) => Seat::Honorary(index),
        };
        hints.lane = lane.index;
        if let (Seat::Held(seat), Admission::Anyhow) = (seat, admission) {
            hints.seat = seat;
        }
        hints.set();
        Self {
            pool,
            lane,
            seat: Cell::new(seat),
            away_at: Cell::new(None),
            outer,
            scope_queue: Cell::default(),
            fork_context: RefCell::new(None),
        }
    }

    /// Reads the presence of a thread that is known to have one.
    #[inline]
    pub(crate) fn expect<T>(reader: impl FnOnce(&Presence<'_>) -> T) -> T {
        Presence::with(|presence| reader(presence.expect("the thread is in a pool")))
    }

    pub(crate) fn is_in(&self, pool: &Arc<Registry>) -> bool {
        Arc::ptr_eq(self.pool, pool)
    }

    /// Whether this thread is in `pool`, perhaps with other pools nested since.
    pub(crate) fn is_anywhere_in(pool: &Arc<Registry>) -> bool {
        Self::any(|presence| presence.is_in(pool))
    }

    pub(crate) fn owns(lane: &Lane) -> bool {
        Self::any(|presence| std::ptr::eq(presence.lane.shared(), lane))
    }

    /// Whether `test` holds for one of this thread's presences.
    pub(super) fn any(test: impl Fn(&Presence<'_>) -> bool) -> bool {
        Presence::with(|innermost| innermost.is_some_and(|it| it.and_outer().any(test)))
    }

    fn and_outer(&self) -> impl Iterator<Item = &Self> {
        successors(Some(self), |presence| presence.outer)
    }

    /// The slow path of publishing work on this thread's lane.
    #[cold]
    #[inline(never)]
    pub(crate) fn announce() {
        Presence::expect(|presence| {
            if presence.lane.published() {
                crate::unwind::never(|| presence.pool.wake_helper());
            }
        });
    }

    #[inline]
    pub(crate) fn push_fork(&self, fork: TaskRef) {
        self.lane.forks().push(fork);
        self.announce_task();
    }

    /// Follows a push to one of the lane's queues.
    #[inline]
    pub(crate) fn announce_task(&self) {
        if self.lane.push_is_watched(0) {
            Self::announce();
        }
    }

    /// Runs `work` as `strand`, in that strand's context.
    pub(crate) fn run_strand<T>(&self, strand: &Arc<Strand>, work: impl FnOnce() -> T) -> T {
        self.lane.run_strand(strand, || Context::install(strand.context.as_ref(), work))
    }

    /// Reads the current context, or a copy of it that names this pool. Only this thread makes
    /// forks with the copy, so its count is rarely contended.
    #[inline]
    pub(crate) fn with_fork_context<T>(&self, reader: impl FnOnce(&Arc<Context>) -> T) -> T {
        Context::with(|current| {
            if let Some(current) = current.filter(|it| it.pool.as_ptr() == Arc::as_ptr(self.pool)) {
                return reader(current);
            }
            let mut cached = self.fork_context.borrow_mut();
            cached.take_if(|(source, _)| {
                source.as_ref().map(Arc::as_ptr) != current.map(Arc::as_ptr)
            });
            let (_, copy) = cached.get_or_insert_with(|| {
                let copy = Context::new(current.map(Arc::as_ref), Arc::downgrade(self.pool));
                (current.cloned(), Arc::new(copy))
            });
            reader(copy)
        })
    }

    pub(crate) fn is_seated(&self) -> bool {
        self.seat().is_some()
    }

    fn seat(&self) -> Option<usize> {
        match self.seat.get() {
            Seat::Held(index) | Seat::Honorary(index) => Some(index),
            Seat::None | Seat::Lent(_) => None,
        }
    }

    /// Takes a seat that the thread has just been given in the middle of its work.
    pub(crate) fn sit(&self, seat: usize) {
        self.seat.set(Seat::Held(seat));
        self.lane.note_late_seat();
    }

    /// Takes a free seat, unless the thread has one. Returns whether it has one now.
    pub(crate) fn try_sit(&self) -> bool {
        if self.seat.get() == Seat::None
            && let Some(seat) = self.pool.seats.try_take(Hints::get().seat)
        {
            self.sit(seat);
        }
        self.is_seated()
    }

    /// Calls `steal` if the thread has or can get a seat. A guest keeps one only with loot.
    pub(crate) fn steal_seated(
        &self,
        steal: impl FnOnce() -> Result<Loot, Miss>,
    ) -> Option<Result<Loot, Miss>> {
        let was_seated = self.is_seated();
        let outcome = (self.pool.admits_this_thread() && self.try_sit()).then(steal)?;
        if outcome.is_err() && !was_seated {
            self.give_up_seat();
        }
        Some(outcome)
    }

    /// Carries on as a guest.
    pub(crate) fn give_up_seat(&self) {
        match self.seat.get() {
            Seat::Held(seat) => self.pool.seats.release(seat),
            Seat::Lent(seat) => self.pool.seats.abandon(seat),
            Seat::None | Seat::Honorary(_) => return,
        }
        self.seat.set(Seat::None);
        self.pool.seat_was_freed(self.lane.shared());
    }

    /// Runs `work`, which waits for another pool, while `invoke` callers may use the seat.
    pub(crate) fn lending_seat<T>(work: impl FnOnce() -> T) -> T {
        Presence::with(|presence| {
            let Some(presence) = presence else { return work() };
            let _back = presence.go_away();
            if let Seat::Held(seat) = presence.seat.get() {
                presence.seat.set(Seat::Lent(seat));
                presence.pool.seats.lend(seat);
            }
            if !presence.pool.calls.is_empty() {
                presence.pool.wake_helper();
            }
            work()
        })
    }

    /// Runs `work`, which may wait for anything, without any of this thread's seats or permits.
    pub(crate) fn blocked<T>(work: impl FnOnce() -> T) -> T {
        Presence::with(|presence| {
            let _back = presence.map(Presence::go_away);
            let presences = || presence.iter().flat_map(|presence| presence.and_outer());
            presences().for_each(Presence::give_up_seat);
            Limit::suspend(|| {
                // A last look may have passed over work for want of the permit that is now free.
                for presence in presences().filter(|presence| presence.pool.has_work_in_sight()) {
                    presence.lane.shared().ring();
                    presence.pool.task_was_queued();
                }
                work()
            })
        })
    }

    /// Lets the pool start a spare thread in this one's place until the guard is dropped. The
    /// thread then resumes as a guest if it must: the seat's new holder may need a lock of ours.
    fn go_away(&self) -> impl Drop {
        let is_outermost = self.away_at.get().is_none();
        let is_worker = is_outermost && with_worker(|it| it.is_some_and(|it| it.serves(self.pool)));
        let seat_before = self.seat();
        let before = self.away_at.replace(Some(self.lane.depth()));
        self.lane.start_fencing();
        if is_worker {
            self.pool.roster.count_blocked(1);
        }
        Finally(move || {
            self.away_at.set(before);
            if let Seat::Lent(seat) = self.seat.get() {
                self.seat.set(Seat::None);
                if self.pool.seats.reclaim(seat) {
                    self.sit(seat);
                }
            }
            if self.seat.get() == Seat::None
                && let Some(seat) = seat_before.and_then(|seat| self.pool.seats.try_take(seat))
            {
                self.sit(seat);
            }
            if is_worker {
                self.pool.roster.count_blocked(-1);
            }
        })
    }

    /// Whether the thread is inside `blocking`, and not in parallel work nested there.
    fn is_blocking(&self) -> bool {
        self.away_at.get() == Some(self.lane.depth()) && !self.is_seated()
    }
}

impl Drop for Presence<'_> {
    #[inline]
    fn drop(&mut self) {
        self.give_up_seat();
    }
}

/// Runs `work`, which waits on something other than the CPU, while another thread stands in.
///
/// The pool starts spare threads as needed, up to
/// [`max_spare_threads`](crate::PoolBuilder::max_spare_threads); beyond that, `work` just blocks.
/// The thread may come back with a different [index](current_thread_index).
///
/// ```
/// use std::sync::Barrier;
///
/// // Three tasks meet on a pool of one thread.
/// let pool = fj_core::Pool::builder().threads(1).build()?;
/// let barrier = Barrier::new(3);
/// pool.invoke(|| {
///     fj_core::scope(|s| (0..3).for_each(|_| s.spawn(|_| _ = fj_core::blocking(|| barrier.wait()))));
/// });
/// # Ok::<(), fj_core::BuildError>(())
/// ```
pub fn blocking<T>(work: impl FnOnce() -> T) -> T {
    let has_place = Presence::with(|presence| presence.is_some_and(|it| !it.is_blocking()));
    if has_place { Presence::blocked(work) } else { work() }
}

/// The size of the pool that this thread is working in, or else of the global pool.
///
/// ```
/// let pool = fj_core::Pool::builder().threads(3).build()?;
/// assert_eq!(pool.invoke(fj_core::current_num_threads), 3);
/// # Ok::<(), fj_core::BuildError>(())
/// ```
#[inline]
pub fn current_num_threads() -> usize {
    let current = Presence::with(|presence| presence.map(|presence| presence.pool.size()));
    current.unwrap_or_else(|| pool::with_global(|pool| pool.size()))
}

/// An index below [`current_num_threads`] that no other thread in this pool holds, or `None`
/// outside parallel work.
///
/// The index is this thread's until it blocks: in [`blocking`], in a task's `join`, or in another
/// pool. If every index is taken, this waits for one.
///
/// ```
/// use fj_core::{current_num_threads, current_thread_index, join};
///
/// assert_eq!(current_thread_index(), None);
/// let (index, ()) = join(current_thread_index, || ());
/// assert!(index.is_some_and(|index| index < current_num_threads()));
/// ```
pub fn current_thread_index() -> Option<usize> {
    Presence::with(|presence| {
        let presence = presence.filter(|presence| !presence.is_blocking())?;
        if !presence.is_seated() {
            presence.sit(presence.pool.await_seat());
        }
        presence.seat()
    })
}
