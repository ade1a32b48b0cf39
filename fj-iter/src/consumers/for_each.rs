//! Loops that run for their effects.

use crate::plumbing::{Consumer, Place};

pub(crate) struct ForEach<F>(pub(crate) F);

impl<T, F: Fn(T) + Sync> Consumer<T> for ForEach<F> {
    type State = ();
    type Output = ();

    fn start(&self, _: Place) {}

    #[inline(always)]
    fn feed(&self, (): (), items: impl Iterator<Item = T>) {
        items.for_each(&self.0);
    }

    fn finish(&self, (): ()) {}

    fn combine(&self, (): (), (): ()) {}
}
