//! Moving elements out of a collection that keeps its allocation.
//!
//! The elements are removed when the iterator is dropped, even if it was never run or a panic cut it
//! short. If it is forgotten instead, the collection may lose its other elements too.

mod buffer;
mod string;

use std::collections::{BinaryHeap, HashMap, HashSet, VecDeque};
use std::ops::{Bound, Range, RangeBounds};

pub use buffer::Draining;
pub use string::StringDrain;

use super::collections::{Walked, binary_heap, hash_map, hash_set, vec_deque};
use crate::ParallelIterator;

/// The iterator that drains a `Vec`.
pub type VecDrain<'a, T> = Draining<'a, T, Vec<T>>;

/// Gives `fj_par_drain(range)` to `Vec`, `VecDeque` and `String`.
pub trait FjParDrainRange {
    /// The iterator.
    type Iter: ParallelIterator;

    /// Removes the elements in `range` and yields them.
    ///
    /// # Panics
    /// If `range` is reversed, reaches past the end, or cuts a character of a string.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let mut digits = vec![1, 2, 3, 4];
    /// assert_eq!(digits.fj_par_drain(1..3).sum::<i32>(), 5);
    /// assert_eq!(digits, [1, 4]);
    /// ```
    #[track_caller]
    fn fj_par_drain<R: RangeBounds<usize>>(self, range: R) -> Self::Iter;
}

/// Gives `fj_par_drain()` to `HashMap`, `HashSet` and `BinaryHeap`.
pub trait FjParDrainFull {
    /// The iterator.
    type Iter: ParallelIterator;

    /// Removes all the elements and yields them, in no particular order.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let mut digits = std::collections::HashSet::from([1, 2, 3]);
    /// assert_eq!(digits.fj_par_drain().sum::<i32>(), 6);
    /// assert!(digits.is_empty());
    /// ```
    fn fj_par_drain(self) -> Self::Iter;
}

impl<'a, T: Send> FjParDrainRange for &'a mut Vec<T> {
    type Iter = VecDrain<'a, T>;

    fn fj_par_drain<R: RangeBounds<usize>>(self, range: R) -> Self::Iter {
        Draining::new(within(range, self.len()), self)
    }
}

impl<'a, T: Send> FjParDrainRange for &'a mut VecDeque<T> {
    type Iter = vec_deque::Drain<'a, T>;

    fn fj_par_drain<R: RangeBounds<usize>>(self, range: R) -> Self::Iter {
        Draining::new(within(range, self.len()), self)
    }
}

impl<'a> FjParDrainRange for &'a mut String {
    type Iter = StringDrain<'a>;

    fn fj_par_drain<R: RangeBounds<usize>>(self, range: R) -> Self::Iter {
        StringDrain::new(within(range, self.len()), self)
    }
}

impl<'a, T: Ord + Send> FjParDrainFull for &'a mut BinaryHeap<T> {
    type Iter = binary_heap::Drain<'a, T>;

    fn fj_par_drain(self) -> Self::Iter {
        Draining::new(0..self.len(), self)
    }
}

impl<'a, K: Send, V: Send, S> FjParDrainFull for &'a mut HashMap<K, V, S> {
    type Iter = hash_map::Drain<'a, K, V>;

    fn fj_par_drain(self) -> Self::Iter {
        Walked(self.drain())
    }
}

impl<'a, T: Send, S> FjParDrainFull for &'a mut HashSet<T, S> {
    type Iter = hash_set::Drain<'a, T>;

    fn fj_par_drain(self) -> Self::Iter {
        Walked(self.drain())
    }
}

/// The indices that `range` means among `len` elements.
#[track_caller]
fn within(range: impl RangeBounds<usize>, len: usize) -> Range<usize> {
    let start = match range.start_bound() {
        Bound::Included(&start) => start as u128,
        Bound::Excluded(&before) => before as u128 + 1,
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(&last) => last as u128 + 1,
        Bound::Excluded(&end) => end as u128,
        Bound::Unbounded => len as u128,
    };
    assert!(start <= end && end <= len as u128, "`range` {start}..{end} is not within 0..{len}");
    start as usize..end as usize
}
