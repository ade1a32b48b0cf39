//! Sums, products and dot products.

use std::array;
use std::ops::{Mul, Range};

use num_traits::{One, Zero};

use crate::blocks::{block_len, reduce_blocks};
use crate::kinds::{is_float, is_integer};
use crate::vectorized::vectorized;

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

/// Enough independent sums to hide the latency of an addition, in vectors of any width.
const LANES: usize = 64;

fn combine_terms<T: Clone + Send, Terms: Iterator<Item = T>>(
    len: usize,
    terms: impl Fn(Range<usize>) -> Terms + Sync,
    identity: impl Fn() -> T + Sync,
    op: impl Fn(T, T) -> T + Sync,
) -> T {
    if cfg!(debug_assertions) && is_integer::<T>() {
        // Any other grouping could overflow where the serial loop does not, or the reverse.
        return terms(0..len).fold(identity(), op);
    }
    let combine_block = |block: Range<usize>| {
        vectorized(
            #[inline(always)]
            || {
                if !is_float::<T>() {
                    return terms(block).fold(identity(), &op);
                }
                let mut lanes: [T; LANES] = array::from_fn(|_| identity());
                let mut start = block.start;
                while block.end - start >= LANES {
                    for (lane, term) in lanes.iter_mut().zip(terms(start..start + LANES)) {
                        *lane = op(lane.clone(), term);
                    }
                    start += LANES;
                }
                lanes.into_iter().chain(terms(start..block.end)).fold(identity(), &op)
            },
        )
    };
    reduce_blocks(0..len, block_len::<T>(), combine_block, &op)
}
