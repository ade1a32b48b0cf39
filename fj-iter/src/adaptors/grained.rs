use crate::IndexedParallelIterator;
use crate::plumbing::{Feed, Grain, IndexedSource, Items};

/// The iterator of [`with_min_len`](IndexedParallelIterator::with_min_len).
pub type MinLen<I> = Grained<I>;

/// The iterator of [`with_max_len`](IndexedParallelIterator::with_max_len).
pub type MaxLen<I> = Grained<I>;

/// An iterator with bounds on the length of the pieces into which it is cut.
#[derive(Clone, Debug)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Grained<I> {
    pub(crate) base: I,
    pub(crate) grain: Grain,
}

impl<I: IndexedParallelIterator> IndexedSource for Grained<I> {
    type Item = I::Item;

    fn length(&self) -> usize {
        self.base.len()
    }

    fn lend(&mut self) -> impl Feed<Item = I::Item> {
        GrainedFeed { base: self.base.feed(), grain: &self.grain }
    }
}

struct GrainedFeed<'a, F> {
    base: F,
    grain: &'a Grain,
}

impl<F: Feed> Feed for GrainedFeed<'_, F> {
    type Item = F::Item;
    type State = F::State;
    const GRAINED: bool = true;
    const PURE: bool = F::PURE;

    #[inline]
    fn size(&self) -> usize {
        self.base.size()
    }

    #[inline]
    fn cut_front(&mut self, count: usize) -> Self {
        Self { base: self.base.cut_front(count), grain: self.grain }
    }

    #[inline]
    fn items(self, state: &mut F::State) -> impl Items<Item = F::Item> {
        self.base.items(state)
    }

    fn grain(&self) -> Grain {
        self.grain.and(self.base.grain())
    }
}
