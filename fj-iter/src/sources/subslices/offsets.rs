//! Uneven chunks between given offsets.

use super::view::View;
use crate::plumbing::{Items, Producer};

/// The iterator of [`fj_par_splits_mut`](crate::FjParSliceMut::fj_par_splits_mut).
#[derive(Debug)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct SplitsMut<'a, 'o, T> {
    /// The elements from the first offset to the last.
    slice: &'a mut [T],
    /// In order, and never empty.
    offsets: &'o [usize],
}

impl<'a, 'o, T> SplitsMut<'a, 'o, T> {
    #[track_caller]
    pub(super) fn new(slice: &'a mut [T], offsets: &'o [usize]) -> Self {
        let offsets = if offsets.is_empty() { &[0] } else { offsets };
        if let Some(index) = offsets.windows(2).position(|pair| pair[0] > pair[1]) {
            let (earlier, later) = (offsets[index], offsets[index + 1]);
            panic!("`offsets` must not decrease, but {earlier} at index {index} precedes {later}");
        }
        let (first, last, len) = (offsets[0], offsets[offsets.len() - 1], slice.len());
        assert!(last <= len, "`offsets` reach {last}, but the slice has {len} elements");
        Self { slice: &mut slice[first..last], offsets }
    }
}

impl<'a, T: Send> Producer for SplitsMut<'a, '_, T> {
    type Item = &'a mut [T];

    #[inline]
    fn remaining(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    fn split_front(&mut self, count: usize) -> Self {
        let offsets = &self.offsets[..=count];
        self.offsets = &self.offsets[count..];
        Self { slice: self.slice.take_end(offsets[count] - offsets[0], false), offsets }
    }

    #[inline]
    fn into_items(self) -> impl Items<Item = &'a mut [T]> {
        Serial { slice: self.slice, bounds: self.offsets.windows(2) }
    }
}

struct Serial<'a, 'o, T> {
    slice: &'a mut [T],
    bounds: std::slice::Windows<'o, usize>,
}

impl<'a, T: Send> Iterator for Serial<'a, '_, T> {
    type Item = &'a mut [T];

    #[inline]
    fn next(&mut self) -> Option<&'a mut [T]> {
        self.bounds.next().map(|pair| self.slice.take_end(pair[1] - pair[0], false))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.bounds.size_hint()
    }
}

impl<T: Send> DoubleEndedIterator for Serial<'_, '_, T> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.bounds.next_back().map(|pair| self.slice.take_end(pair[1] - pair[0], true))
    }
}

impl<T: Send> ExactSizeIterator for Serial<'_, '_, T> {}
