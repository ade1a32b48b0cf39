use super::mapped::{Mapped, Step};

/// The iterator of [`cloned`](crate::ParallelIterator::cloned).
pub type Cloned<I> = Mapped<I, Cloning>;

/// The iterator of [`copied`](crate::ParallelIterator::copied).
pub type Copied<I> = Mapped<I, Copying>;

#[derive(Clone)]
pub struct Cloning;

impl<T: Clone> Step<&T> for Cloning {
    type Out = T;
    type Own = ();

    #[inline(always)]
    fn apply(&self, (): &mut (), item: &T) -> T {
        item.clone()
    }
}

#[derive(Clone)]
pub struct Copying;

impl<T: Copy> Step<&T> for Copying {
    type Out = T;
    type Own = ();

    #[inline(always)]
    fn apply(&self, (): &mut (), item: &T) -> T {
        *item
    }
}
