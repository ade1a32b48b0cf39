//! A thread's hold on its seat: taking one late, lending it, and giving it up to block.

use super::limit::Limit;
use super::{Hints, Presence, with_worker};
use crate::steal::{Loot, Miss};
use crate::unwind::finally;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Seat {
    None,
    Held(usize),
    /// The thread is in another pool meanwhile.
    Lent(usize),
    Honorary(usize),
}

impl Presence<'_> {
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

    /// Runs `park`, in which this thread sleeps until its thieves end or fork. A worker that waits
    /// without a seat is no use to the pool, which may need a spare for what those thieves wait for.
    pub(crate) fn parked(&self, park: impl FnOnce()) {
        let _back =
            (!self.is_seated() && self.away_at.get().is_none() && self.is_worker()).then(|| {
                self.pool.roster.count_blocked(1);
                self.pool.task_was_queued();
                finally(|| self.pool.roster.count_blocked(-1))
            });
        Limit::parked(park);
    }

    fn is_worker(&self) -> bool {
        with_worker(|worker| worker.is_some_and(|worker| worker.serves(self.pool)))
    }

    /// Lets the pool start a spare thread in this one's place until the guard is dropped. The
    /// thread then resumes as a guest if it must: the seat's new holder may need a lock of ours.
    fn go_away(&self) -> impl Drop {
        let is_outermost = self.away_at.get().is_none();
        let is_worker = is_outermost && self.is_worker();
        let seat_before = self.seat();
        let before = self.away_at.replace(Some(self.lane.depth()));
        self.lane.start_fencing();
        if is_worker {
            self.pool.roster.count_blocked(1);
        }
        finally(move || {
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
    if !has_place {
        return work();
    }
    Presence::expect(|presence| presence.pool.allow_spares());
    Presence::blocked(work)
}

/// An index below [`current_num_threads`](crate::current_num_threads) that no other thread in
/// this pool holds, or `None` outside parallel work.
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
