//! Where the unclaimed items of an indexed loop are kept.

use std::sync::{Mutex, PoisonError};

use fj_core::plumbing::Divisible;

use super::home::Home;
use crate::plumbing::Feed;

/// A way to turn the scheduler's claims into blocks of a feed `F`.
pub(super) trait Holding<F>: Sync + Sized {
    /// What the scheduler divides.
    type Work: Divisible;
    /// What a thread keeps during its run.
    type Cursor;

    /// Takes over `feed`, which has `len` items.
    fn hold(feed: F, len: usize) -> (Self, Self::Work);

    /// The cursor of a run that begins at `start`.
    fn cursor(&self, start: usize) -> Self::Cursor;

    /// The items of `claim`.
    fn redeem(cursor: &mut Self::Cursor, claim: Self::Work) -> F;

    /// A copy of the next `len` items, claimed or not, if there is one.
    #[inline(always)]
    fn peek(_: &Self::Cursor, _len: usize) -> Option<F> {
        None
    }
}

/// The frame holds the feed itself, which suits any feed.
pub(super) struct InFrame;

pub(super) struct Unclaimed<F>(F);

impl<F: Feed> Divisible for Unclaimed<F> {
    #[inline]
    fn len(&self) -> usize {
        self.0.size()
    }

    #[inline(always)]
    fn split_front(&mut self, count: usize) -> Self {
        Self(self.0.cut_front(count))
    }
}

impl<F: Feed> Holding<F> for InFrame {
    type Work = Unclaimed<F>;
    type Cursor = ();

    #[inline(always)]
    fn hold(feed: F, _: usize) -> (Self, Unclaimed<F>) {
        (Self, Unclaimed(feed))
    }

    #[inline(always)]
    fn cursor(&self, _: usize) {}

    #[inline(always)]
    fn redeem((): &mut (), claim: Unclaimed<F>) -> F {
        claim.0
    }
}

/// Each thread advances its own copy of a view, which can stay in registers, and a claim is only
/// permission to go on. All such loops share one compiled copy of the scheduler's code.
pub(super) struct Copies<F> {
    /// Spares the caller the lock, which is there because a view need not be `Sync`.
    callers: Home<F>,
    thieves: Mutex<F>,
}

impl<F: Feed> Copies<F> {
    #[cold]
    fn for_thief(&self) -> F {
        self.thieves.lock().unwrap_or_else(PoisonError::into_inner).view()
    }
}

/// The length of a loop. The scheduler reads it once and does the counting.
pub(super) struct Permits(usize);

impl Divisible for Permits {
    #[inline]
    fn len(&self) -> usize {
        self.0
    }

    #[inline(always)]
    fn split_front(&mut self, count: usize) -> Self {
        Self(count)
    }
}

impl<F: Feed> Holding<F> for Copies<F> {
    type Work = Permits;
    type Cursor = F;

    #[inline(always)]
    fn hold(view: F, len: usize) -> (Self, Permits) {
        (Self { callers: Home::new(view.view()), thieves: Mutex::new(view) }, Permits(len))
    }

    #[inline(always)]
    fn cursor(&self, start: usize) -> F {
        let mut rest = match self.callers.get() {
            Some(whole) => whole.view(),
            None => self.for_thief(),
        };
        rest.cut_front(start);
        rest
    }

    #[inline(always)]
    fn redeem(rest: &mut F, claim: Permits) -> F {
        rest.cut_front(claim.0)
    }

    #[inline(always)]
    fn peek(rest: &F, len: usize) -> Option<F> {
        (rest.size() >= len).then(|| rest.view().cut_front(len))
    }
}
