//! A loop as one frame, which is split only by theft.
//!
//! The frame holds the unclaimed rest of the work. Its owner claims blocks from the front. A thief
//! cuts off the back half, even while the owner is inside a slow item, and makes it a frame of its
//! own. The two take turns on the rest by the lane's handshake: the owner marks the frame as busy
//! and looks for an intruder, and a thief declares itself an intruder and looks for the mark.
#![allow(unsafe_code)]

use super::Divisible;
use super::enter::enter_global;
use crate::steal::{Frame, Intrusion, Offer, OwnedLane, Stacked, Supply};
use crate::sys::spin;
use crate::sys::sync::{Acquire, AtomicBool, AtomicUsize, Mutex, Relaxed, Release, UnsafeCell};
use crate::thread::{Presence, with_lane};
use crate::unwind::{self, Payload};
use std::marker::PhantomData;
use std::ops::Range;

/// The two closures of [`divide`], behind one reference.
pub trait Runs<W, R>: Sync {
    /// Works through one run.
    fn run(&self, claims: Claims<'_, W>) -> R;

    /// Merges the results of adjacent runs.
    fn combine(&self, left: R, right: R) -> R;
}

impl<W, R, F: Fn(Claims<'_, W>) -> R + Sync, G: Fn(R, R) -> R + Sync> Runs<W, R> for (F, G) {
    fn run(&self, claims: Claims<'_, W>) -> R {
        self.0(claims)
    }

    fn combine(&self, left: R, right: R) -> R {
        self.1(left, right)
    }
}

/// Runs a loop as one stealable frame.
///
/// `run` is called once on this thread and once for each theft, and `combine` merges the results
/// of adjacent runs, left then right. If `run` returns early, the rest of that run is dropped.
/// Claims and thefts go in steps of `block`, or of a fraction of it in a run that is nearly over.
#[inline]
pub fn divide<W: Divisible, R: Send>(
    work: W,
    block: usize,
    run: impl Fn(Claims<'_, W>) -> R + Sync,
    combine: impl Fn(R, R) -> R + Sync,
) -> R {
    divide_by(work, block, &(run, combine))
}

/// [`divide`], compiled once for all the loops over `W` that give an `R`.
#[inline]
pub fn divide_by<W: Divisible, R: Send>(work: W, block: usize, runs: &dyn Runs<W, R>) -> R {
    #[cfg(feature = "profile")]
    if let Some(threads) = crate::profile::simulated_threads() {
        return crate::profile::divide(threads, work, block, runs);
    }
    let (len, shared) = (work.len(), Shared::new(block, runs));
    with_lane(|lane| match lane {
        Some(lane) => shared.run_on(lane, work, 0..len),
        None => shared.run_from_outside(work, len),
    })
}

/// What all the frames of a loop have in common.
pub(crate) struct Shared<'a, W, R> {
    block: usize,
    has_panicked: AtomicBool,
    runs: &'a dyn Runs<W, R>,
}

/// A run, whose unclaimed items are those at positions `cursor..end` of the whole loop.
// Each claim writes to it, so it keeps off the lines of the caller's stack that thieves read.
#[repr(align(64))]
struct Rest<'a, W> {
    start: usize,
    /// The owner alone writes this, and a thief alone writes `end`.
    cursor: AtomicUsize,
    end: AtomicUsize,
    work: UnsafeCell<W>,
    block: usize,
    has_panicked: &'a AtomicBool,
    lane: &'a OwnedLane,
}

/// The cursor while the owner is splitting the work. It doubles as the end of the longest loop.
const BUSY: usize = usize::MAX;

// SAFETY: the handshake gives the work, which is `Send`, to one thread at a time. Only `Claims`
// uses the lane, and it stays on the owner's thread.
unsafe impl<W: Send> Sync for Rest<'_, W> {}

impl<W> Rest<'_, W> {
    /// The size of a claim that has `left` items to choose from. It tapers toward the end of a run,
    /// so that threads finish together even if a block takes long.
    fn step(&self, left: usize) -> usize {
        /// Finer claims would only slow the end of a loop over cheap items.
        const FINEST_FRACTION: usize = 16;
        (left / 8).max(self.block / FINEST_FRACTION).next_power_of_two().min(self.block)
    }

    /// The slow path of a claim at `cursor`, which a thread takes while it shares or is slow.
    #[cold]
    #[inline(never)]
    fn watched_step(&self, cursor: usize) -> usize {
        let set_busy = |busy| self.cursor.store(if busy { BUSY } else { cursor }, Relaxed);
        self.lane.exclude_intruders(set_busy);
        self.step(self.end.load(Relaxed) - cursor)
    }
}

struct Loop<'a, W, R> {
    rest: Rest<'a, W>,
    shared: &'a Shared<'a, W, R>,
    /// Each thief's outcome, with the position where its run starts.
    stolen: Mutex<Vec<(usize, Result<R, Payload>)>>,
}

