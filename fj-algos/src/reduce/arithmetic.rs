//! Sums, products and dot products.

use std::array;
use std::hint::black_box;
use std::ops::{Mul, Range};

use fj_iter::plumbing::vectorize;
use num_traits::{One, Zero};

use crate::blocks::{block_len, closure_block_len, reduce_blocks};
use crate::kinds::{is_float, is_integer};

/// The sum of all items, or zero.
///
/// Floats are added pairwise, so the error grows with log n rather than n, and every run gives the
/// same bits. Integers overflow as in a serial loop: with a panic in a debug build, which adds them
/// on one thread to that end, and by wrapping in a release build.
///
/// Work O(n), span O(log n), and no allocation.
///
/// ```
/// assert_eq!(fj_algos::sum(&[1.5, 2.0, 4.0]), 7.5);
/// ```
pub fn sum<T: Zero + Clone + Send + Sync>(items: &[T]) -> T {
    combine_terms(items.len(), |range| items[range].iter().cloned(), T::zero, T::add)
}

/// The product of all items, in their order, or one.
///
/// Overflow, reproducibility and costs are those of [`sum`].
///
/// ```
/// assert_eq!(fj_algos::product(&[2, 3, 7]), 42);
/// ```
pub fn product<T: One + Clone + Send + Sync>(items: &[T]) -> T {
    combine_terms(items.len(), |range| items[range].iter().cloned(), T::one, T::mul)
}

/// The sum of the products of corresponding items.
///
/// Overflow, reproducibility and costs are those of [`sum`]. Each product is rounded before it is
/// added, even where the CPU could fuse the two.
///
/// ```
/// assert_eq!(fj_algos::dot(&[1.0, 2.0, 3.0], &[4.0, 5.0, 6.0]), 32.0);
/// ```
///
/// # Panics
/// If the lengths differ.
#[track_caller]
pub fn dot<T: Zero + Mul<Output = T> + Clone + Send + Sync>(left: &[T], right: &[T]) -> T {
    let (left_len, right_len) = (left.len(), right.len());
    assert!(left_len == right_len, "dot: the lengths differ: {left_len} and {right_len}");
    let products = |range: Range<usize>| {
        left[range.clone()].iter().zip(&right[range]).map(|(a, b)| a.clone() * b.clone())
    };
    combine_terms(left_len, products, T::zero, T::add)
}

/// Enough independent sums to hide the latency of an addition. The number is the same for vectors
/// of every width, and so is the result.
const LANES: usize = 32;

/// Each lane takes only this many terms in a row, which keeps the error near that of a full tree.
const ROWS_IN_GROUP: usize = 16;

fn combine_terms<T: Clone + Send, Terms: Iterator<Item = T>>(
    len: usize,
    terms: impl Fn(Range<usize>) -> Terms + Sync,
    identity: impl Fn() -> T + Sync,
    op: impl Fn(T, T) -> T + Sync,
) -> T {
    // Any grouping but the serial loop's could overflow where that does not, or the reverse.
    let must_be_serial = cfg!(debug_assertions) && is_integer::<T>();
    if must_be_serial || len < LANES {
        return terms(0..len).fold(identity(), op);
    }
    let combine_block = |block: Range<usize>| {
        vectorize(
            #[inline(always)]
            || match is_float::<T>() {
                true => combine_in_lanes(block, &terms, &identity, &op),
                false => terms(block).fold(identity(), &op),
            },
        )
    };
    let is_primitive = is_integer::<T>() || is_float::<T>();
    let block_len = if is_primitive { block_len::<T>() } else { closure_block_len(len) };
    reduce_blocks(0..len, block_len, combine_block, &op)
}

/// The compiler may not regroup floats, so this spells out a grouping that suits vectors.
#[inline(always)]
fn combine_in_lanes<T: Clone, Terms: Iterator<Item = T>>(
    block: Range<usize>,
    terms: &impl Fn(Range<usize>) -> Terms,
    identity: &impl Fn() -> T,
    op: &impl Fn(T, T) -> T,
) -> T {
    let mut totals: [T; LANES] = array::from_fn(|_| identity());
    let mut start = block.start;
    while block.end - start >= LANES {
        let mut group: [T; LANES] = array::from_fn(|_| identity());
        for _ in 0..ROWS_IN_GROUP.min((block.end - start) / LANES) {
            accumulate(&mut group, terms(start..start + LANES), op);
            start += LANES;
        }
        // Lanes that must lie in order in memory stay in order in registers too.
        accumulate(&mut totals, black_box(group).into_iter(), op);
    }
    accumulate(&mut totals, terms(start..block.end), op);
    for halvings in 1..=LANES.ilog2() {
        let (low, high) = totals.split_at_mut(LANES >> halvings);
        accumulate(low, high.iter().cloned(), op);
    }
    totals[0].clone()
}

#[inline(always)]
fn accumulate<T: Clone>(lanes: &mut [T], terms: impl Iterator<Item = T>, op: &impl Fn(T, T) -> T) {
    for (lane, term) in lanes.iter_mut().zip(terms) {
        *lane = op(lane.clone(), term);
    }
}
