//! The thief's side of a lane.
#![allow(unsafe_code)]

use super::ageing::MARK;
use super::frame::{Header, Offer, Supply, Work};
use super::lane::{ASKED, FENCED, FREE, Guarded, Lane, MODE, Pin, Strand};
use crate::pool::Registry;
use crate::sys::sync::{Acquire, Relaxed, Release, SeqCst, fence};
use crate::sys::{barrier, spin};
use crate::thread::{Context, Permit, Presence};
use crate::unwind::finally;
use std::ptr::NonNull;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// An owner that has not answered by now is in serial code. A heavy barrier costs as much.
const PATIENCE_FOR_ANSWER: Duration = Duration::from_micros(10);

/// Why nothing was stolen, in rising order of promise.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Miss {
    /// There is nothing that this thread may take.
    Nothing,
    /// There may be work in a moment.
    Soon,
    /// There is work behind an owner that does not answer: call [`force_fences`].
    Unanswered,
}

/// Stolen work. Its victim waits until it has been run.
#[must_use]
pub(crate) struct Loot {
    work: Work<'static>,
    strand: Arc<Strand>,
    permit: Permit,
}

impl Loot {
    /// Runs the work, and then `before_done` while the victim is still waiting.
    pub(crate) fn run(self, thief: &Presence<'_>, before_done: impl FnOnce()) {
        let Self { work, strand, permit } = self;
        thief.lane.shared().steals.fetch_add(1, Relaxed);
        thief.lane.start_fencing();
        thief.run_strand(&strand, || {
            work();
            drop(permit);
            before_done();
        });
    }
}

/// A thief's visit to a pinned frame.
pub(crate) struct Intrusion<'lane> {
    lane: &'lane Lane,
    /// Where the frame lies in the lane.
    pub(crate) depth: usize,
    owner_fences: bool,
}

impl Intrusion<'_> {
    /// Runs `split` so that the owner either waits for it or has its busy mark seen by it.
    /// Returns `None` if the owner is not fencing.
    pub(crate) fn exclude_owner<T>(&self, split: impl FnOnce() -> T) -> Option<T> {
        self.owner_fences.then(|| {
            self.lane.intruder.store(true, Relaxed);
            fence(SeqCst);
            let _leave = finally(|| self.lane.intruder.store(false, Release));
            split()
        })
    }
}

impl Lane {
    /// Takes the oldest work that the lane offers.
    pub(crate) fn steal(&self, thief: &Presence<'_>) -> Result<Loot, Miss> {
        if !self.may_have_frames() {
            return Err(Miss::Nothing);
        }
        let mut guarded = self.guarded.try_lock().ok_or(Miss::Soon)?;
        self.steal_from(&mut guarded, 0, thief)
    }

    pub(super) fn steal_from(
        &self,
        guarded: &mut Guarded,
        base: usize,
        thief: &Presence<'_>,
    ) -> Result<Loot, Miss> {
        for depth in base.max(self.first_unspent.load(Relaxed))..self.top.load(Relaxed) {
            if guarded.pins.get(depth).is_some_and(|pin| pin.spent) {
                continue;
            }
            let context = guarded.context_at(depth).cloned();
            let Ok(permit) = Context::permit(context.as_deref()) else { continue };
            if !guarded.has_aged(depth, self.top.load(Relaxed)) {
                return Err(Miss::Soon);
            }
            let frame = self.pin(guarded, depth)?;
            let Some((work, supply)) = self.take_offer(guarded, depth, frame)? else { continue };
            let strand = thief.lane.new_strand(context);
            if supply == Supply::Refilled {
                // What arrives next should age too, or a thief would take it a crumb at a time.
                guarded.set_mark(depth, false);
            } else {
                guarded.pins[depth].robbed = true;
                guarded.record_theft(depth, Arc::clone(&strand));
            }
            return Ok(Loot { work, strand, permit });
        }
        Err(Miss::Nothing)
    }

