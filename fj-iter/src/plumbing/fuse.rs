//! Stops a loop that spans several frames once any of its threads has panicked.
//!
//! The scheduler does this within one frame. It knows nothing of the other side of a `chain`, of
//! the inner loops of a `flat_map`, or of the pieces of a source that is split by `join`.

use std::mem::DropGuard;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::{Consumer, Pace, Place};

/// A consumer that is done once `blown` is set, and sets it if feeding panics. `NESTED` marks the
/// inner loop of a `flat_map`.
pub(crate) struct Fuse<'a, C, const NESTED: bool = false> {
    pub(crate) next: &'a C,
    pub(crate) blown: &'a AtomicBool,
}

impl<C, const NESTED: bool> Fuse<'_, C, NESTED> {
    /// Runs `work`, and blows the fuse if it panics.
    #[inline(always)]
    pub(crate) fn guard<R>(&self, work: impl FnOnce() -> R) -> R {
        // Relaxed: the flag only saves work, and the panic itself travels through the scheduler.
        let armed = DropGuard::new(self.blown, |blown| blown.store(true, Relaxed));
        let result = work();
        DropGuard::dismiss(armed);
        result
    }
}

impl<T, C: Consumer<T>, const NESTED: bool> Consumer<T> for Fuse<'_, C, NESTED> {
    type State = C::State;
    type Output = C::Output;
    const PACE: Pace =
        Pace { nested: NESTED || C::PACE.nested, ordered: !NESTED && C::PACE.ordered, ..C::PACE };

    #[inline]
    fn start(&self, place: Place) -> C::State {
        self.next.start(place)
    }

    #[inline(always)]
    fn feed(&self, state: C::State, items: impl Iterator<Item = T>) -> C::State {
        self.guard(
            #[inline(always)]
            || self.next.feed(state, items),
        )
    }

    #[inline(always)]
    fn feed_sparse(&self, state: C::State, slots: impl Iterator<Item = Option<T>>) -> C::State {
        self.guard(
            #[inline(always)]
            || self.next.feed_sparse(state, slots),
        )
    }

    fn finish(&self, state: C::State) -> C::Output {
        self.guard(|| self.next.finish(state))
    }

    fn combine(&self, left: C::Output, right: C::Output) -> C::Output {
        self.guard(|| self.next.combine(left, right))
    }

    #[inline(always)]
    fn resume(&self, state: &mut C::State, place: Place) {
        self.next.resume(state, place);
    }

    #[inline(always)]
    fn is_done(&self, state: &C::State) -> bool {
        self.blown.load(Relaxed) || self.next.is_done(state)
    }

    #[inline(always)]
    fn is_final(&self, output: &C::Output) -> bool {
        self.blown.load(Relaxed) || self.next.is_final(output)
    }

    fn restart(&self, state: C::State, place: Place) -> (C::Output, C::State) {
        self.next.restart(state, place)
    }

    fn deliver(&self, output: C::Output) -> C::Output {
        self.next.deliver(output)
    }
}
