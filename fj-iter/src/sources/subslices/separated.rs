//! Pieces whose ends a predicate finds.

use std::{fmt, mem};

use super::view::View;
use crate::ParallelIterator;
use crate::driver::drive_on_demand;
use crate::plumbing::{Consumer, Items, Place, RunOf, Splittable};

/// The iterator of [`fj_par_split`](crate::FjParSlice::fj_par_split).
pub type Split<'a, T, P> = Separated<&'a [T], Separator<P, true>>;
/// The iterator of [`fj_par_split_inclusive`](crate::FjParSlice::fj_par_split_inclusive).
pub type SplitInclusive<'a, T, P> = Separated<&'a [T], Separator<P, false>>;
/// The iterator of [`fj_par_chunk_by`](crate::FjParSlice::fj_par_chunk_by).
pub type ChunkBy<'a, T, P> = Separated<&'a [T], Neighbours<P>>;
/// The iterator of [`fj_par_split_mut`](crate::FjParSliceMut::fj_par_split_mut).
pub type SplitMut<'a, T, P> = Separated<&'a mut [T], Separator<P, true>>;
/// The iterator of [`fj_par_split_inclusive_mut`](crate::FjParSliceMut::fj_par_split_inclusive_mut).
pub type SplitInclusiveMut<'a, T, P> = Separated<&'a mut [T], Separator<P, false>>;
/// The iterator of [`fj_par_chunk_by_mut`](crate::FjParSliceMut::fj_par_chunk_by_mut).
pub type ChunkByMut<'a, T, P> = Separated<&'a mut [T], Neighbours<P>>;

/// Says where pieces end.
pub trait Rule<T>: Send + Sync {
    /// Whether the element that ends a piece is left out of it. Only then can a piece be empty.
    const OMITS_END: bool = false;
    /// How many elements after its own a verdict needs.
    const LOOKAHEAD: usize = 0;

    /// For each element but the lookahead, whether it ends a piece.
    fn verdicts(&self, elements: &[T]) -> impl Items<Item = bool>;
}

#[derive(Clone)]
pub struct Separator<P, const OMITTED: bool>(pub(super) P);

impl<T, P: Fn(&T) -> bool + Send + Sync, const OMITTED: bool> Rule<T> for Separator<P, OMITTED> {
    const OMITS_END: bool = OMITTED;

    #[inline]
    fn verdicts(&self, elements: &[T]) -> impl Items<Item = bool> {
        elements.iter().map(&self.0)
    }
}

#[derive(Clone)]
pub struct Neighbours<P>(pub(super) P);

impl<T, P: Fn(&T, &T) -> bool + Send + Sync> Rule<T> for Neighbours<P> {
    const LOOKAHEAD: usize = 1;

    #[inline]
    fn verdicts(&self, elements: &[T]) -> impl Items<Item = bool> {
        elements.windows(2).map(|pair| !self.0(&pair[0], &pair[1]))
    }
}

/// The pieces into which the rule `R` cuts the slice `V`.
#[derive(Clone)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Separated<V, R>(pub(super) V, pub(super) R);

impl<V: fmt::Debug, R> fmt::Debug for Separated<V, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Separated").field("slice", &self.0).finish_non_exhaustive()
    }
}

impl<V: View, R: Rule<V::Element>> ParallelIterator for Separated<V, R> {
    type Item = V;

    fn drive<C: Consumer<V>>(self, consumer: &C, run: RunOf<C, V>, place: Place) -> RunOf<C, V> {
        let Self(view, rule) = self;
        let unsearched = view.len().saturating_sub(R::LOOKAHEAD);
        drive_on_demand(
            Fragment { view, unsearched, is_spent: false, rule: &rule },
            consumer,
            run,
            place,
        )
    }
}

/// Some whole pieces.
struct Fragment<'r, V, R> {
    view: V,
    /// Only so many leading elements may end a piece other than the last, so none is tested twice.
    unsearched: usize,
    is_spent: bool,
    rule: &'r R,
}

impl<V: View, R: Rule<V::Element>> Fragment<'_, V, R> {
    /// The first of the unsearched elements from `start` on that ends a piece.
    #[inline(always)]
    fn next_end(&self, start: usize) -> Option<usize> {
        let elements = self.view.get(start..self.unsearched + R::LOOKAHEAD)?;
        Some(start + self.rule.verdicts(elements).position(|is_end| is_end)?)
    }

    /// Removes and returns everything up to the element `end`.
    #[inline(always)]
    fn take_through(&mut self, end: usize) -> V {
        self.unsearched -= end + 1;
        self.view.take_end(end + 1, false).cut(end + usize::from(!R::OMITS_END)).0
    }
}

impl<V: View, R: Rule<V::Element>> Splittable for Fragment<'_, V, R> {
    type Item = V;

    #[inline]
    fn split(mut self) -> (Self, Option<Self>) {
        while self.unsearched > 0 {
            let middle = self.unsearched / 2;
            if let Some(end) = self.next_end(middle) {
                let view = self.take_through(end);
                return (Self { view, unsearched: middle, ..self }, Some(self));
            }
            self.unsearched = middle;
        }
        (self, None)
    }

    fn into_items(self) -> impl Iterator<Item = V> {
        self
    }
}

impl<V: View, R: Rule<V::Element>> Iterator for Fragment<'_, V, R> {
    type Item = V;

    #[inline(always)]
    fn next(&mut self) -> Option<V> {
        if let Some(end) = self.next_end(0) {
            return Some(self.take_through(end));
        }
        self.unsearched = 0;
        let (last, was_spent) = (mem::take(&mut self.view), mem::replace(&mut self.is_spent, true));
        (!was_spent && (R::OMITS_END || !last.is_empty())).then_some(last)
    }
}
