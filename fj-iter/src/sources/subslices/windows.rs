//! Overlapping windows.

use crate::plumbing::{Items, Producer};

/// The iterator of [`fj_par_windows`](crate::FjParSlice::fj_par_windows).
#[derive(Debug)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Windows<'a, T> {
    slice: &'a [T],
    /// The elements that a window shares with the next: all but one.
    overlap: usize,
}

impl<'a, T> Windows<'a, T> {
    #[track_caller]
    pub(super) fn new(slice: &'a [T], size: usize) -> Self {
        Self { slice, overlap: size.checked_sub(1).expect("`window_size` must not be zero") }
    }
}

impl<T> Clone for Windows<'_, T> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<'a, T: Sync> Producer for Windows<'a, T> {
    type Item = &'a [T];
    const COPY: Option<fn(&Self) -> Self> = Some(Self::clone);

    #[inline]
    fn remaining(&self) -> usize {
        self.slice.len().saturating_sub(self.overlap)
    }

    #[inline]
    fn split_front(&mut self, count: usize) -> Self {
        let slice = self.slice.get(..count + self.overlap).unwrap_or_default();
        self.slice = &self.slice[count..];
        Self { slice, ..*self }
    }

    #[inline]
    fn into_items(self) -> impl Items<Item = &'a [T]> {
        self.slice.windows(self.overlap + 1)
    }
}

/// The iterator of [`fj_par_array_windows`](crate::FjParSlice::fj_par_array_windows).
#[derive(Debug)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct ArrayWindows<'a, T, const N: usize>(pub(super) Windows<'a, T>);

impl<T, const N: usize> Clone for ArrayWindows<'_, T, N> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<'a, T: Sync, const N: usize> Producer for ArrayWindows<'a, T, N> {
    type Item = &'a [T; N];
    const COPY: Option<fn(&Self) -> Self> = Some(Self::clone);

    #[inline]
    fn remaining(&self) -> usize {
        self.0.remaining()
    }

    #[inline]
    fn split_front(&mut self, count: usize) -> Self {
        Self(self.0.split_front(count))
    }

    #[inline]
    fn into_items(self) -> impl Items<Item = &'a [T; N]> {
        self.0.slice.windows(N).map(|window| window.try_into().expect("a window of `N`"))
    }
}
