use super::Take;
use super::chain::total_len;
use crate::IndexedParallelIterator;
use crate::plumbing::{Feed, Grain, IndexedSource, Items};

/// The iterator of [`interleave`](IndexedParallelIterator::interleave).
#[derive(Clone, Debug)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Interleave<I, J>(pub(crate) I, pub(crate) J);

/// The iterator of [`interleave_shortest`](IndexedParallelIterator::interleave_shortest).
pub type InterleaveShortest<I, J> = Interleave<Take<I>, Take<J>>;

impl<I, J> IndexedSource for Interleave<I, J>
where
    I: IndexedParallelIterator,
    J: IndexedParallelIterator<Item = I::Item>,
{
    type Item = I::Item;

    fn length(&self) -> usize {
        total_len(self.0.len(), self.1.len())
    }

    fn lend(&mut self) -> impl Feed<Item = I::Item> {
        Alternating::new(self.0.feed(), self.1.feed())
    }
}

/// Two feeds, or two serial iterators, that take turns until one runs out.
pub(super) struct Alternating<A, B> {
    a: A,
    b: B,
    a_is_next: bool,
}

impl<A, B> Alternating<A, B> {
    pub(super) fn new(a: A, b: B) -> Self {
        Self { a, b, a_is_next: true }
    }
}

impl<A: Feed, B: Feed<Item = A::Item>> Feed for Alternating<A, B> {
    type Item = A::Item;
    type State = (A::State, B::State);
    const GRAINED: bool = A::GRAINED || B::GRAINED;
    const PURE: bool = A::PURE && B::PURE;

    #[inline]
    fn size(&self) -> usize {
        total_len(self.a.size(), self.b.size())
    }

    #[inline]
    fn cut_front(&mut self, count: usize) -> Self {
        let (a_is_next, is_odd) = (self.a_is_next, count % 2 == 1);
        let turns_of_a = count / 2 + usize::from(a_is_next && is_odd);
        let from_a = turns_of_a.max(count.saturating_sub(self.b.size())).min(self.a.size());
        self.a_is_next ^= is_odd;
        Self { a: self.a.cut_front(from_a), b: self.b.cut_front(count - from_a), a_is_next }
    }

    #[inline]
    fn items(self, (a, b): &mut Self::State) -> impl Items<Item = A::Item> {
        Alternating { a: self.a.items(a), b: self.b.items(b), a_is_next: self.a_is_next }
    }

    fn grain(&self) -> Grain {
        self.a.grain().and(self.b.grain())
    }
}

impl<A: Items, B: Items<Item = A::Item>> Iterator for Alternating<A, B> {
    type Item = A::Item;

    #[inline]
    fn next(&mut self) -> Option<A::Item> {
        self.a_is_next ^= true;
        if self.a_is_next {
            self.b.next().or_else(|| self.a.next())
        } else {
            self.a.next().or_else(|| self.b.next())
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.a.len() + self.b.len();
        (len, Some(len))
    }

    #[inline(always)]
    fn fold<T, F: FnMut(T, A::Item) -> T>(mut self, mut total: T, mut op: F) -> T {
        if !self.a_is_next {
            total = self.b.next().into_iter().fold(total, &mut op);
        }
        for _ in 0..self.a.len().min(self.b.len()) {
            total = self.a.next().into_iter().fold(total, &mut op);
            total = self.b.next().into_iter().fold(total, &mut op);
        }
        self.b.fold(self.a.fold(total, &mut op), op)
    }
}

impl<A: Items, B: Items<Item = A::Item>> DoubleEndedIterator for Alternating<A, B> {
    #[inline]
    fn next_back(&mut self) -> Option<A::Item> {
        // The longer side ends the sequence. Of equal sides, the one that does not begin it does.
        let (a_len, b_len) = (self.a.len(), self.b.len());
        let a_is_last = a_len > b_len || (a_len == b_len && !self.a_is_next);
        if a_is_last { self.a.next_back() } else { self.b.next_back() }
    }
}

impl<A: Items, B: Items<Item = A::Item>> ExactSizeIterator for Alternating<A, B> {}
