//! One of two iterators with the same items.

use either::{Either, for_both};

use crate::plumbing::{Consumer, Feed, Grain, Items, Place, RunOf};
use crate::{IndexedParallelIterator, IntoParallelIterator, ParallelExtend, ParallelIterator};

impl<L: ParallelIterator, R: ParallelIterator<Item = L::Item>> ParallelIterator for Either<L, R> {
    type Item = L::Item;
    const INDEXED: bool = L::INDEXED && R::INDEXED;

    fn drive<C: Consumer<L::Item>>(
        self,
        consumer: &C,
        run: RunOf<C, L::Item>,
        place: Place,
    ) -> RunOf<C, L::Item> {
        for_both!(self, iter => iter.drive(consumer, run, place))
    }

    fn feed(&mut self) -> impl Feed<Item = L::Item> {
        OneOf(self.as_mut().map_either(L::feed, R::feed))
    }

    fn span(&self) -> Option<usize> {
        for_both!(self, iter => iter.span())
    }

    fn append_to(self, target: &mut Vec<L::Item>) {
        for_both!(self, iter => iter.append_to(target));
    }
}

impl<L, R> IndexedParallelIterator for Either<L, R>
where
    L: IndexedParallelIterator,
    R: IndexedParallelIterator<Item = L::Item>,
{
    fn len(&self) -> usize {
        for_both!(self, iter => iter.len())
    }
}

impl<T: Send, L: ParallelExtend<T>, R: ParallelExtend<T>> ParallelExtend<T> for Either<L, R> {
    fn par_extend<I: IntoParallelIterator<Item = T>>(&mut self, items: I) {
        for_both!(self, collection => collection.par_extend(items));
    }
}

struct OneOf<L, R>(Either<L, R>);

impl<L: Feed, R: Feed<Item = L::Item>> Feed for OneOf<L, R> {
    type Item = L::Item;
    type State = (L::State, R::State);
    const GRAINED: bool = L::GRAINED || R::GRAINED;
    const PURE: bool = L::PURE && R::PURE;

    #[inline]
    fn size(&self) -> usize {
        for_both!(&self.0, feed => feed.size())
    }

    #[inline]
    fn cut_front(&mut self, count: usize) -> Self {
        Self(
            self.0
                .as_mut()
                .map_either(|left| left.cut_front(count), |right| right.cut_front(count)),
        )
    }

    #[inline]
    fn items(self, (left, right): &mut Self::State) -> impl Items<Item = L::Item> {
        self.0.map_either(|feed| feed.items(left), |feed| feed.items(right))
    }

    fn grain(&self) -> Grain {
        for_both!(&self.0, feed => feed.grain())
    }
}
