//! Searches, which stop the threads whose items can no longer matter.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::reduce;
use crate::ParallelIterator;
use crate::adaptors::rev::Backwards;
use crate::plumbing::{Consumer, Pace, Place, Run, consume, drive_feed, try_fold_unrolled};

/// Whichever hit of `probe` is found first.
pub(crate) fn any<I: ParallelIterator, R: Send>(
    iter: I,
    probe: impl Fn(I::Item) -> Option<R> + Sync,
) -> Option<R> {
    consume(iter, &Search::<_, false>::new(probe))
}

/// The hit that comes first in the serial order.
pub(crate) fn first<I: ParallelIterator, R: Send>(
    iter: I,
    probe: impl Fn(I::Item) -> Option<R> + Sync,
) -> Option<R> {
    consume(iter, &Search::<_, true>::new(probe))
}

/// The hit that comes last. Only an indexed iterator can be searched from its end.
pub(crate) fn last<I: ParallelIterator, R: Send>(
    mut iter: I,
    probe: impl Fn(I::Item) -> Option<R> + Sync + Send,
) -> Option<R> {
    if const { I::INDEXED } {
        let search = Search::<_, true>::new(probe);
        drive_feed(Backwards(iter.feed()), &search, Run::new(), Place::ROOT).into_output(&search)
    } else {
        reduce::select(iter.filter_map(probe), |_, later| later)
    }
}

struct Search<F, const IN_ORDER: bool> {
    probe: F,
    /// States of a higher rank than this stop. It only saves work, so its accesses are relaxed.
    cutoff: AtomicU64,
}

impl<F, const IN_ORDER: bool> Search<F, IN_ORDER> {
    fn new(probe: F) -> Self {
        Self { probe, cutoff: AtomicU64::new(u64::MAX) }
    }
}

struct Searching<R> {
    rank: u64,
    hit: Option<R>,
}

impl<T, R: Send, F, const IN_ORDER: bool> Consumer<T> for Search<F, IN_ORDER>
where
    F: Fn(T) -> Option<R> + Sync,
{
    type State = Searching<R>;
    type Output = Option<R>;
    // A loop that may end at any item does not vectorise.
    const PACE: Pace = Pace { vectorize: false, ..Pace::DEFAULT };

    fn start(&self, place: Place) -> Searching<R> {
        Searching { rank: place.rank, hit: None }
    }

    #[inline(always)]
    fn feed(&self, mut state: Searching<R>, items: impl Iterator<Item = T>) -> Searching<R> {
        let probe = |(), item| (self.probe)(item).map_or(Continue(()), Break);
        if state.hit.is_none()
            && let Break(hit) = try_fold_unrolled(items, (), probe)
        {
            state.hit = Some(hit);
            self.cutoff.fetch_min(if IN_ORDER { state.rank } else { 0 }, Relaxed);
        }
        state
    }

    fn finish(&self, state: Searching<R>) -> Option<R> {
        state.hit
    }

    fn combine(&self, left: Option<R>, right: Option<R>) -> Option<R> {
        left.or(right)
    }

    #[inline(always)]
    fn resume(&self, state: &mut Searching<R>, place: Place) {
        state.rank = place.rank;
    }

    #[inline(always)]
    fn is_done(&self, state: &Searching<R>) -> bool {
        let rank = if IN_ORDER { state.rank } else { u64::MAX };
        state.hit.is_some() || self.cutoff.load(Relaxed) < rank
    }

    #[inline(always)]
    fn is_final(&self, hit: &Option<R>) -> bool {
        hit.is_some()
    }
}
