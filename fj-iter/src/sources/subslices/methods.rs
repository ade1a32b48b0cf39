//! The methods that cut slices up.

use super::separated::{Neighbours, Separator};
use super::*;

/// Parallel iterators over parts of a slice.
pub trait FjParSlice<T: Sync>: AsRef<[T]> {
    /// Chunks of `chunk_size` elements. The last may be shorter.
    ///
    /// # Panics
    /// If `chunk_size` is zero.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let pieces: Vec<_> = [1, 2, 3, 4, 5].fj_par_chunks(2).collect();
    /// assert_eq!(pieces, [&[1, 2][..], &[3, 4], &[5]]);
    /// ```
    #[track_caller]
    fn fj_par_chunks(&self, chunk_size: usize) -> Chunks<'_, T> {
        Even::new(self.as_ref(), chunk_size)
    }

    /// Chunks of exactly `chunk_size` elements. What is left over is the iterator's `remainder`.
    ///
    /// # Panics
    /// If `chunk_size` is zero.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let pieces: Vec<_> = [1, 2, 3, 4, 5].fj_par_chunks_exact(2).collect();
    /// assert_eq!(pieces, [[1, 2], [3, 4]]);
    /// ```
    #[track_caller]
    fn fj_par_chunks_exact(&self, chunk_size: usize) -> ChunksExact<'_, T> {
        Even::new(self.as_ref(), chunk_size)
    }

    /// Chunks of `chunk_size` elements, from the back. The last may be shorter.
    ///
    /// # Panics
    /// If `chunk_size` is zero.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let pieces: Vec<_> = [1, 2, 3, 4, 5].fj_par_rchunks(2).collect();
    /// assert_eq!(pieces, [&[4, 5][..], &[2, 3], &[1]]);
    /// ```
    #[track_caller]
    fn fj_par_rchunks(&self, chunk_size: usize) -> RChunks<'_, T> {
        Even::new(self.as_ref(), chunk_size)
    }

    /// Chunks of exactly `chunk_size` elements, from the back.
    ///
    /// # Panics
    /// If `chunk_size` is zero.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let pieces: Vec<_> = [1, 2, 3, 4, 5].fj_par_rchunks_exact(2).collect();
    /// assert_eq!(pieces, [[4, 5], [2, 3]]);
    /// ```
    #[track_caller]
    fn fj_par_rchunks_exact(&self, chunk_size: usize) -> RChunksExact<'_, T> {
        Even::new(self.as_ref(), chunk_size)
    }

    /// Every run of `window_size` adjacent elements.
    ///
    /// # Panics
    /// If `window_size` is zero.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let pairs: Vec<_> = [1, 2, 3].fj_par_windows(2).collect();
    /// assert_eq!(pairs, [[1, 2], [2, 3]]);
    /// ```
    #[track_caller]
    fn fj_par_windows(&self, window_size: usize) -> Windows<'_, T> {
        Windows::new(self.as_ref(), window_size)
    }

    /// Every run of `N` adjacent elements, as an array.
    ///
    /// # Panics
    /// If `N` is zero.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let steps: Vec<_> = [1, 4, 9].fj_par_array_windows().map(|[a, b]| b - a).collect();
    /// assert_eq!(steps, [3, 5]);
    /// ```
    #[track_caller]
    fn fj_par_array_windows<const N: usize>(&self) -> ArrayWindows<'_, T, N> {
        assert!(N != 0, "the window size `N` must not be zero");
        ArrayWindows(Windows::new(self.as_ref(), N))
    }

    /// The pieces between the elements that match `separator`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let pieces: Vec<_> = [1, 2, 0, 3, 0].fj_par_split(|&x| x == 0).collect();
    /// assert_eq!(pieces, [&[1, 2][..], &[3], &[]]);
    /// ```
    fn fj_par_split<P: Fn(&T) -> bool + Send + Sync>(&self, separator: P) -> Split<'_, T, P> {
        Separated(self.as_ref(), Separator(separator))
    }

    /// The pieces that end with an element that matches `separator`, and any rest.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let pieces: Vec<_> = [1, 0, 2].fj_par_split_inclusive(|&x| x == 0).collect();
    /// assert_eq!(pieces, [&[1, 0][..], &[2]]);
    /// ```
    fn fj_par_split_inclusive<P: Fn(&T) -> bool + Send + Sync>(
        &self,
        separator: P,
    ) -> SplitInclusive<'_, T, P> {
        Separated(self.as_ref(), Separator(separator))
    }

    /// The longest runs in which `together` holds for all neighbours.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let runs: Vec<_> = [7, 7, 8].fj_par_chunk_by(|a, b| a == b).collect();
    /// assert_eq!(runs, [&[7, 7][..], &[8]]);
    /// ```
    fn fj_par_chunk_by<P: Fn(&T, &T) -> bool + Send + Sync>(
        &self,
        together: P,
    ) -> ChunkBy<'_, T, P> {
        Separated(self.as_ref(), Neighbours(together))
    }
}

impl<T: Sync> FjParSlice<T> for [T] {}

