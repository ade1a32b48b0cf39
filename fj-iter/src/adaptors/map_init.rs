use super::mapped::{Mapped, Step};
use super::seed::{Seed, Template};

/// The iterator of [`map_init`](crate::ParallelIterator::map_init).
pub type MapInit<I, INIT, F> = Mapped<I, CallWith<INIT, F>>;

/// The iterator of [`map_with`](crate::ParallelIterator::map_with).
pub type MapWith<I, T, F> = MapInit<I, Template<T>, F>;

#[derive(Clone)]
pub struct CallWith<S, F> {
    pub(crate) seed: S,
    pub(crate) f: F,
}

impl<T, R, S: Seed, F: Fn(&mut S::Value, T) -> R + Send + Sync> Step<T> for CallWith<S, F> {
    type Out = R;
    type Own = Option<S::Value>;

    #[inline(always)]
    fn apply(&self, own: &mut Option<S::Value>, item: T) -> R {
        (self.f)(own.get_or_insert_with(|| self.seed.make()), item)
    }
}
