//! What a loop's frame can hold.

use std::ops::Range;

/// A sequence of work that can be cut anywhere. Both methods should be cheap.
#[allow(clippy::len_without_is_empty)]
pub trait Divisible: Send + Sized {
    /// How many items are left. It is read once, and the scheduler counts from there.
    fn len(&self) -> usize;

    /// Removes and returns the first `count` items, where `count <= len`.
    fn split_front(&mut self, count: usize) -> Self;
}

impl Divisible for Range<usize> {
    #[inline]
    fn len(&self) -> usize {
        ExactSizeIterator::len(self)
    }

    #[inline]
    fn split_front(&mut self, count: usize) -> Self {
        self.start += count;
        self.start - count..self.start
    }
}

impl<T: Sync> Divisible for &[T] {
    fn len(&self) -> usize {
        <[T]>::len(self)
    }

    #[inline]
    fn split_front(&mut self, count: usize) -> Self {
        self.split_off(..count).expect("the scheduler counts the items")
    }
}

impl<T: Send> Divisible for &mut [T] {
    fn len(&self) -> usize {
        <[T]>::len(self)
    }

    #[inline]
    fn split_front(&mut self, count: usize) -> Self {
        self.split_off_mut(..count).expect("the scheduler counts the items")
    }
}
