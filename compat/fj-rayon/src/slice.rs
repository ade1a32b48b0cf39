//! The iterators and sorts of slices.

use fj_iter::{FjParSlice, FjParSliceMut};
use std::cmp::Ordering;

pub use fj_iter::sources::slice::{Iter, IterMut};
pub use fj_iter::sources::subslices::{
    ArrayWindows, ChunkBy, ChunkByMut, Chunks, ChunksExact, ChunksExactMut, ChunksMut, RChunks,
    RChunksExact, RChunksExactMut, RChunksMut, Split, SplitInclusive, SplitInclusiveMut, SplitMut,
    Windows,
};

/// The parallel methods of shared slices.
pub trait ParallelSlice<T: Sync> {
    /// The slice that the other methods work on.
    fn as_parallel_slice(&self) -> &[T];

    /// See [`FjParSlice::fj_par_chunks`].
    #[track_caller]
    fn par_chunks(&self, chunk_size: usize) -> Chunks<'_, T> {
        self.as_parallel_slice().fj_par_chunks(chunk_size)
    }

    /// See [`FjParSlice::fj_par_chunks_exact`].
    #[track_caller]
    fn par_chunks_exact(&self, chunk_size: usize) -> ChunksExact<'_, T> {
        self.as_parallel_slice().fj_par_chunks_exact(chunk_size)
    }

    /// See [`FjParSlice::fj_par_rchunks`].
    #[track_caller]
    fn par_rchunks(&self, chunk_size: usize) -> RChunks<'_, T> {
        self.as_parallel_slice().fj_par_rchunks(chunk_size)
    }

    /// See [`FjParSlice::fj_par_rchunks_exact`].
    #[track_caller]
    fn par_rchunks_exact(&self, chunk_size: usize) -> RChunksExact<'_, T> {
        self.as_parallel_slice().fj_par_rchunks_exact(chunk_size)
    }

    /// See [`FjParSlice::fj_par_windows`].
    #[track_caller]
    fn par_windows(&self, window_size: usize) -> Windows<'_, T> {
        self.as_parallel_slice().fj_par_windows(window_size)
    }

    /// See [`FjParSlice::fj_par_array_windows`].
    #[track_caller]
    fn par_array_windows<const N: usize>(&self) -> ArrayWindows<'_, T, N> {
        self.as_parallel_slice().fj_par_array_windows()
    }

    /// See [`FjParSlice::fj_par_split`].
    fn par_split<P: Fn(&T) -> bool + Sync + Send>(&self, separator: P) -> Split<'_, T, P> {
        self.as_parallel_slice().fj_par_split(separator)
    }

    /// See [`FjParSlice::fj_par_split_inclusive`].
    fn par_split_inclusive<P: Fn(&T) -> bool + Sync + Send>(
        &self,
        separator: P,
    ) -> SplitInclusive<'_, T, P> {
        self.as_parallel_slice().fj_par_split_inclusive(separator)
    }

    /// See [`FjParSlice::fj_par_chunk_by`].
    fn par_chunk_by<F: Fn(&T, &T) -> bool + Sync + Send>(&self, together: F) -> ChunkBy<'_, T, F> {
        self.as_parallel_slice().fj_par_chunk_by(together)
    }
}

impl<T: Sync> ParallelSlice<T> for [T] {
    fn as_parallel_slice(&self) -> &[T] {
        self
    }
}

/// The parallel methods of mutable slices.
pub trait ParallelSliceMut<T: Send> {
    /// The slice that the other methods work on.
    fn as_parallel_slice_mut(&mut self) -> &mut [T];

