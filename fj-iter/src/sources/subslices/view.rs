//! Shared and mutable slices as one thing.

use std::mem;
use std::ops::Deref;

/// `&[T]` or `&mut [T]`.
pub trait View: Deref<Target = [Self::Element]> + Default + Send {
    /// The `T`.
    type Element;
    /// Copies a shared slice.
    const COPY: Option<fn(&Self) -> Self> = None;

    /// The elements before `middle`, and the others.
    fn cut(self, middle: usize) -> (Self, Self);

    /// Removes and returns `count` elements from one end.
    #[inline]
    fn take_end(&mut self, count: usize, from_back: bool) -> Self {
        let middle = if from_back { self.len() - count } else { count };
        let (front, back) = mem::take(self).cut(middle);
        let taken;
        (taken, *self) = if from_back { (back, front) } else { (front, back) };
        taken
    }
}

impl<T: Sync> View for &[T] {
    type Element = T;
    const COPY: Option<fn(&Self) -> Self> = Some(Self::clone);

    #[inline]
    fn cut(self, middle: usize) -> (Self, Self) {
        self.split_at(middle)
    }
}

impl<T: Send> View for &mut [T] {
    type Element = T;

    #[inline]
    fn cut(self, middle: usize) -> (Self, Self) {
        self.split_at_mut(middle)
    }
}
