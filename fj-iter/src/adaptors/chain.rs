use std::sync::atomic::AtomicBool;

use crate::driver::fork;
use crate::plumbing::{Consumer, Feed, Fuse, Grain, Items, Place, RunOf};
use crate::{IndexedParallelIterator, ParallelIterator};

/// The iterator of [`chain`](ParallelIterator::chain).
#[derive(Clone, Debug)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Chain<A, B>(pub(crate) A, pub(crate) B);

impl<A: ParallelIterator, B: ParallelIterator<Item = A::Item>> ParallelIterator for Chain<A, B> {
    type Item = A::Item;
    const INDEXED: bool = A::INDEXED && B::INDEXED;

    fn drive<C: Consumer<A::Item>>(
        self,
        consumer: &C,
        run: RunOf<C, A::Item>,
        place: Place,
    ) -> RunOf<C, A::Item> {
        let Self(first, second) = self;
        if const { C::PACE.ordered } {
            return second.drive(consumer, first.drive(consumer, run, place), place);
        }
        let fuse = &Fuse { next: consumer, blown: &AtomicBool::new(false) };
        let offset = first.span().unwrap_or(0);
        fork(
            fuse,
            run,
            place,
            |run, place| first.drive(fuse, run, place),
            |run, place| second.drive(fuse, run, place.after(offset)),
        )
    }

    fn feed(&mut self) -> impl Feed<Item = A::Item> {
        Joined(self.0.feed(), self.1.feed())
    }

    fn span(&self) -> Option<usize> {
        self.0.span()?.checked_add(self.1.span()?)
    }
}

impl<A, B> IndexedParallelIterator for Chain<A, B>
where
    A: IndexedParallelIterator,
    B: IndexedParallelIterator<Item = A::Item>,
{
    fn len(&self) -> usize {
        total_len(self.0.len(), self.1.len())
    }
}

/// The length of two iterators together.
#[inline]
pub(super) fn total_len(first: usize, second: usize) -> usize {
    first.checked_add(second).expect("the iterators have more than `usize::MAX` items together")
}

/// Two feeds, or two serial iterators, end to end. Unlike std's `Chain`, it knows its length.
struct Joined<A, B>(A, B);

impl<A: Feed, B: Feed<Item = A::Item>> Feed for Joined<A, B> {
    type Item = A::Item;
    type State = (A::State, B::State);
    const GRAINED: bool = A::GRAINED || B::GRAINED;
    const PURE: bool = A::PURE && B::PURE;

    #[inline]
    fn size(&self) -> usize {
        total_len(self.0.size(), self.1.size())
    }

    #[inline]
    fn cut_front(&mut self, count: usize) -> Self {
        let from_first = count.min(self.0.size());
        Self(self.0.cut_front(from_first), self.1.cut_front(count - from_first))
    }

    #[inline]
    fn items(self, (first, second): &mut Self::State) -> impl Items<Item = A::Item> {
        Joined(self.0.items(first), self.1.items(second))
    }

    fn grain(&self) -> Grain {
        self.0.grain().and(self.1.grain())
    }
}

impl<A: Items, B: Items<Item = A::Item>> Iterator for Joined<A, B> {
    type Item = A::Item;

    #[inline]
    fn next(&mut self) -> Option<A::Item> {
        self.0.next().or_else(|| self.1.next())
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.0.len() + self.1.len();
        (len, Some(len))
    }

    #[inline]
    fn fold<T, F: FnMut(T, A::Item) -> T>(self, total: T, op: F) -> T {
        self.0.chain(self.1).fold(total, op)
    }
}

impl<A: Items, B: Items<Item = A::Item>> DoubleEndedIterator for Joined<A, B> {
    #[inline]
    fn next_back(&mut self) -> Option<A::Item> {
        self.1.next_back().or_else(|| self.0.next_back())
    }
}

impl<A: Items, B: Items<Item = A::Item>> ExactSizeIterator for Joined<A, B> {}