    /// See [`FjParSliceMut::fj_par_chunks_mut`].
    #[track_caller]
    fn par_chunks_mut(&mut self, chunk_size: usize) -> ChunksMut<'_, T> {
        self.as_parallel_slice_mut().fj_par_chunks_mut(chunk_size)
    }

    /// See [`FjParSliceMut::fj_par_chunks_exact_mut`].
    #[track_caller]
    fn par_chunks_exact_mut(&mut self, chunk_size: usize) -> ChunksExactMut<'_, T> {
        self.as_parallel_slice_mut().fj_par_chunks_exact_mut(chunk_size)
    }

    /// See [`FjParSliceMut::fj_par_rchunks_mut`].
    #[track_caller]
    fn par_rchunks_mut(&mut self, chunk_size: usize) -> RChunksMut<'_, T> {
        self.as_parallel_slice_mut().fj_par_rchunks_mut(chunk_size)
    }

    /// See [`FjParSliceMut::fj_par_rchunks_exact_mut`].
    #[track_caller]
    fn par_rchunks_exact_mut(&mut self, chunk_size: usize) -> RChunksExactMut<'_, T> {
        self.as_parallel_slice_mut().fj_par_rchunks_exact_mut(chunk_size)
    }

    /// See [`FjParSliceMut::fj_par_split_mut`].
    fn par_split_mut<P: Fn(&T) -> bool + Sync + Send>(
        &mut self,
        separator: P,
    ) -> SplitMut<'_, T, P> {
        self.as_parallel_slice_mut().fj_par_split_mut(separator)
    }

    /// See [`FjParSliceMut::fj_par_split_inclusive_mut`].
    fn par_split_inclusive_mut<P: Fn(&T) -> bool + Sync + Send>(
        &mut self,
        separator: P,
    ) -> SplitInclusiveMut<'_, T, P> {
        self.as_parallel_slice_mut().fj_par_split_inclusive_mut(separator)
    }

    /// See [`FjParSliceMut::fj_par_chunk_by_mut`].
    fn par_chunk_by_mut<F: Fn(&T, &T) -> bool + Sync + Send>(
        &mut self,
        together: F,
    ) -> ChunkByMut<'_, T, F> {
        self.as_parallel_slice_mut().fj_par_chunk_by_mut(together)
    }

    /// See [`fj_algos::merge_sort`].
    fn par_sort(&mut self)
    where
        T: Ord,
    {
        fj_algos::merge_sort(self.as_parallel_slice_mut());
    }

    /// See [`fj_algos::merge_sort_by`].
    fn par_sort_by<F: Fn(&T, &T) -> Ordering + Sync>(&mut self, compare: F) {
        fj_algos::merge_sort_by(self.as_parallel_slice_mut(), compare);
    }

    /// See [`fj_algos::merge_sort_by_key`].
    fn par_sort_by_key<K: Ord, F: Fn(&T) -> K + Sync>(&mut self, key: F) {
        fj_algos::merge_sort_by_key(self.as_parallel_slice_mut(), key);
    }

    /// See [`fj_algos::merge_sort_by_cached_key`].
    fn par_sort_by_cached_key<K: Ord + Send, F: Fn(&T) -> K + Sync>(&mut self, key: F) {
        fj_algos::merge_sort_by_cached_key(self.as_parallel_slice_mut(), key);
    }

    /// See [`fj_algos::quicksort`].
    fn par_sort_unstable(&mut self)
    where
        T: Ord,
    {
        fj_algos::quicksort(self.as_parallel_slice_mut());
    }

    /// See [`fj_algos::quicksort_by`].
    fn par_sort_unstable_by<F: Fn(&T, &T) -> Ordering + Sync>(&mut self, compare: F) {
        fj_algos::quicksort_by(self.as_parallel_slice_mut(), compare);
    }

    /// See [`fj_algos::quicksort_by_key`].
    fn par_sort_unstable_by_key<K: Ord, F: Fn(&T) -> K + Sync>(&mut self, key: F) {
        fj_algos::quicksort_by_key(self.as_parallel_slice_mut(), key);
    }
}

impl<T: Send> ParallelSliceMut<T> for [T] {
    fn as_parallel_slice_mut(&mut self) -> &mut [T] {
        self
    }
}
