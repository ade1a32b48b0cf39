use crate::IndexedParallelIterator;
use crate::plumbing::{Feed, Grain, IndexedSource, Items};

/// The iterator of [`rev`](IndexedParallelIterator::rev).
#[derive(Clone, Debug)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Rev<I>(pub(crate) I);

impl<I: IndexedParallelIterator> IndexedSource for Rev<I> {
    type Item = I::Item;

    fn length(&self) -> usize {
        self.0.len()
    }

    fn lend(&mut self) -> impl Feed<Item = I::Item> {
        Backwards(self.0.feed())
    }
}

pub(crate) struct Backwards<F>(pub(crate) F);

impl<F: Feed> Feed for Backwards<F> {
    type Item = F::Item;
    type State = F::State;
    const GRAINED: bool = F::GRAINED;
    const PURE: bool = F::PURE;
    const IS_VIEW: bool = F::IS_VIEW;

    #[inline]
    fn size(&self) -> usize {
        self.0.size()
    }

    #[inline]
    fn cut_front(&mut self, count: usize) -> Self {
        Self(self.0.cut_back(count))
    }

    #[inline]
    fn items(self, state: &mut F::State) -> impl Items<Item = F::Item> {
        self.0.items(state).rev()
    }

    #[inline(always)]
    fn view(&self) -> Self {
        Self(self.0.view())
    }

    fn grain(&self) -> Grain {
        self.0.grain()
    }
}
