//! Chunks of one size.

use std::mem;

use super::view::View;
use crate::plumbing::{Items, Producer};

/// The iterator of [`fj_par_chunks`](crate::FjParSlice::fj_par_chunks).
pub type Chunks<'a, T> = Even<&'a [T], false, false>;
/// The iterator of [`fj_par_chunks_exact`](crate::FjParSlice::fj_par_chunks_exact).
pub type ChunksExact<'a, T> = Even<&'a [T], false, true>;
/// The iterator of [`fj_par_rchunks`](crate::FjParSlice::fj_par_rchunks).
pub type RChunks<'a, T> = Even<&'a [T], true, false>;
/// The iterator of [`fj_par_rchunks_exact`](crate::FjParSlice::fj_par_rchunks_exact).
pub type RChunksExact<'a, T> = Even<&'a [T], true, true>;
/// The iterator of [`fj_par_chunks_mut`](crate::FjParSliceMut::fj_par_chunks_mut).
pub type ChunksMut<'a, T> = Even<&'a mut [T], false, false>;
/// The iterator of [`fj_par_chunks_exact_mut`](crate::FjParSliceMut::fj_par_chunks_exact_mut).
pub type ChunksExactMut<'a, T> = Even<&'a mut [T], false, true>;
/// The iterator of [`fj_par_rchunks_mut`](crate::FjParSliceMut::fj_par_rchunks_mut).
pub type RChunksMut<'a, T> = Even<&'a mut [T], true, false>;
/// The iterator of [`fj_par_rchunks_exact_mut`](crate::FjParSliceMut::fj_par_rchunks_exact_mut).
pub type RChunksExactMut<'a, T> = Even<&'a mut [T], true, true>;

/// Chunks of the slice `V`, from its back if `REVERSE`. If `EXACT`, a short last chunk is set aside
/// as the remainder.
#[derive(Clone, Debug)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Even<V, const REVERSE: bool, const EXACT: bool> {
    view: V,
    remainder: V,
    size: usize,
    /// Kept so that no claim has to divide.
    count: usize,
}

impl<V: View, const REVERSE: bool, const EXACT: bool> Even<V, REVERSE, EXACT> {
    #[track_caller]
    pub(super) fn new(mut view: V, size: usize) -> Self {
        assert!(size != 0, "`chunk_size` must not be zero");
        let remainder = view.take_end(if EXACT { view.len() % size } else { 0 }, !REVERSE);
        Self { count: view.len().div_ceil(size), view, remainder, size }
    }
}

impl<'a, T, const REVERSE: bool> Even<&'a [T], REVERSE, true> {
    /// The elements that fill no chunk.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!([1, 2, 3].fj_par_chunks_exact(2).remainder(), [3]);
    /// ```
    pub fn remainder(&self) -> &'a [T] {
        self.remainder
    }
}

impl<'a, T, const REVERSE: bool> Even<&'a mut [T], REVERSE, true> {
    /// The elements that fill no chunk.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!([1, 2, 3].fj_par_rchunks_exact_mut(2).remainder(), [1]);
    /// ```
    pub fn remainder(&mut self) -> &mut [T] {
        self.remainder
    }

    /// Removes the elements that fill no chunk, so that they can outlive the loop.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let mut digits = [1, 2, 3];
    /// let mut pairs = digits.fj_par_chunks_exact_mut(2);
    /// let odd_one = pairs.take_remainder();
    /// pairs.for_each(<[_]>::reverse);
    /// odd_one.fill(0);
    /// assert_eq!(digits, [2, 1, 0]);
    /// ```
    pub fn take_remainder(&mut self) -> &'a mut [T] {
        mem::take(&mut self.remainder)
    }

    /// Gives up the chunks for the elements that fill none.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!([1, 2, 3].fj_par_chunks_exact_mut(2).into_remainder(), [3]);
    /// ```
    pub fn into_remainder(self) -> &'a mut [T] {
        self.remainder
    }
}

impl<V: View, const REVERSE: bool, const EXACT: bool> Producer for Even<V, REVERSE, EXACT> {
    type Item = V;
    const COPY: Option<fn(&Self) -> Self> = match V::COPY {
        Some(_) => Some(|it| {
            let view = V::COPY.expect("just matched")(&it.view);
            Self { view, remainder: V::default(), ..*it }
        }),
        None => None,
    };

    #[inline]
    fn remaining(&self) -> usize {
        self.count
    }

    #[inline]
    fn split_front(&mut self, count: usize) -> Self {
        self.count -= count;
        let len = if EXACT || self.count > 0 { count * self.size } else { self.view.len() };
        let view = self.view.take_end(len, REVERSE);
        Self { view, remainder: V::default(), size: self.size, count }
    }

    #[inline]
    fn into_items(self) -> impl Items<Item = V> {
        Serial(self)
    }
}

struct Serial<E>(E);

impl<V: View, const REVERSE: bool, const EXACT: bool> Iterator for Serial<Even<V, REVERSE, EXACT>> {
    type Item = V;

    #[inline]
    fn next(&mut self) -> Option<V> {
        (self.0.count > 0).then(|| self.0.split_front(1).view)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.count, Some(self.0.count))
    }

    /// Keeps the last chunk out of the loop, so that the optimiser sees one length in it.
    #[inline]
    fn fold<B, F: FnMut(B, V) -> B>(self, mut total: B, mut op: F) -> B {
        let Even { mut view, size, .. } = self.0;
        while view.len() >= size {
            total = op(total, view.take_end(size, REVERSE));
        }
        if EXACT || view.is_empty() { total } else { op(total, view) }
    }
}

impl<V: View, const REVERSE: bool, const EXACT: bool> DoubleEndedIterator
    for Serial<Even<V, REVERSE, EXACT>>
{
    #[inline]
    fn next_back(&mut self) -> Option<V> {
        let others = self.0.split_front(self.0.count.checked_sub(1)?);
        Some(mem::replace(&mut self.0, others).view)
    }
}

impl<E> ExactSizeIterator for Serial<E> where Self: Iterator {}
