//! At most one item: `Option`, `Result`, [`once`] and [`empty`].

use std::fmt;
use std::marker::PhantomData;

use super::into::into_parallel;
use crate::plumbing::{Feed, IndexedSource, Items, Producer};

/// A parallel iterator over the value of a `Some` or an `Ok`.
#[derive(Clone, Debug)]
pub struct IntoIter<T>(Option<T>);

/// A parallel iterator that borrows the value of a `Some` or an `Ok`.
pub type Iter<'a, T> = IntoIter<&'a T>;

/// A parallel iterator that mutably borrows the value of a `Some` or an `Ok`.
pub type IterMut<'a, T> = IntoIter<&'a mut T>;

/// The iterator of [`once`].
pub type Once<T> = IntoIter<T>;

into_parallel! {
    [T: Send] Option<T> => IntoIter<T>, |option| IntoIter(option);
    ['a, T: Sync] &'a Option<T> => Iter<'a, T>, |option| IntoIter(option.as_ref());
    ['a, T: Send] &'a mut Option<T> => IterMut<'a, T>, |option| IntoIter(option.as_mut());
    [T: Send, E] Result<T, E> => IntoIter<T>, |result| IntoIter(result.ok());
    ['a, T: Sync, E] &'a Result<T, E> => Iter<'a, T>, |result| IntoIter(result.as_ref().ok());
    ['a, T: Send, E] &'a mut Result<T, E> => IterMut<'a, T>, |result| IntoIter(result.as_mut().ok());
}

impl<T: Send> Producer for IntoIter<T> {
    type Item = T;

    #[inline]
    fn remaining(&self) -> usize {
        self.0.iter().len()
    }

    #[inline]
    fn split_front(&mut self, count: usize) -> Self {
        Self(self.0.take_if(|_| count > 0))
    }

    #[inline]
    fn into_items(self) -> impl Items<Item = T> {
        self.0.into_iter()
    }
}

/// A parallel iterator over one item.
///
/// ```
/// # use fj_iter::prelude::*;
/// assert_eq!(fj_iter::once(0).chain(5..7).collect::<Vec<_>>(), [0, 5, 6]);
/// ```
pub fn once<T: Send>(item: T) -> Once<T> {
    IntoIter(Some(item))
}

/// A parallel iterator over nothing.
///
/// ```
/// # use fj_iter::prelude::*;
/// assert_eq!(fj_iter::empty::<u8>().count(), 0);
/// ```
pub fn empty<T: Send>() -> Empty<T> {
    Empty(PhantomData)
}

/// The iterator of [`empty`].
pub struct Empty<T>(PhantomData<T>);

impl<T> Clone for Empty<T> {
    fn clone(&self) -> Self {
        Self(PhantomData)
    }
}

impl<T> fmt::Debug for Empty<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Empty")
    }
}

impl<T: Send> IndexedSource for Empty<T> {
    type Item = T;

    fn length(&self) -> usize {
        0
    }

    fn lend(&mut self) -> impl Feed<Item = T> {
        IntoIter(None)
    }
}
