use std::{fmt, iter};

use super::chain::total_len;
use super::interleave::Alternating;
use super::seed::{Seed, Template};
use crate::plumbing::{Consumer, Feed, Items, Pace, Place, Run, RunOf, drive_feed};
use crate::{IndexedParallelIterator, ParallelIterator};

/// The iterator of [`intersperse`](ParallelIterator::intersperse).
#[derive(Clone)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Intersperse<I: ParallelIterator<Item: Clone>> {
    pub(crate) base: I,
    pub(crate) separator: Template<I::Item>,
}

impl<I: ParallelIterator<Item: Clone> + fmt::Debug> fmt::Debug for Intersperse<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Intersperse").field("base", &self.base).finish_non_exhaustive()
    }
}

impl<I: ParallelIterator<Item: Clone>> ParallelIterator for Intersperse<I> {
    type Item = I::Item;
    const INDEXED: bool = I::INDEXED;

    fn drive<C: Consumer<I::Item>>(
        mut self,
        consumer: &C,
        run: RunOf<C, I::Item>,
        place: Place,
    ) -> RunOf<C, I::Item> {
        if const { I::INDEXED } {
            return drive_feed(self.feed(), consumer, run, place);
        }
        let separating = Separating { separator: &self.separator, next: consumer };
        let run = Run {
            done: run.done.map(|o| Box::new((*o, false))),
            open: run.open.map(|s| (s, None)),
        };
        match self.base.drive(&separating, run, place) {
            Run { done: None, open } => Run { done: None, open: open.map(|(state, _)| state) },
            run => Run::new().then(consumer, run.close(&separating).map(|(output, _)| output)),
        }
    }

    fn feed(&mut self) -> impl Feed<Item = I::Item> {
        let items = self.base.feed();
        let len = items.size().saturating_sub(1);
        Alternating::new(items, Separators { separator: &self.separator, len })
    }

    fn span(&self) -> Option<usize> {
        let len = self.base.opt_len()?;
        len.checked_add(len.saturating_sub(1))
    }
}

impl<I: IndexedParallelIterator<Item: Clone>> IndexedParallelIterator for Intersperse<I> {
    fn len(&self) -> usize {
        total_len(self.base.len(), self.base.len().saturating_sub(1))
    }
}

struct Separators<'a, T> {
    separator: &'a Template<T>,
    len: usize,
}

impl<T: Clone + Send> Feed for Separators<'_, T> {
    type Item = T;
    type State = Option<T>;

    fn size(&self) -> usize {
        self.len
    }

    #[inline]
    fn cut_front(&mut self, count: usize) -> Self {
        self.len -= count;
        Self { separator: self.separator, len: count }
    }

    #[inline]
    fn items(self, cache: &mut Option<T>) -> impl Items<Item = T> {
        (0..self.len).map(move |_| self.separator.make_again(cache))
    }
}

/// Separates the items of a source without a length. No thread knows whether any item comes before
/// its own, so the separator between two runs is added when their outputs meet.
struct Separating<'a, T, C> {
    separator: &'a Template<T>,
    next: &'a C,
}

impl<T: Clone + Send, C: Consumer<T>> Consumer<T> for Separating<'_, T, C> {
    /// With this thread's separator, once it has seen an item.
    type State = (C::State, Option<T>);
    /// With whether it stands for any item.
    type Output = (C::Output, bool);
    const PACE: Pace = Pace { ordered: false, vectorize: false, ..C::PACE };

    fn start(&self, place: Place) -> Self::State {
        (self.next.start(place), None)
    }

    fn feed(&self, (state, mut own): Self::State, items: impl Iterator<Item = T>) -> Self::State {
        let separated = items.flat_map(|item| {
            let before = own.clone();
            own.get_or_insert_with(|| self.separator.make());
            before.into_iter().chain([item])
        });
        (self.next.feed(state, separated), own)
    }

    fn finish(&self, (state, own): Self::State) -> Self::Output {
        (self.next.finish(state), own.is_some())
    }

    fn combine(&self, mut left: Self::Output, right: Self::Output) -> Self::Output {
        if left.1 && right.1 {
            let between = self.next.start(Place::LAST);
            let between = self.next.feed(between, iter::once(self.separator.make()));
            left.0 = self.next.combine(left.0, self.next.finish(between));
        }
        (self.next.combine(left.0, right.0), left.1 || right.1)
    }

    fn resume(&self, (state, _): &mut Self::State, place: Place) {
        self.next.resume(state, place);
    }

    fn is_done(&self, (state, _): &Self::State) -> bool {
        self.next.is_done(state)
    }

    fn is_final(&self, (output, _): &Self::Output) -> bool {
        self.next.is_final(output)
    }
}
