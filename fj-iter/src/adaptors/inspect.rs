use super::mapped::{Mapped, Step};

/// The iterator of [`inspect`](crate::ParallelIterator::inspect).
pub type Inspect<I, F> = Mapped<I, Look<F>>;

/// The iterator of [`update`](crate::ParallelIterator::update).
pub type Update<I, F> = Mapped<I, Touch<F>>;

#[derive(Clone)]
pub struct Look<F>(pub(crate) F);

impl<T, F: Fn(&T) + Send + Sync> Step<T> for Look<F> {
    type Out = T;
    type Own = ();

    #[inline(always)]
    fn apply(&self, (): &mut (), item: T) -> T {
        self.0(&item);
        item
    }
}

#[derive(Clone)]
pub struct Touch<F>(pub(crate) F);

impl<T, F: Fn(&mut T) + Send + Sync> Step<T> for Touch<F> {
    type Out = T;
    type Own = ();

    #[inline(always)]
    fn apply(&self, (): &mut (), mut item: T) -> T {
        self.0(&mut item);
        item
    }
}
