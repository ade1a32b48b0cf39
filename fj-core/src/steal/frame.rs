//! What a lane holds: work that lives on its owner's call stack and that others may take.
#![allow(unsafe_code)]

use super::{Intrusion, OwnedLane, leapfrog};
use crate::thread::Presence;
use std::ptr::NonNull;

/// Work that a frame's owner waits for before it leaves the frame. It never unwinds.
pub(crate) type Work<'frame> = Box<dyn FnOnce() + 'frame>;

/// A frame's answer to a thief.
pub(crate) enum Offer<'frame> {
    Work(Work<'frame>, Supply),
    /// The owner is in the middle of a claim.
    Busy,
    /// There is work, but taking it needs a fenced owner.
    NeedsFence,
    /// Nothing, unless the frame is [reopened](super::Lane::reopen).
    Spent,
}

/// What is left in a frame after a theft.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Supply {
    /// Nothing.
    Last,
    /// Perhaps more of the same work.
    More,
    /// Whatever arrives later, as in a scope, whose thieves answer to the scope and not the lane.
    Refilled,
}

/// A join, a loop or a scope's queue.
pub(crate) trait Frame: Sync {
    /// Called under the lane's lock, and not again after an offer of `Spent` or `Last` unless the
    /// frame has itself reopened.
    fn offer(&self, intrusion: &Intrusion<'_>) -> Offer<'_>;
}

/// The part of a frame that a lane sees. It is a vtable of one entry, so a slot is one word.
pub(super) struct Header {
    offer: unsafe fn(NonNull<Header>, &Intrusion<'_>) -> Offer<'static>,
}

impl Header {
    /// # Safety
    /// `this` is in a slot that the caller has pinned, and the caller holds the lane's lock.
    pub(super) unsafe fn offer(this: NonNull<Self>, intrusion: &Intrusion<'_>) -> Offer<'static> {
        // SAFETY: a pinned frame is alive, and `Stacked::new` chose the function for its type.
        unsafe { (this.as_ref().offer)(this, intrusion) }
    }
}

/// A frame that is ready to be pushed.
#[repr(C)]
pub(crate) struct Stacked<'lane, F> {
    header: Header,
    pub(crate) frame: F,
    // Kept in memory, or every function that joins would save two more registers, even in leaves.
    lane: &'lane OwnedLane,
    depth: usize,
}

impl<'lane, F: Frame> Stacked<'lane, F> {
    #[inline(always)]
    pub(crate) fn new(lane: &'lane OwnedLane, frame: F) -> Self {
        Self { header: Header { offer: Self::offer }, frame, lane, depth: lane.depth() }
    }

    /// # Safety
    /// `this` points to a live `Self`, which stays until the offered work has ended.
    unsafe fn offer(this: NonNull<Header>, intrusion: &Intrusion<'_>) -> Offer<'static> {
        // SAFETY: the header is the first field, and `pop` outwaits the work, whose borrow of the
        // frame is therefore good for as long as it is used.
        unsafe { std::mem::transmute(this.cast::<Self>().as_ref().frame.offer(intrusion)) }
    }

    /// Lets thieves at the frame.
    ///
    /// # Safety
    /// The lane is as deep as it was in `new`. The caller calls [`pop`](Self::pop) before it moves
    /// or drops `self` and before it pops an older frame, even if it unwinds.
    #[inline(always)]
    pub(crate) unsafe fn push(&self) {
        let (lane, depth) = (self.lane, self.depth);
        // SAFETY: the caller's promise.
        unsafe { lane.push(NonNull::from(self).cast(), depth) };
        if lane.push_is_watched(depth) {
            Presence::announce();
        }
    }

    /// Withdraws the frame and waits for its thieves. Returns whether it had any.
    ///
    /// # Safety
    /// The frame has been pushed, and no newer one is left.
    #[inline(always)]
    pub(crate) unsafe fn pop(&self) -> bool {
        let (lane, depth) = (self.lane, self.depth);
        // SAFETY: the caller's promise.
        unsafe { !lane.pop(depth) && pop_watched(lane, depth) }
    }

    /// Runs `work` with the frame pushed. Returns its outcome, and whether the frame was robbed.
    #[inline(always)]
    pub(crate) fn offered_during<T>(
        &self,
        work: impl FnOnce() -> T,
    ) -> (std::thread::Result<T>, bool) {
        assert!(self.depth == self.lane.depth());
        // SAFETY: nothing unwinds between the two calls, and `work` pops all that it pushes.
        unsafe {
            self.push();
            let outcome = crate::unwind::catch(work);
            (outcome, self.pop())
        }
    }
}

/// # Safety
/// The owner has just tried to pop the frame at `depth`.
#[cold]
#[inline(never)]
unsafe fn pop_watched(lane: &OwnedLane, depth: usize) -> bool {
    // SAFETY: the caller's promise, and the wait returns only when the thieves have ended.
    unsafe { lane.finish_pop(depth, || leapfrog::wait_for_thieves(depth, None)) }
}
