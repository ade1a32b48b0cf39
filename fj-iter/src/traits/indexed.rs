//! The methods of parallel iterators that know their length.

use std::cmp::Ordering;

use crate::adaptors::seed::Template;
use crate::adaptors::*;
use crate::collections::vec::append_pairs;
use crate::plumbing::Grain;
use crate::{IntoParallelIterator, ParallelIterator};

/// A parallel iterator that knows its length and can be cut at any index.
///
/// To make one, implement [`Producer`](crate::plumbing::Producer) or
/// [`IndexedSource`](crate::plumbing::IndexedSource).
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not know the position of each item",
    note = "adaptors such as `filter` and `flat_map` lose the positions: call `enumerate` or `zip` before them, or `collect` into a `Vec` first"
)]
#[allow(clippy::len_without_is_empty)]
pub trait IndexedParallelIterator: ParallelIterator {
    /// The number of items.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!((1..5).into_fj_par_iter().len(), 4);
    /// ```
    fn len(&self) -> usize;

    // Adaptors.

    /// Pairs each item with its index.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = ('a'..'c').into_fj_par_iter().enumerate().collect();
    /// assert_eq!(v, [(0, 'a'), (1, 'b')]);
    /// ```
    fn enumerate(self) -> Enumerate<Self> {
        Enumerate(self)
    }

    /// Pairs these items with those of `other`, as far as the shorter goes.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = (1..9).into_fj_par_iter().zip('a'..'c').collect();
    /// assert_eq!(v, [(1, 'a'), (2, 'b')]);
    /// ```
    fn zip<Z>(self, other: Z) -> Zip<Self, Z::Iter>
    where
        Z: IntoParallelIterator<Iter: IndexedParallelIterator>,
    {
        Zip(self, other.into_par_iter())
    }

    /// [`zip`](Self::zip), which panics if the lengths differ.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = (1..3).into_fj_par_iter().zip_eq('a'..'c').collect();
    /// assert_eq!(v, [(1, 'a'), (2, 'b')]);
    /// ```
    #[track_caller]
    fn zip_eq<Z>(self, other: Z) -> ZipEq<Self, Z::Iter>
    where
        Z: IntoParallelIterator<Iter: IndexedParallelIterator>,
    {
        let other = other.into_par_iter();
        assert_eq!(self.len(), other.len(), "iterators must have the same length");
        self.zip(other)
    }

    /// Takes from each iterator in turn, and then the rest of the longer.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = (1..5).into_fj_par_iter().interleave(7..9).collect();
    /// assert_eq!(v, [1, 7, 2, 8, 3, 4]);
    /// ```
    fn interleave<I>(self, other: I) -> Interleave<Self, I::Iter>
    where
        I: IntoParallelIterator<Item = Self::Item, Iter: IndexedParallelIterator>,
    {
        Interleave(self, other.into_par_iter())
    }

    /// Takes from each iterator in turn, until the one whose turn it is has run out.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = (1..5).into_fj_par_iter().interleave_shortest(7..9).collect();
    /// assert_eq!(v, [1, 7, 2, 8, 3]);
    /// ```
    fn interleave_shortest<I>(self, other: I) -> InterleaveShortest<Self, I::Iter>
    where
        I: IntoParallelIterator<Item = Self::Item, Iter: IndexedParallelIterator>,
    {
        let (other, len) = (other.into_par_iter(), self.len());
        self.take(other.len().saturating_add(1)).interleave(other.take(len))
    }

    /// The items from last to first.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = (1..5).into_fj_par_iter().rev().collect();
    /// assert_eq!(v, [4, 3, 2, 1]);
    /// ```
    fn rev(self) -> Rev<Self> {
        Rev(self)
    }

    /// All but the first `count` items.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = (1..5).into_fj_par_iter().skip(2).collect();
    /// assert_eq!(v, [3, 4]);
    /// ```
    fn skip(self, count: usize) -> Skip<Self> {
        Skip { base: self, count }
    }

    /// The first `count` items.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = (1..5).into_fj_par_iter().take(2).collect();
    /// assert_eq!(v, [1, 2]);
    /// ```
    fn take(self, count: usize) -> Take<Self> {
        Take { base: self, count }
    }

    /// The first item and every `step`th after it. Panics if `step` is zero.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = (0..7).into_fj_par_iter().step_by(3).collect();
    /// assert_eq!(v, [0, 3, 6]);
    /// ```
    #[track_caller]
    fn step_by(self, step: usize) -> StepBy<Self> {
        Chunked::new(self, "step", step, chunks::IntoFirst)
    }

    /// Vectors of `chunk_size` items, of which the last may be shorter. Panics if `chunk_size` is
    /// zero.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = (1..5).into_fj_par_iter().chunks(3).collect();
    /// assert_eq!(v, [vec![1, 2, 3], vec![4]]);
    /// ```
    #[track_caller]
    fn chunks(self, chunk_size: usize) -> Chunks<Self> {
        Chunked::new(self, "chunk_size", chunk_size, chunks::IntoVec)
    }

