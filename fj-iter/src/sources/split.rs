//! A user's own way to halve some data.

use std::{fmt, iter};

use crate::ParallelIterator;
use crate::driver::halvings_for;
use crate::plumbing::{Consumer, Place, RunOf, Splittable, drive_split};

/// A piece is a whole item, which may set up a buffer or a table, so there are far fewer than the
/// blocks of other loops. The last one to finish is still only 3% of a thread's share.
const PIECES_PER_THREAD: usize = 32;

/// The pieces into which `splitter` cuts `data`, in order.
///
/// `splitter` returns two halves, or the whole and `None`. Cutting stops once there are enough
/// pieces to keep the threads busy, so a piece may be one that could still be cut.
///
/// ```
/// # use fj_iter::prelude::*;
/// let pieces = fj_iter::split(0..1000_u32, |range| match range.start.midpoint(range.end) {
///     _ if range.len() <= 100 => (range, None),
///     middle => (range.start..middle, Some(middle..range.end)),
/// });
/// assert_eq!(pieces.map(|range| range.sum::<u32>()).sum::<u32>(), 499_500);
/// ```
pub fn split<D: Send, S: Fn(D) -> (D, Option<D>) + Sync>(data: D, splitter: S) -> Split<D, S> {
    Split { data, splitter }
}

/// The iterator of [`split`].
#[derive(Clone)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Split<D, S> {
    data: D,
    splitter: S,
}

impl<D: fmt::Debug, S> fmt::Debug for Split<D, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Split").field("data", &self.data).finish_non_exhaustive()
    }
}

impl<D: Send, S: Fn(D) -> (D, Option<D>) + Sync + Send> ParallelIterator for Split<D, S> {
    type Item = D;

    fn drive<C: Consumer<D>>(self, consumer: &C, run: RunOf<C, D>, place: Place) -> RunOf<C, D> {
        let halvings = halvings_for(PIECES_PER_THREAD);
        drive_split(
            Piece { data: self.data, splitter: &self.splitter, halvings },
            consumer,
            run,
            place,
        )
    }
}

struct Piece<'a, D, S> {
    data: D,
    splitter: &'a S,
    halvings: u32,
}

impl<D: Send, S: Fn(D) -> (D, Option<D>) + Sync> Splittable for Piece<'_, D, S> {
    type Item = D;

    #[inline]
    fn split(self) -> (Self, Option<Self>) {
        let Some(halvings) = self.halvings.checked_sub(1) else { return (self, None) };
        let half = |data| Self { data, splitter: self.splitter, halvings };
        let (front, back) = (self.splitter)(self.data);
        (half(front), back.map(half))
    }

    #[inline]
    fn into_items(self) -> impl Iterator<Item = D> {
        iter::once(self.data)
    }
}
