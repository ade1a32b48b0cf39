//! From collections to parallel iterators.

use crate::ParallelIterator;

/// A value that can become a parallel iterator.
///
/// Implement it for `Mine`, `&Mine` and `&mut Mine` to get `into_fj_par_iter`, `fj_par_iter` and
/// `fj_par_iter_mut`.
///
/// ```
/// use fj_iter::prelude::*;
///
/// struct Scores(Vec<u32>);
///
/// impl<'a> fj_iter::IntoParallelIterator for &'a Scores {
///     type Item = &'a u32;
///     type Iter = fj_iter::sources::slice::Iter<'a, u32>;
///     fn into_par_iter(self) -> Self::Iter {
///         self.0.fj_par_iter()
///     }
/// }
/// assert_eq!(Scores(vec![1, 2]).fj_par_iter().sum::<u32>(), 3);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be iterated in parallel",
    note = "shared items must be `Sync`, and owned or mutably borrowed items must be `Send`",
    note = "a serial iterator becomes a parallel one with `.fj_par_bridge()`"
)]
pub trait IntoParallelIterator {
    /// What the iterator yields.
    type Item: Send;
    /// The iterator.
    type Iter: ParallelIterator<Item = Self::Item>;

    /// Makes the iterator. Callers spell this [`into_fj_par_iter`](IntoFjParIter).
    fn into_par_iter(self) -> Self::Iter;
}

#[diagnostic::do_not_recommend]
impl<I: ParallelIterator> IntoParallelIterator for I {
    type Item = I::Item;
    type Iter = I;

    fn into_par_iter(self) -> I {
        self
    }
}

/// Gives `into_fj_par_iter` to every [`IntoParallelIterator`].
pub trait IntoFjParIter: IntoParallelIterator + Sized {
    /// The parallel `into_iter`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!((1..=4).into_fj_par_iter().sum::<i32>(), 10);
    /// ```
    fn into_fj_par_iter(self) -> Self::Iter {
        self.into_par_iter()
    }
}

impl<I: IntoParallelIterator> IntoFjParIter for I {}

/// Gives `fj_par_iter` to every `T` for which `&T` is an [`IntoParallelIterator`].
pub trait FjParIter<'a> {
    /// What the iterator yields, usually a shared reference.
    type Item: Send + 'a;
    /// The iterator.
    type Iter: ParallelIterator<Item = Self::Item>;

    /// The parallel `iter`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!(vec![1, 2, 3].fj_par_iter().sum::<i32>(), 6);
    /// ```
    fn fj_par_iter(&'a self) -> Self::Iter;
}

impl<'a, T: ?Sized + 'a> FjParIter<'a> for T
where
    &'a T: IntoParallelIterator,
{
    type Item = <&'a T as IntoParallelIterator>::Item;
    type Iter = <&'a T as IntoParallelIterator>::Iter;

    fn fj_par_iter(&'a self) -> Self::Iter {
        self.into_par_iter()
    }
}

/// Gives `fj_par_iter_mut` to every `T` for which `&mut T` is an [`IntoParallelIterator`].
pub trait FjParIterMut<'a> {
    /// What the iterator yields, usually a mutable reference.
    type Item: Send + 'a;
    /// The iterator.
    type Iter: ParallelIterator<Item = Self::Item>;

    /// The parallel `iter_mut`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let mut counts = vec![1, 2];
    /// counts.fj_par_iter_mut().for_each(|count| *count += 1);
    /// assert_eq!(counts, [2, 3]);
    /// ```
    fn fj_par_iter_mut(&'a mut self) -> Self::Iter;
}

impl<'a, T: ?Sized + 'a> FjParIterMut<'a> for T
where
    &'a mut T: IntoParallelIterator,
{
    type Item = <&'a mut T as IntoParallelIterator>::Item;
    type Iter = <&'a mut T as IntoParallelIterator>::Iter;

    fn fj_par_iter_mut(&'a mut self) -> Self::Iter {
        self.into_par_iter()
    }
}
