//! The elements of arrays.

use super::into::into_parallel;
use super::slice::{Iter, IterMut};
use crate::IntoParallelIterator;
use crate::plumbing::{Feed, IndexedSource, Items, Producer};

/// A parallel iterator that moves the elements out of an array.
#[derive(Clone, Debug)]
pub struct IntoIter<T, const N: usize>([Option<T>; N]);

into_parallel! {
    [T: Send, const N: usize] [T; N] => IntoIter<T, N>, |array| IntoIter(array.map(Some));
    ['a, T: Sync, const N: usize] &'a [T; N] => Iter<'a, T>, |array| array[..].into_par_iter();
    ['a, T: Send, const N: usize] &'a mut [T; N] => IterMut<'a, T>,
        |array| array.as_mut_slice().into_par_iter();
}

impl<T: Send, const N: usize> IndexedSource for IntoIter<T, N> {
    type Item = T;

    fn length(&self) -> usize {
        N
    }

    fn lend(&mut self) -> impl Feed<Item = T> {
        Taken(self.0.as_mut_slice().into_par_iter())
    }
}

/// Empties full slots. What nobody takes is dropped with the array.
struct Taken<'a, T>(IterMut<'a, Option<T>>);

impl<T: Send> Producer for Taken<'_, T> {
    type Item = T;

    #[inline]
    fn remaining(&self) -> usize {
        self.0.remaining()
    }

    #[inline]
    fn split_front(&mut self, count: usize) -> Self {
        Self(self.0.split_front(count))
    }

    #[inline]
    fn into_items(self) -> impl Items<Item = T> {
        self.0.into_items().map(|slot| slot.take().expect("the array is lent once"))
    }
}
