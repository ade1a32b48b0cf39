use crate::IndexedParallelIterator;
use crate::plumbing::{Feed, IndexedSource};

/// The iterator of [`take`](IndexedParallelIterator::take).
#[derive(Clone, Debug)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Take<I> {
    pub(crate) base: I,
    pub(crate) count: usize,
}

impl<I: IndexedParallelIterator> IndexedSource for Take<I> {
    type Item = I::Item;

    fn length(&self) -> usize {
        self.base.len().min(self.count)
    }

    fn lend(&mut self) -> impl Feed<Item = I::Item> {
        let len = self.length();
        self.base.feed().cut_front(len)
    }
}
