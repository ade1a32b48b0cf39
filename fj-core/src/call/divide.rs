//! A loop as one frame, which is split only by theft.
//!
//! The frame holds the unclaimed rest of the work. Its owner claims blocks from the front. A thief
//! cuts off the back half, even while the owner is inside a slow item, and makes it a frame of its
//! own. The two take turns on the rest by the lane's handshake: the owner marks the frame as busy
//! and looks for an intruder, and a thief declares itself an intruder and looks for the mark.
#![allow(unsafe_code)]

use super::enter::enter_global;
use crate::steal::{Frame, Intrusion, Offer, OwnedLane, Stacked, Supply};
use crate::sys::spin;
use crate::sys::sync::{Acquire, AtomicBool, AtomicUsize, Mutex, Relaxed, Release, UnsafeCell};
use crate::thread::with_lane;
use crate::unwind::{self, Payload};

/// A sequence of work that can be cut anywhere. Both methods should be cheap.
#[allow(clippy::len_without_is_empty)]
pub trait Divisible: Send + Sized {
    /// How many items are left. It is read once, and the scheduler counts from there.
    fn len(&self) -> usize;

    /// Removes and returns the first `count` items, where `count <= len`.
    fn split_front(&mut self, count: usize) -> Self;
}

/// Runs a loop as one stealable frame.
///
/// `run` is called once on this thread and once for each theft, and `combine` merges the results
/// of adjacent runs, left then right. If `run` returns early, the rest of that run is dropped.
/// Thefts cut at multiples of `block`, which is at least 1, and leave each run its first block.
#[inline]
pub fn divide<W: Divisible, R: Send>(
    work: W,
    block: usize,
    run: impl Fn(Claims<'_, W>) -> R + Sync,
    combine: impl Fn(R, R) -> R + Sync,
) -> R {
    #[cfg(feature = "profile")]
    if let Some(threads) = crate::profile::simulated_threads() {
        return crate::profile::divide(threads, work, block, &run, &combine);
    }
    let (len, shared) = (work.len(), Shared::new(block, &run, &combine));
    with_lane(|lane| match lane {
        Some(lane) => shared.run_on(lane, work, 0, len),
        None => shared.run_from_outside(work, len),
    })
}

/// What all the frames of a loop have in common.
pub(crate) struct Shared<'a, W, R> {
    block: usize,
    has_panicked: AtomicBool,
    run: &'a (dyn Fn(Claims<'_, W>) -> R + Sync),
    combine: &'a (dyn Fn(R, R) -> R + Sync),
}

/// The unclaimed items of a run: those at positions `cursor..end` of the whole loop.
struct Rest<W> {
    /// The owner alone writes this, and a thief alone writes `end`.
    cursor: AtomicUsize,
    end: AtomicUsize,
    work: UnsafeCell<W>,
}

/// The cursor while the owner is splitting the work. It doubles as the end of the longest loop.
const BUSY: usize = usize::MAX;

// SAFETY: the handshake gives the work, which is `Send`, to one thread at a time.
unsafe impl<W: Send> Sync for Rest<W> {}

struct Loop<'a, W, R> {
    rest: Rest<W>,
    start: usize,
    shared: &'a Shared<'a, W, R>,
    /// Each thief's outcome, with the position where its run starts.
    stolen: Mutex<Vec<(usize, Result<R, Payload>)>>,
}

/// One thread's contiguous run of a loop. Thieves shorten it from the back.
pub struct Claims<'a, W> {
    rest: &'a Rest<W>,
    lane: &'a OwnedLane,
    has_panicked: &'a AtomicBool,
    start: usize,
    cursor: usize,
    block: usize,
}

impl<W: Divisible> Claims<'_, W> {
    /// The position in the whole loop of this run's first item: a multiple of the block.
    #[inline(always)]
    pub fn start(&self) -> usize {
        self.start
    }

    /// The next block, which is short only at the very end of the loop. Returns `None` once the
    /// run is used up, or another thread of this loop has panicked.
    #[inline(always)]
    pub fn next_block(&mut self) -> Option<W> {
        self.claim(self.block)
    }

    /// `next_block` for a loop whose block is 1, with that count visible to the optimiser.
    #[inline(always)]
    pub fn next_item(&mut self) -> Option<W> {
        self.claim(1)
    }

    #[inline(always)]
    fn claim(&mut self, most: usize) -> Option<W> {
        let rest = self.rest;
        rest.cursor.store(BUSY, Relaxed);
        if self.lane.claim_is_watched() {
            exclude_intruders(self.lane, &rest.cursor, self.cursor);
        }
        let end = rest.end.load(Relaxed);
        if self.cursor >= end || self.has_panicked.load(Relaxed) {
            rest.cursor.store(self.cursor, Relaxed);
            return None;
        }
        let count = if most == 1 { 1 } else { most.min(end - self.cursor) };
        // SAFETY: no thief is inside, and none comes in while the cursor is `BUSY`.
        let claimed = rest.work.with_mut(|work| unsafe { (*work).split_front(count) });
        self.cursor += count;
        rest.cursor.store(self.cursor, Release);
        Some(claimed)
    }
}

#[cold]
#[inline(never)]
fn exclude_intruders(lane: &OwnedLane, cursor: &AtomicUsize, position: usize) {
    lane.exclude_intruders(|busy| cursor.store(if busy { BUSY } else { position }, Relaxed));
}