    /// Keeps the frame at `depth` alive for as long as the lock is held.
    fn pin(&self, guarded: &mut Guarded, depth: usize) -> Result<NonNull<Header>, Miss> {
        if depth >= guarded.pins.len() {
            self.await_fencing(guarded)?;
            self.pinned.store(depth + 1, Relaxed);
            fence(SeqCst);
            if self.top.load(Acquire) <= depth {
                self.pinned.store(guarded.pins.len(), Relaxed);
                return Err(Miss::Soon);
            }
            guarded.pins.resize(depth + 1, Pin::default());
        }
        let frame = guarded.slots[depth].load(Relaxed).map_addr(|address| address & !MARK);
        Ok(NonNull::new(frame).expect("a slot below the top holds a frame"))
    }

    fn take_offer(
        &self,
        guarded: &mut Guarded,
        depth: usize,
        frame: NonNull<Header>,
    ) -> Result<Option<(Work<'static>, Supply)>, Miss> {
        let intrusion = Intrusion { lane: self, depth, owner_fences: self.is_fenced() };
        // SAFETY: the frame is pinned, and `guarded` shows that we hold the lock.
        let (taken, spent) = match unsafe { Header::offer(frame, &intrusion) } {
            Offer::Work(work, supply) => (Some((work, supply)), supply == Supply::Last),
            Offer::Spent => (None, true),
            Offer::Busy => return Err(Miss::Soon),
            Offer::NeedsFence => {
                self.await_fencing(guarded)?;
                return self.take_offer(guarded, depth, frame);
            }
        };
        guarded.pins[depth].spent = spent;
        self.skip_spent(guarded);
        Ok(taken)
    }

    pub(super) fn skip_spent(&self, guarded: &Guarded) {
        let first = self.first_unspent.load(Relaxed);
        let spent = guarded.pins[first..].iter().take_while(|pin| pin.spent).count();
        self.first_unspent.store(first + spent, Relaxed);
    }

    fn is_fenced(&self) -> bool {
        self.mode.load(Acquire) & MODE == FENCED
    }

    /// Asks the owner to fence. Once it does, it goes on for as long as the lock is held.
    pub(super) fn await_fencing(&self, guarded: &mut Guarded) -> Result<(), Miss> {
        let mode = self.mode.load(Relaxed);
        let asking = mode & MODE == FREE;
        if asking {
            guarded.asked_at = Some(Instant::now());
            self.set_mode(guarded, mode.wrapping_add(MODE + 1) | ASKED);
        }
        if self.is_fenced() || asking && spin::briefly(|| self.is_fenced()) {
            Ok(())
        } else if cfg!(loom)
            || guarded.asked_at.is_some_and(|at| at.elapsed() > PATIENCE_FOR_ANSWER)
        {
            Err(Miss::Unanswered)
        } else {
            Err(Miss::Soon)
        }
    }

    /// Sets the alarm for a thread that is about to sleep with no timer. After `Ok`, whatever the
    /// lane's owners publish is visible to this thread or rings the alarm.
    pub(crate) fn arm_for_sleep(&self) -> Result<(), Miss> {
        let mut guarded = self.guarded.lock();
        self.set_alarm(&guarded, true);
        fence(SeqCst);
        if self.is_owned() { self.await_fencing(&mut guarded) } else { Ok(()) }
    }
}

/// Answers for every owner in `pool` that has been asked to fence, with one heavy barrier: each
/// has then either published all that it did without fencing, or will see its tripwires.
pub(crate) fn force_fences(pool: &Registry) {
    let asked = barrier::heavy(|| {
        let modes = pool.lanes.iter().map(|lane| (lane, lane.mode.load(Relaxed)));
        let asked: Vec<_> = modes.filter(|(_, mode)| mode & MODE == ASKED).collect();
        (!asked.is_empty()).then_some(asked)
    });
    if let Some(asked) = asked {
        pool.barriers.fetch_add(1, Relaxed);
        for (lane, mode) in asked {
            _ = lane.mode.compare_exchange(mode, mode & !MODE | FENCED, Relaxed, Relaxed);
        }
    }
}
