use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::staged::Staged;
use crate::plumbing::{Consumer, Stage};

/// The iterator of [`take_any`](crate::ParallelIterator::take_any).
pub type TakeAny<I> = Staged<I, Taking>;

/// The iterator of [`skip_any`](crate::ParallelIterator::skip_any).
pub type SkipAny<I> = Staged<I, Skipping>;

/// A number of items that the threads share out.
pub struct Quota(AtomicUsize);

impl Quota {
    pub(crate) fn new(count: usize) -> Self {
        Self(AtomicUsize::new(count))
    }

    /// Takes as many as are left of `wanted`.
    #[inline]
    fn claim(&self, wanted: usize) -> usize {
        let take = |left: usize| (left > 0 && wanted > 0).then(|| left.saturating_sub(wanted));
        self.0.try_update(Relaxed, Relaxed, take).map_or(0, |left| left.min(wanted))
    }
}

impl Clone for Quota {
    fn clone(&self) -> Self {
        Self::new(self.0.load(Relaxed))
    }
}

#[derive(Clone)]
pub struct Taking(pub(crate) Quota);

impl<T: Send> Stage<T> for Taking {
    type Out = T;
    type Own = ();

    #[inline(always)]
    fn feed<C: Consumer<T>>(
        &self,
        (): &mut (),
        next: &C,
        state: C::State,
        items: impl Iterator<Item = T>,
    ) -> C::State {
        match items.size_hint() {
            (len, Some(most)) if len == most => next.feed(state, items.take(self.0.claim(len))),
            _ => next.feed(state, items.take_while(|_| self.0.claim(1) == 1)),
        }
    }

    #[inline(always)]
    fn is_done(&self, (): &()) -> bool {
        self.0.0.load(Relaxed) == 0
    }
}

#[derive(Clone)]
pub struct Skipping(pub(crate) Quota);

impl<T: Send> Stage<T> for Skipping {
    type Out = T;
    type Own = ();

    #[inline(always)]
    fn feed<C: Consumer<T>>(
        &self,
        (): &mut (),
        next: &C,
        state: C::State,
        mut items: impl Iterator<Item = T>,
    ) -> C::State {
        let certain = self.0.claim(items.size_hint().0);
        items.by_ref().take(certain).for_each(drop);
        next.feed(state, items.skip_while(|_| self.0.claim(1) == 1))
    }
}