    /// Folds each of the [`chunks`](Self::chunks), without making the vectors.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = (1..5).into_fj_par_iter().fold_chunks(3, || 0, |sum, x| sum + x).collect();
    /// assert_eq!(v, [6, 4]);
    /// ```
    #[track_caller]
    fn fold_chunks<T, ID, F>(
        self,
        chunk_size: usize,
        identity: ID,
        op: F,
    ) -> FoldChunks<Self, ID, F>
    where
        ID: Fn() -> T + Sync + Send,
        F: Fn(T, Self::Item) -> T + Sync + Send,
        T: Send,
    {
        Chunked::new(self, "chunk_size", chunk_size, chunks::IntoTotal { identity, op })
    }

    /// [`fold_chunks`](Self::fold_chunks) from clones of `init`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = (1..5).into_fj_par_iter().fold_chunks_with(3, 0, |sum, x| sum + x).collect();
    /// assert_eq!(v, [6, 4]);
    /// ```
    #[track_caller]
    fn fold_chunks_with<T, F>(self, chunk_size: usize, init: T, op: F) -> FoldChunksWith<Self, T, F>
    where
        T: Send + Clone,
        F: Fn(T, Self::Item) -> T + Sync + Send,
    {
        let gather = chunks::IntoTotal { identity: Template::new(init), op };
        Chunked::new(self, "chunk_size", chunk_size, gather)
    }

    /// The indices of the items that match.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = (1..5).into_fj_par_iter().positions(|x| x % 2 == 0).collect();
    /// assert_eq!(v, [1, 3]);
    /// ```
    fn positions<P>(self, matches: P) -> Positions<Self, P>
    where
        P: Fn(Self::Item) -> bool + Sync + Send,
    {
        Staged::sifting(self.enumerate(), positions::IndexIf(matches))
    }

    // Scheduling.

    /// Never gives a thread fewer than `min` adjacent items. Loops balance themselves without it.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let lens = (0..1000).into_fj_par_iter().with_min_len(300).fold(|| 0, |len, _| len + 1);
    /// assert!(lens.all(|len| len >= 300));
    /// ```
    fn with_min_len(self, min: usize) -> MinLen<Self> {
        Grained { base: self, grain: Grain::ANY.and(Grain { min, ..Grain::ANY }) }
    }

    /// Cuts the loop into pieces of at most `max` items, each of which can be stolen and has its
    /// own `fold` or `map_init` value. A minimum takes precedence. Items may wait for each other
    /// only under `with_max_len(1)`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let lens = (0..1000).into_fj_par_iter().with_max_len(300).fold(|| 0, |len, _| len + 1);
    /// assert!(lens.all(|len| len <= 300));
    /// ```
    fn with_max_len(self, max: usize) -> MaxLen<Self> {
        Grained { base: self, grain: Grain { max: max.max(1), ..Grain::ANY } }
    }

    /// Runs one block after another, each in parallel and twice as long as the last. All threads
    /// then work near the front, which suits a search that expects an early hit.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let numbers = (1..u32::MAX).into_fj_par_iter().by_exponential_blocks();
    /// assert_eq!(numbers.find_first(|x| x % 1000 == 0), Some(1000));
    /// ```
    fn by_exponential_blocks(self) -> ExponentialBlocks<Self> {
        InBlocks { base: self, first_len: fj_core::plumbing::width(), growth: 2 }
    }

    /// Runs one block of `block_size` items after another, each in parallel. Panics if `block_size`
    /// is zero.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!((0..100).into_fj_par_iter().by_uniform_blocks(30).sum::<i32>(), 4950);
    /// ```
    #[track_caller]
    fn by_uniform_blocks(self, block_size: usize) -> UniformBlocks<Self> {
        assert!(block_size != 0, "block_size must not be zero");
        InBlocks { base: self, first_len: block_size, growth: 1 }
    }

    // Searches.

    /// The index of whichever item is first found to match.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!((1..5).into_fj_par_iter().position_any(|x| x == 3), Some(2));
    /// ```
    fn position_any<P>(self, matches: P) -> Option<usize>
    where
        P: Fn(Self::Item) -> bool + Sync + Send,
    {
        self.enumerate().find_map_any(|(index, item)| matches(item).then_some(index))
    }

    /// The index of the first item that matches.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!((1..5).into_fj_par_iter().position_first(|x| x % 2 == 0), Some(1));
    /// ```
    fn position_first<P>(self, matches: P) -> Option<usize>
    where
        P: Fn(Self::Item) -> bool + Sync + Send,
    {
        self.enumerate().find_map_first(|(index, item)| matches(item).then_some(index))
    }

    /// The index of the last item that matches.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!((1..5).into_fj_par_iter().position_last(|x| x % 2 == 0), Some(3));
    /// ```
    fn position_last<P>(self, matches: P) -> Option<usize>
    where
        P: Fn(Self::Item) -> bool + Sync + Send,
    {
        let len = self.len();
        self.rev().position_first(matches).map(|from_end| len - 1 - from_end)
    }

