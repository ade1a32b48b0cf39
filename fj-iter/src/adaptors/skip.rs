use crate::IndexedParallelIterator;
use crate::consumers::for_each::ForEach;
use crate::plumbing::{Feed, IndexedSource, Place, Run, drive_feed};

/// The iterator of [`skip`](IndexedParallelIterator::skip).
#[derive(Clone, Debug)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Skip<I> {
    pub(crate) base: I,
    pub(crate) count: usize,
}

impl<I: IndexedParallelIterator> IndexedSource for Skip<I> {
    type Item = I::Item;

    fn length(&self) -> usize {
        self.base.len().saturating_sub(self.count)
    }

    fn lend(&mut self) -> impl Feed<Item = I::Item> {
        let mut feed = self.base.feed();
        discard(feed.cut_front(self.count.min(feed.size())));
        feed
    }
}

/// As in std, skipped items still pass through the closures before the `skip`.
fn discard<F: Feed>(skipped: F) {
    if const { !F::PURE } {
        drive_feed(skipped, &ForEach(drop), Run::new(), Place::ROOT);
    }
}