/// One thread's contiguous run of a loop. Thieves shorten it from the back.
// Two words, so that it is passed in registers.
pub struct Claims<'a, W> {
    rest: &'a Rest<'a, W>,
    cursor: usize,
    not_send: PhantomData<&'a OwnedLane>,
}

impl<W: Divisible> Claims<'_, W> {
    /// The position in the whole loop of this run's first item.
    #[inline(always)]
    pub fn start(&self) -> usize {
        self.rest.start
    }

    /// The next items, which are at most a block. Returns `None` once the run is used up, or
    /// another thread of this loop has panicked.
    #[inline(always)]
    pub fn next_block(&mut self) -> Option<W> {
        self.claim(|block| block)
    }

    /// The same for one item, with that count visible to the optimiser.
    #[inline(always)]
    pub fn next_item(&mut self) -> Option<W> {
        self.claim(|_| 1)
    }

    /// A block and `extra` items more, as far as the run goes. Later steps are no longer aligned.
    #[inline(always)]
    pub fn next_block_and(&mut self, extra: usize) -> Option<W> {
        self.claim(|block| block.saturating_add(extra))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn claim(&mut self, most: impl FnOnce(usize) -> usize) -> Option<W> {
        let rest = self.rest;
        rest.cursor.store(BUSY, Relaxed);
        let is_watched = rest.lane.claim_is_watched();
        let step = if is_watched { rest.watched_step(self.cursor) } else { rest.block };
        let end = rest.end.load(Relaxed);
        if self.cursor >= end || rest.has_panicked.load(Relaxed) {
            rest.cursor.store(self.cursor, Relaxed);
            return None;
        }
        let count = most(step).min(end - self.cursor);
        // SAFETY: no thief is inside, and none comes in while the cursor is `BUSY`.
        let claimed = rest.work.with_mut(|work| unsafe { (*work).split_front(count) });
        self.cursor += count;
        rest.cursor.store(self.cursor, Release);
        Some(claimed)
    }
}

impl<'a, W: Divisible, R: Send> Shared<'a, W, R> {
    #[inline]
    pub(crate) fn new(block: usize, runs: &'a dyn Runs<W, R>) -> Self {
        Self { block: block.max(1), has_panicked: AtomicBool::new(false), runs }
    }

    #[cold]
    fn run_from_outside(&self, work: W, len: usize) -> R {
        enter_global(|| self.run_here(work, 0, len))
    }

    #[inline(never)]
    pub(crate) fn run_here(&self, work: W, start: usize, end: usize) -> R {
        Presence::expect(|at| self.run_on(&at.lane, work, start..end))
    }

    #[inline]
    fn run_on(&self, lane: &OwnedLane, work: W, Range { start, end }: Range<usize>) -> R {
        let Self { block, ref has_panicked, .. } = *self;
        let (cursor, end) = (AtomicUsize::new(start), AtomicUsize::new(end));
        let work = UnsafeCell::new(work);
        let rest = Rest { start, cursor, end, work, block, has_panicked, lane };
        let stacked = Stacked::new(lane, Loop { rest, shared: self, stolen: Mutex::default() });
        let claims = Claims { rest: &stacked.frame.rest, cursor: start, not_send: PhantomData };
        let (own, robbed) =
            stacked.offered_during(|| self.flagging_panic(|| self.runs.run(claims)));
        match own {
            Ok(result) if !robbed => result,
            own => stacked.frame.gather(own),
        }
    }

    /// Stops the other threads as soon as `work` starts to unwind.
    #[inline(always)]
    fn flagging_panic<T>(&self, work: impl FnOnce() -> T) -> T {
        let flag = unwind::finally(|| self.has_panicked.store(true, Relaxed));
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
                    unwind::catch(|| self.shared.runs.combine(left, right))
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

    /// Cuts off the back half of the steps. An odd one goes if the owner has one in hand. An owner
    /// left with none would only wait, and could not help with the rest of the loop.
    fn cut(&self) -> Offer<'_> {
        let Rest { cursor, end: shared_end, work, .. } = &self.rest;
        if !spin::briefly(|| cursor.load(Relaxed) != BUSY) {
            return Offer::Busy;
        }
        let (cursor, end) = (cursor.load(Acquire), shared_end.load(Relaxed));
        if cursor >= end {
            return if cursor == BUSY { Offer::Busy } else { Offer::Spent };
        }
        let step = self.rest.step(end - cursor);
        let steps = (end - cursor).div_ceil(step);
        let kept_steps = if cursor == self.rest.start { steps.div_ceil(2) } else { steps / 2 };
        if kept_steps == steps {
            return Offer::Spent;
        }
        let kept = kept_steps * step;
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