    #[doc(hidden)]
    #[deprecated(
        note = "say which match you want: `position_any`, `position_first` or `position_last`"
    )]
    fn position<P>(self, matches: P) -> Option<usize>
    where
        P: Fn(Self::Item) -> bool + Sync + Send,
    {
        self.position_any(matches)
    }

    // Comparisons.

    /// Compares two sequences lexicographically.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert!((1..5).into_fj_par_iter().cmp(1..6).is_lt());
    /// ```
    fn cmp<I>(self, other: I) -> Ordering
    where
        I: IntoParallelIterator<Item = Self::Item, Iter: IndexedParallelIterator>,
        Self::Item: Ord,
    {
        let other = other.into_par_iter();
        let by_len = self.len().cmp(&other.len());
        let orders = self.zip(other).map(|(a, b)| Ord::cmp(&a, &b));
        orders.find_first(|order| order.is_ne()).unwrap_or(by_len)
    }

    /// Compares two sequences lexicographically: `None` if the first items that are not equal have
    /// no order.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!(vec![1.0, f64::NAN].into_fj_par_iter().partial_cmp(vec![1.0, 2.0]), None);
    /// ```
    fn partial_cmp<I>(self, other: I) -> Option<Ordering>
    where
        I: IntoParallelIterator<Iter: IndexedParallelIterator>,
        Self::Item: PartialOrd<I::Item>,
    {
        let other = other.into_par_iter();
        let by_len = self.len().cmp(&other.len());
        let orders = self.zip(other).map(|(a, b)| PartialOrd::partial_cmp(&a, &b));
        orders.find_first(|&order| order != Some(Ordering::Equal)).unwrap_or(Some(by_len))
    }

    /// Whether two sequences have equal items.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert!((1..5).into_fj_par_iter().eq(vec![1, 2, 3, 4]));
    /// ```
    fn eq<I>(self, other: I) -> bool
    where
        I: IntoParallelIterator<Iter: IndexedParallelIterator>,
        Self::Item: PartialEq<I::Item>,
    {
        let other = other.into_par_iter();
        self.len() == other.len() && self.zip(other).all(|(a, b)| a == b)
    }

    /// Whether two sequences differ.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert!((1..5).into_fj_par_iter().ne(1..4));
    /// ```
    fn ne<I>(self, other: I) -> bool
    where
        I: IntoParallelIterator<Iter: IndexedParallelIterator>,
        Self::Item: PartialEq<I::Item>,
    {
        !self.eq(other)
    }

    /// Whether this sequence is lexicographically less than `other`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert!((1..5).into_fj_par_iter().lt(2..3));
    /// ```
    fn lt<I>(self, other: I) -> bool
    where
        I: IntoParallelIterator<Iter: IndexedParallelIterator>,
        Self::Item: PartialOrd<I::Item>,
    {
        self.partial_cmp(other).is_some_and(Ordering::is_lt)
    }

    /// Whether this sequence is lexicographically at most `other`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert!((1..5).into_fj_par_iter().le(1..5));
    /// ```
    fn le<I>(self, other: I) -> bool
    where
        I: IntoParallelIterator<Iter: IndexedParallelIterator>,
        Self::Item: PartialOrd<I::Item>,
    {
        self.partial_cmp(other).is_some_and(Ordering::is_le)
    }

    /// Whether this sequence is lexicographically greater than `other`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert!((1..5).into_fj_par_iter().gt(1..4));
    /// ```
    fn gt<I>(self, other: I) -> bool
    where
        I: IntoParallelIterator<Iter: IndexedParallelIterator>,
        Self::Item: PartialOrd<I::Item>,
    {
        self.partial_cmp(other).is_some_and(Ordering::is_gt)
    }

    /// Whether this sequence is lexicographically at least `other`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert!((1..5).into_fj_par_iter().ge(0..9));
    /// ```
    fn ge<I>(self, other: I) -> bool
    where
        I: IntoParallelIterator<Iter: IndexedParallelIterator>,
        Self::Item: PartialOrd<I::Item>,
    {
        self.partial_cmp(other).is_some_and(Ordering::is_ge)
    }

    // Collections.

    /// Replaces the contents of `target` by the items, and reuses its buffer.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let mut v = vec![9; 10];
    /// (1..5).into_fj_par_iter().collect_into_vec(&mut v);
    /// assert_eq!(v, [1, 2, 3, 4]);
    /// ```
    fn collect_into_vec(self, target: &mut Vec<Self::Item>) {
        target.clear();
        self.append_to(target);
    }

    /// [`collect_into_vec`](Self::collect_into_vec) for each side of pairs.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let (mut x, mut y) = (vec![], vec![]);
    /// (1..3).into_fj_par_iter().map(|x| (x, -x)).unzip_into_vecs(&mut x, &mut y);
    /// assert_eq!((x, y), (vec![1, 2], vec![-1, -2]));
    /// ```
    fn unzip_into_vecs<A, B>(self, left: &mut Vec<A>, right: &mut Vec<B>)
    where
        Self: IndexedParallelIterator<Item = (A, B)>,
        A: Send,
        B: Send,
    {
        left.clear();
        right.clear();
        append_pairs(self, left, right);
    }
}
