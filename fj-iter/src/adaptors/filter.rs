use super::map::Call;
use super::mapped::Step;
use super::staged::{Sift, Staged};

/// The iterator of [`filter`](crate::ParallelIterator::filter).
pub type Filter<I, P> = Staged<I, Sift<Keep<P>>>;

/// The iterator of [`filter_map`](crate::ParallelIterator::filter_map).
pub type FilterMap<I, F> = Staged<I, Sift<Call<F>>>;

#[derive(Clone)]
pub struct Keep<P>(pub(crate) P);

impl<T, P: Fn(&T) -> bool + Send + Sync> Step<T> for Keep<P> {
    type Out = Option<T>;
    type Own = ();

    #[inline(always)]
    fn apply(&self, (): &mut (), item: T) -> Option<T> {
        self.0(&item).then_some(item)
    }
}
