use super::zip::Abreast;
use crate::IndexedParallelIterator;
use crate::plumbing::{Feed, IndexedSource};
use crate::sources::range::Steps;

/// The iterator of [`enumerate`](IndexedParallelIterator::enumerate).
#[derive(Clone, Debug)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Enumerate<I>(pub(crate) I);

impl<I: IndexedParallelIterator> IndexedSource for Enumerate<I> {
    type Item = (usize, I::Item);

    fn length(&self) -> usize {
        self.0.len()
    }

    fn lend(&mut self) -> impl Feed<Item = Self::Item> {
        Abreast(Steps { first: 0, len: self.length() }, self.0.feed())
    }
}
