use crate::IndexedParallelIterator;
use crate::plumbing::{Feed, Grain, IndexedSource, Items};

/// The iterator of [`zip`](IndexedParallelIterator::zip).
#[derive(Clone, Debug)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Zip<A, B>(pub(crate) A, pub(crate) B);

/// The iterator of [`zip_eq`](IndexedParallelIterator::zip_eq).
pub type ZipEq<A, B> = Zip<A, B>;

impl<A: IndexedParallelIterator, B: IndexedParallelIterator> IndexedSource for Zip<A, B> {
    type Item = (A::Item, B::Item);

    fn length(&self) -> usize {
        self.0.len().min(self.1.len())
    }

    fn lend(&mut self) -> impl Feed<Item = Self::Item> {
        let len = self.length();
        Abreast(self.0.feed(), self.1.feed()).cut_front(len)
    }
}

/// Two feeds of one length.
pub(super) struct Abreast<A, B>(pub(super) A, pub(super) B);

impl<A: Feed, B: Feed> Feed for Abreast<A, B> {
    type Item = (A::Item, B::Item);
    type State = (A::State, B::State);
    const GRAINED: bool = A::GRAINED || B::GRAINED;
    const PURE: bool = A::PURE && B::PURE;
    const IS_VIEW: bool = A::IS_VIEW && B::IS_VIEW;
    /// Only one side can be an argument, and `enumerate` has its slice on the right.
    const READS_AHEAD: bool =
        A::IS_VIEW && size_of::<A::State>() == 0 && !A::READS_AHEAD && B::READS_AHEAD;

    #[inline]
    fn size(&self) -> usize {
        self.0.size()
    }

    #[inline]
    fn cut_front(&mut self, count: usize) -> Self {
        Self(self.0.cut_front(count), self.1.cut_front(count))
    }

    #[inline]
    fn items(self, (left, right): &mut Self::State) -> impl Items<Item = Self::Item> {
        self.0.items(left).zip(self.1.items(right))
    }

    #[inline(always)]
    fn view(&self) -> Self {
        Self(self.0.view(), self.1.view())
    }

    #[inline(always)]
    fn reading_ahead<R>(self, work: impl FnOnce(Self) -> R) -> R {
        let Self(left, right) = self;
        right.reading_ahead(
            #[inline(always)]
            |right| work(Self(left, right)),
        )
    }

    fn grain(&self) -> Grain {
        self.0.grain().and(self.1.grain())
    }
}
