use super::mapped::{Mapped, Step};

/// The iterator of [`map`](crate::ParallelIterator::map).
pub type Map<I, F> = Mapped<I, Call<F>>;

#[derive(Clone)]
pub struct Call<F>(pub(crate) F);

impl<T, R: Send, F: Fn(T) -> R + Send + Sync> Step<T> for Call<F> {
    type Out = R;
    type Own = ();

    #[inline(always)]
    fn apply(&self, (): &mut (), item: T) -> R {
        self.0(item)
    }
}
