use super::mapped::{Mapped, Step};

/// The iterator of [`map`](crate::ParallelIterator::map).
pub type Map<I, F> = Mapped<I, Call<F>>;

#[derive(Clone)]
pub struct Call<F>(pub(crate) F);

impl<T, R, F: Fn(T) -> R + Send + Sync> Step<T> for Call<F> {
    type Out = R;
    type Own = ();

    #[inline(always)]
    fn apply(&self, (): &mut (), item: T) -> R {
        self.0(item)
    }
}

/// The iterator of [`panic_fuse`](crate::ParallelIterator::panic_fuse).
pub type PanicFuse<I> = Mapped<I, Unchanged>;

#[derive(Clone)]
pub struct Unchanged;

impl<T> Step<T> for Unchanged {
    type Out = T;
    type Own = ();

    #[inline(always)]
    fn apply(&self, (): &mut (), item: T) -> T {
        item
    }
}