impl<'a, W: Divisible, R: Send> Shared<'a, W, R> {
    #[inline]
    pub(crate) fn new(
        block: usize,
        run: &'a (dyn Fn(Claims<'_, W>) -> R + Sync),
        combine: &'a (dyn Fn(R, R) -> R + Sync),
    ) -> Self {
        Self { block: block.max(1), has_panicked: AtomicBool::new(false), run, combine }
    }

    #[cold]
    fn run_from_outside(&self, work: W, len: usize) -> R {
        enter_global(|| self.run_here(work, 0, len))
    }

    #[inline(never)]
    pub(crate) fn run_here(&self, work: W, start: usize, end: usize) -> R {
        with_lane(|lane| self.run_on(lane.expect("the thread is in a pool"), work, start, end))
    }

    #[inline]
    fn run_on(&self, lane: &OwnedLane, work: W, start: usize, end: usize) -> R {
        let rest = Rest {
            cursor: AtomicUsize::new(start),
            end: AtomicUsize::new(end),
            work: UnsafeCell::new(work),
        };
        let stacked = Stacked::new(Loop { rest, start, shared: self, stolen: Mutex::default() });
        let Self { block, ref has_panicked, run, .. } = *self;
        let rest = &stacked.frame.rest;
        let claims = Claims { rest, lane, has_panicked, start, cursor: start, block };
        let (own, robbed) = stacked.offered_during(lane, || self.flagging_panic(|| run(claims)));
        match own {
            Ok(result) if !robbed => result,
            own => stacked.frame.gather(own),
        }
    }

    /// Stops the other threads as soon as `work` starts to unwind.
    #[inline(always)]
    fn flagging_panic<T>(&self, work: impl FnOnce() -> T) -> T {
        let flag = unwind::Finally(|| self.has_panicked.store(true, Relaxed));
        let result = work();
        std::mem::forget(flag);
        result
    }
}

impl<W: Divisible, R: Send> Loop<'_, W, R> {
    /// Combines the runs in order, or resumes the first panic among them.
    #[cold]
    fn gather(&self, own: Result<R, Payload>) -> R {
        let mut stolen = std::mem::take(&mut *self.stolen.lock());
        let mut total = own;
        while let Some(next) = (0..stolen.len()).min_by_key(|&index| stolen[index].0) {
            total = match (total, stolen.swap_remove(next).1) {
                (Ok(left), Ok(right)) if !self.shared.has_panicked.load(Relaxed) => {
                    unwind::catch(|| (self.shared.combine)(left, right))
                }
                // After a panic elsewhere, runs have gaps between them and the result is unused.
                (Ok(left), Ok(right)) => {
                    unwind::discard(right);
                    Ok(left)
                }
                (Err(payload), other) | (other, Err(payload)) => {
                    unwind::discard(other);
                    Err(payload)
                }
            };
        }
        total.unwrap_or_else(|payload| std::panic::resume_unwind(payload))
    }

    /// Cuts off the back half of the blocks. An odd one goes if the owner has one in hand. An owner
    /// left with none would only wait, and could not help with the rest of the loop.
    fn cut(&self) -> Offer<'_> {
        let Rest { cursor, end: shared_end, work } = &self.rest;
        if !spin::briefly(|| cursor.load(Relaxed) != BUSY) {
            return Offer::Busy;
        }
        let (cursor, end) = (cursor.load(Acquire), shared_end.load(Relaxed));
        if cursor >= end {
            return if cursor == BUSY { Offer::Busy } else { Offer::Spent };
        }
        let blocks = (end - cursor).div_ceil(self.shared.block);
        let kept_blocks = if cursor == self.start { blocks.div_ceil(2) } else { blocks / 2 };
        if kept_blocks == blocks {
            return Offer::Spent;
        }
        let kept = kept_blocks * self.shared.block;
        let start = cursor + kept;
        shared_end.store(start, Relaxed);
        let back = unwind::catch(|| {
            // SAFETY: we are the lane's intruder and have seen no busy mark, so the owner waits.
            let work = work.with_mut(|work| unsafe { &mut *work });
            let front = self.shared.flagging_panic(|| work.split_front(kept));
            std::mem::replace(work, front)
        });
        let run = move || {
            let run = |back| self.shared.flagging_panic(|| self.shared.run_here(back, start, end));
            let outcome = back.and_then(|back| unwind::catch(|| run(back)));
            self.stolen.lock().push((start, outcome));
        };
        Offer::Work(Box::new(run), if kept == 0 { Supply::Last } else { Supply::More })
    }
}

impl<W: Divisible, R: Send> Frame for Loop<'_, W, R> {
    fn offer(&self, intrusion: &Intrusion<'_>) -> Offer<'_> {
        // The cursor only rises and the end only falls, so a stale cursor is a safe one.
        let cursor = self.rest.cursor.load(Relaxed);
        let is_used_up = cursor != BUSY && cursor >= self.rest.end.load(Relaxed);
        if is_used_up || self.shared.has_panicked.load(Relaxed) {
            return Offer::Spent;
        }
        intrusion.exclude_owner(|| self.cut()).unwrap_or(Offer::NeedsFence)
    }
}
