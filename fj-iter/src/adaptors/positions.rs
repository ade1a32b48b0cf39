use super::Enumerate;
use super::mapped::Step;
use super::staged::{Sift, Staged};

/// The iterator of [`positions`](crate::IndexedParallelIterator::positions).
pub type Positions<I, P> = Staged<Enumerate<I>, Sift<IndexIf<P>>>;

#[derive(Clone)]
pub struct IndexIf<P>(pub(crate) P);

impl<T, P: Fn(T) -> bool + Send + Sync> Step<(usize, T)> for IndexIf<P> {
    type Out = Option<usize>;
    type Own = ();

    #[inline(always)]
    fn apply(&self, (): &mut (), (index, item): (usize, T)) -> Option<usize> {
        self.0(item).then_some(index)
    }
}
