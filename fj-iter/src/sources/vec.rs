//! The elements of a `Vec`.

use std::alloc::Allocator;

use super::owned::Owned;
use super::slice::{Iter, IterMut};
use crate::IntoParallelIterator;
use crate::collections::vec::concatenate;
use crate::plumbing::{Feed, IndexedSource};

/// A parallel iterator that moves the elements out of a `Vec`.
#[derive(Clone, Debug)]
pub struct IntoIter<T>(Vec<T>);

impl<T: Send> IndexedSource for IntoIter<T> {
    type Item = T;

    fn length(&self) -> usize {
        self.0.len()
    }

    fn lend(&mut self) -> impl Feed<Item = T> {
        Owned::tail_of(&mut self.0, 0)
    }

    fn move_to(self, target: &mut Vec<T>) {
        concatenate(target, &mut [self.0]);
    }
}

impl<T: Send> IntoParallelIterator for Vec<T> {
    type Item = T;
    type Iter = IntoIter<T>;

    fn into_par_iter(self) -> IntoIter<T> {
        IntoIter(self)
    }
}

impl<'a, T: Sync, A: Allocator> IntoParallelIterator for &'a Vec<T, A> {
    type Item = &'a T;
    type Iter = Iter<'a, T>;

    fn into_par_iter(self) -> Iter<'a, T> {
        self.as_slice().into_par_iter()
    }
}

impl<'a, T: Send, A: Allocator> IntoParallelIterator for &'a mut Vec<T, A> {
    type Item = &'a mut T;
    type Iter = IterMut<'a, T>;

    fn into_par_iter(self) -> IterMut<'a, T> {
        self.as_mut_slice().into_par_iter()
    }
}
