//! Searches, which stop the threads whose items can no longer matter.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::reduce;
use crate::ParallelIterator;
use crate::adaptors::rev::Backwards;
use crate::plumbing::{
    Consumer, Pace, Place, Run, consume, drive_feed, is_window, try_fold_unrolled,
};

/// Tells which items are hits.
pub(crate) trait Probe<T>: Sync {
    type Hit: Send;

    /// Whether `item` may be a hit. A loop vectorises only if an item that it keeps is tested here.
    fn admits(&self, item: &T) -> bool;

    fn hit(&self, item: T) -> Option<Self::Hit>;
}

/// Finds an item that matches.
pub(crate) struct Matching<P>(pub(crate) P);

impl<T: Send, P: Fn(&T) -> bool + Sync> Probe<T> for Matching<P> {
    type Hit = T;

    #[inline(always)]
    fn admits(&self, item: &T) -> bool {
        self.0(item)
    }

    #[inline(always)]
    fn hit(&self, item: T) -> Option<T> {
        Some(item)
    }
}

/// Finds what a closure makes of an item.
pub(crate) struct Mapping<F>(pub(crate) F);

impl<T, R: Send, F: Fn(T) -> Option<R> + Sync> Probe<T> for Mapping<F> {
    type Hit = R;

    #[inline(always)]
    fn admits(&self, _: &T) -> bool {
        true
    }

    #[inline(always)]
    fn hit(&self, item: T) -> Option<R> {
        self.0(item)
    }
}

/// Whichever hit of `probe` is found first.
pub(crate) fn any<I: ParallelIterator, P: Probe<I::Item>>(iter: I, probe: P) -> Option<P::Hit> {
    consume(iter, &Search::<_, false>::new(probe))
}

/// The hit that comes first in the serial order.
pub(crate) fn first<I: ParallelIterator, P: Probe<I::Item>>(iter: I, probe: P) -> Option<P::Hit> {
    consume(iter, &Search::<_, true>::new(probe))
}

/// The hit that comes last. Only an indexed iterator can be searched from its end.
pub(crate) fn last<I: ParallelIterator, P: Probe<I::Item>>(
    mut iter: I,
    probe: P,
) -> Option<P::Hit> {
    if const { I::INDEXED } {
        let search = Search::<_, true>::new(probe);
        drive_feed(Backwards(iter.feed()), &search, Run::new(), Place::ROOT).into_output(&search)
    } else {
        reduce::select(iter.filter_map(|item| try_item(&probe, item)), |_, later| later)
    }
}

#[inline(always)]
fn try_item<T, P: Probe<T>>(probe: &P, item: T) -> Option<P::Hit> {
    if probe.admits(&item) { probe.hit(item) } else { None }
}

#[inline(always)]
fn first_hit<T, P: Probe<T>>(probe: &P, items: impl Iterator<Item = T>) -> Option<P::Hit> {
    if !is_window(&items) {
        let step = |(), item| try_item(probe, item).map_or(Continue(()), Break);
        return try_fold_unrolled(items, (), step).break_value();
    }
    // Each call that takes a borrowed item leaves a mark in the loop that stops the vectoriser.
    for item in items {
        if probe.admits(&item)
            && let Some(hit) = probe.hit(item)
        {
            return Some(hit);
        }
    }
    None
}

struct Search<P, const IN_ORDER: bool> {
    probe: P,
    /// States of a higher rank than this stop. It only saves work, so its accesses are relaxed.
    cutoff: AtomicU64,
}

impl<P, const IN_ORDER: bool> Search<P, IN_ORDER> {
    fn new(probe: P) -> Self {
        Self { probe, cutoff: AtomicU64::new(u64::MAX) }
    }
}

struct Searching<R> {
    rank: u64,
    hit: Option<R>,
}

impl<T, R: Send, P: Probe<T, Hit = R>, const IN_ORDER: bool> Consumer<T> for Search<P, IN_ORDER> {
    type State = Searching<R>;
    type Output = Option<R>;
    const PACE: Pace = Pace { stops_early: true, ..Pace::DEFAULT };

    fn start(&self, place: Place) -> Searching<R> {
        Searching { rank: place.rank, hit: None }
    }

    #[inline(always)]
    fn feed(&self, mut state: Searching<R>, items: impl Iterator<Item = T>) -> Searching<R> {
        if state.hit.is_none()
            && let Some(hit) = first_hit(&self.probe, items)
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
