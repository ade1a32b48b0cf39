//! Elements that are moved out of a buffer which stays with its owner.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use crate::plumbing::{Items, Producer};

/// Owns the elements of a borrowed buffer, and drops those that nobody takes.
pub(crate) struct Owned<'a, T> {
    /// Every element is initialised, and nothing else will read or drop it.
    elements: &'a mut [MaybeUninit<T>],
}

impl<'a, T> Owned<'a, T> {
    /// Takes the elements of `vec` from `start` on, and leaves it the others.
    pub(crate) fn tail_of(vec: &'a mut Vec<T>, start: usize) -> Self {
        let count = vec[start..].len();
        // SAFETY: the indexing has shown that this only shortens the vector.
        unsafe { vec.set_len(start) };
        Self { elements: &mut vec.spare_capacity_mut()[..count] }
    }
}

impl<T: Send> Producer for Owned<'_, T> {
    type Item = T;

    #[inline]
    fn remaining(&self) -> usize {
        self.elements.len()
    }

    #[inline]
    fn split_front(&mut self, count: usize) -> Self {
        Self { elements: self.elements.split_off_mut(..count).expect("no more than is left") }
    }

    #[inline]
    fn into_items(self) -> impl Items<Item = T> {
        Moving(self)
    }
}

impl<T> Drop for Owned<'_, T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: `elements` are initialised and ours, and `MaybeUninit<T>` has the layout of `T`.
        unsafe { (std::ptr::from_mut(self.elements) as *mut [T]).drop_in_place() };
    }
}

struct Moving<'a, T>(Owned<'a, T>);

impl<T> Iterator for Moving<'_, T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        let element = self.0.elements.split_off_first_mut()?;
        // SAFETY: it is initialised, and has just left `elements` for good.
        Some(unsafe { element.assume_init_read() })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.elements.len(), Some(self.0.elements.len()))
    }
}

impl<T> DoubleEndedIterator for Moving<'_, T> {
    #[inline]
    fn next_back(&mut self) -> Option<T> {
        let element = self.0.elements.split_off_last_mut()?;
        // SAFETY: it is initialised, and has just left `elements` for good.
        Some(unsafe { element.assume_init_read() })
    }
}

impl<T> ExactSizeIterator for Moving<'_, T> {}
