use crate::plumbing::{Consumer, Feed, Place, RunOf, drive_feed};
use crate::{IndexedParallelIterator, ParallelIterator};

/// The iterator of [`by_exponential_blocks`](IndexedParallelIterator::by_exponential_blocks).
pub type ExponentialBlocks<I> = InBlocks<I>;

/// The iterator of [`by_uniform_blocks`](IndexedParallelIterator::by_uniform_blocks).
pub type UniformBlocks<I> = InBlocks<I>;

/// An iterator that runs as a series of parallel loops over adjacent blocks.
#[derive(Clone, Debug)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct InBlocks<I> {
    pub(crate) base: I,
    pub(crate) first_len: usize,
    /// How many times longer each block is than the last.
    pub(crate) growth: usize,
}

impl<I: IndexedParallelIterator> ParallelIterator for InBlocks<I> {
    type Item = I::Item;

    fn drive<C: Consumer<I::Item>>(
        mut self,
        consumer: &C,
        mut run: RunOf<C, I::Item>,
        mut place: Place,
    ) -> RunOf<C, I::Item> {
        let (mut rest, mut len) = (self.base.feed(), self.first_len);
        loop {
            len = len.min(rest.size());
            run = drive_feed(rest.cut_front(len), consumer, run, place);
            if rest.size() == 0 || run.is_done(consumer) {
                return run;
            }
            (place, len) = (place.after(len), len.saturating_mul(self.growth));
        }
    }

    fn span(&self) -> Option<usize> {
        self.base.span()
    }
}