/// Parallel iterators over mutable parts of a slice.
pub trait FjParSliceMut<T: Send>: AsMut<[T]> {
    /// The mutable [`fj_par_chunks`](FjParSlice::fj_par_chunks).
    ///
    /// # Panics
    /// If `chunk_size` is zero.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let mut digits = [1, 2, 3, 4, 5];
    /// digits.fj_par_chunks_mut(3).for_each(<[_]>::reverse);
    /// assert_eq!(digits, [3, 2, 1, 5, 4]);
    /// ```
    #[track_caller]
    fn fj_par_chunks_mut(&mut self, chunk_size: usize) -> ChunksMut<'_, T> {
        Even::new(self.as_mut(), chunk_size)
    }

    /// The mutable [`fj_par_chunks_exact`](FjParSlice::fj_par_chunks_exact).
    ///
    /// # Panics
    /// If `chunk_size` is zero.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let mut digits = [1, 2, 3, 4, 5];
    /// digits.fj_par_chunks_exact_mut(3).for_each(<[_]>::reverse);
    /// assert_eq!(digits, [3, 2, 1, 4, 5]);
    /// ```
    #[track_caller]
    fn fj_par_chunks_exact_mut(&mut self, chunk_size: usize) -> ChunksExactMut<'_, T> {
        Even::new(self.as_mut(), chunk_size)
    }

    /// The mutable [`fj_par_rchunks`](FjParSlice::fj_par_rchunks).
    ///
    /// # Panics
    /// If `chunk_size` is zero.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let mut digits = [1, 2, 3, 4, 5];
    /// digits.fj_par_rchunks_mut(3).for_each(<[_]>::reverse);
    /// assert_eq!(digits, [2, 1, 5, 4, 3]);
    /// ```
    #[track_caller]
    fn fj_par_rchunks_mut(&mut self, chunk_size: usize) -> RChunksMut<'_, T> {
        Even::new(self.as_mut(), chunk_size)
    }

    /// The mutable [`fj_par_rchunks_exact`](FjParSlice::fj_par_rchunks_exact).
    ///
    /// # Panics
    /// If `chunk_size` is zero.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let mut digits = [1, 2, 3, 4, 5];
    /// digits.fj_par_rchunks_exact_mut(3).for_each(<[_]>::reverse);
    /// assert_eq!(digits, [1, 2, 5, 4, 3]);
    /// ```
    #[track_caller]
    fn fj_par_rchunks_exact_mut(&mut self, chunk_size: usize) -> RChunksExactMut<'_, T> {
        Even::new(self.as_mut(), chunk_size)
    }

    /// The mutable [`fj_par_split`](FjParSlice::fj_par_split).
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let mut digits = [1, 2, 0, 3, 4];
    /// digits.fj_par_split_mut(|&x| x == 0).for_each(<[_]>::reverse);
    /// assert_eq!(digits, [2, 1, 0, 4, 3]);
    /// ```
    fn fj_par_split_mut<P: Fn(&T) -> bool + Send + Sync>(
        &mut self,
        separator: P,
    ) -> SplitMut<'_, T, P> {
        Separated(self.as_mut(), Separator(separator))
    }

    /// The mutable [`fj_par_split_inclusive`](FjParSlice::fj_par_split_inclusive).
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let mut digits = [1, 2, 0, 3, 4];
    /// digits.fj_par_split_inclusive_mut(|&x| x == 0).for_each(<[_]>::reverse);
    /// assert_eq!(digits, [0, 2, 1, 4, 3]);
    /// ```
    fn fj_par_split_inclusive_mut<P: Fn(&T) -> bool + Send + Sync>(
        &mut self,
        separator: P,
    ) -> SplitInclusiveMut<'_, T, P> {
        Separated(self.as_mut(), Separator(separator))
    }

    /// The mutable [`fj_par_chunk_by`](FjParSlice::fj_par_chunk_by).
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let mut digits = [1, 2, 3, 0, 5];
    /// digits.fj_par_chunk_by_mut(|a, b| a < b).for_each(<[_]>::reverse);
    /// assert_eq!(digits, [3, 2, 1, 5, 0]);
    /// ```
    fn fj_par_chunk_by_mut<P: Fn(&T, &T) -> bool + Send + Sync>(
        &mut self,
        together: P,
    ) -> ChunkByMut<'_, T, P> {
        Separated(self.as_mut(), Neighbours(together))
    }

    /// The pieces `offsets[i]..offsets[i + 1]`, such as the rows of a sparse matrix. There is one
    /// piece fewer than offsets, and elements before the first or after the last are in none.
    ///
    /// # Panics
    /// If `offsets` decrease anywhere, or reach past the end.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let mut digits = [1, 2, 3, 4, 5];
    /// digits.fj_par_splits_mut(&[0, 2, 2, 5]).for_each(<[_]>::reverse);
    /// assert_eq!(digits, [2, 1, 5, 4, 3]);
    /// ```
    #[track_caller]
    fn fj_par_splits_mut<'o>(&mut self, offsets: &'o [usize]) -> SplitsMut<'_, 'o, T> {
        SplitsMut::new(self.as_mut(), offsets)
    }
}

impl<T: Send> FjParSliceMut<T> for [T] {}
