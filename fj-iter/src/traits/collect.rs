//! From parallel iterators to collections.

use crate::IntoParallelIterator;

/// A collection that [`collect`](crate::ParallelIterator::collect) can build.
///
/// ```
/// use fj_iter::prelude::*;
/// use fj_iter::{FromParallelIterator, IntoParallelIterator};
///
/// struct Total(u32);
///
/// impl FromParallelIterator<u32> for Total {
///     fn from_par_iter<I: IntoParallelIterator<Item = u32>>(items: I) -> Self {
///         Total(items.into_fj_par_iter().sum())
///     }
/// }
/// assert_eq!((1..4).into_fj_par_iter().collect::<Total>().0, 6);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be built from a parallel iterator over `{T}`",
    note = "`.copied()` or `.cloned()` turns references into values"
)]
pub trait FromParallelIterator<T: Send> {
    /// Builds the collection.
    fn from_par_iter<I: IntoParallelIterator<Item = T>>(items: I) -> Self;
}

/// A collection that a parallel iterator can add to.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be extended by a parallel iterator over `{T}`"
)]
pub trait ParallelExtend<T: Send> {
    /// Adds the items. Callers spell this [`fj_par_extend`](FjParExtend).
    fn par_extend<I: IntoParallelIterator<Item = T>>(&mut self, items: I);
}

/// Gives `fj_par_extend` to every [`ParallelExtend`].
pub trait FjParExtend<T: Send>: ParallelExtend<T> {
    /// The parallel `extend`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let mut digits = vec![0];
    /// digits.fj_par_extend(1..4);
    /// assert_eq!(digits, [0, 1, 2, 3]);
    /// ```
    fn fj_par_extend<I: IntoParallelIterator<Item = T>>(&mut self, items: I) {
        self.par_extend(items);
    }
}

impl<T: Send, C: ParallelExtend<T> + ?Sized> FjParExtend<T> for C {}
