//! The elements of slices.

use crate::IntoParallelIterator;
use crate::plumbing::{Items, Producer, with_window};

/// A parallel iterator over shared references to a slice's elements.
#[derive(Debug)]
pub struct Iter<'a, T>(&'a [T]);

impl<T> Clone for Iter<'_, T> {
    fn clone(&self) -> Self {
        Self(self.0)
    }
}

impl<'a, T: Sync> IntoParallelIterator for &'a [T] {
    type Item = &'a T;
    type Iter = Iter<'a, T>;

    fn into_par_iter(self) -> Iter<'a, T> {
        Iter(self)
    }
}

impl<'a, T: Sync> Producer for Iter<'a, T> {
    type Item = &'a T;
    const COPY: Option<fn(&Self) -> Self> = Some(Self::clone);
    // Anything wider is seldom tested in vectors, and its loop is better unrolled.
    const HAS_WINDOWS: bool = size_of::<T>() <= 8 && !std::mem::needs_drop::<T>();

    #[inline]
    fn remaining(&self) -> usize {
        self.0.len()
    }

    #[inline]
    fn split_front(&mut self, count: usize) -> Self {
        let front;
        (front, self.0) = self.0.split_at(count);
        Self(front)
    }

    #[inline]
    fn into_items(self) -> impl Items<Item = &'a T> {
        self.0.iter()
    }

    #[inline(always)]
    fn in_window<R>(self, work: impl FnOnce(Self) -> R) -> R {
        with_window(
            self.0.as_array().expect("a whole window"),
            #[inline(always)]
            |window| work(Self(window)),
        )
    }
}

/// A parallel iterator over mutable references to a slice's elements.
#[derive(Debug)]
pub struct IterMut<'a, T>(&'a mut [T]);

impl<'a, T: Send> IntoParallelIterator for &'a mut [T] {
    type Item = &'a mut T;
    type Iter = IterMut<'a, T>;

    fn into_par_iter(self) -> IterMut<'a, T> {
        IterMut(self)
    }
}

impl<'a, T: Send> Producer for IterMut<'a, T> {
    type Item = &'a mut T;

    #[inline]
    fn remaining(&self) -> usize {
        self.0.len()
    }

    #[inline]
    fn split_front(&mut self, count: usize) -> Self {
        Self(self.0.split_off_mut(..count).expect("no more than is left"))
    }

    #[inline]
    fn into_items(self) -> impl Items<Item = &'a mut T> {
        self.0.iter_mut()
    }
}
