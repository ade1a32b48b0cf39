//! Prefix sums and scans, in place.
//!
//! All of them read memory once, in cache-sized blocks (see `chain`). Work is O(n). The span is one
//! block, plus one application of the operator for each block, and the extra memory is a few words
//! and two items for each block.

mod chain;
mod passes;

use num_traits::Zero;

use self::passes::{Exclusive, Inclusive, Step, scan_any, sum_integers};
use crate::kinds::wrapping_addition;

/// Replaces each item with the sum of itself and all before it.
///
/// Integers overflow exactly where a serial loop's would: with a panic in a debug build, and by
/// wrapping in a release build. Floats give the same bits in every run, at every thread count.
///
/// Work O(n), in one pass over memory; span and extra memory are those of [`scan`].
///
/// ```
/// let mut sales = [3, 1, 4, 1];
/// fj_algos::prefix_sum(&mut sales);
/// assert_eq!(sales, [3, 4, 8, 9]);
/// ```
pub fn prefix_sum<T: Zero + Clone + Send + Sync>(items: &mut [T]) {
    match wrapping_addition() {
        Some(wrapping_add) => _ = sum_integers::<Inclusive, T>(items, wrapping_add),
        None => scan(items, T::add),
    }
}

/// Replaces each item with the sum of all before it, and returns the sum of all: counts become
/// offsets.
///
/// Overflow, reproducibility and costs are those of [`prefix_sum`].
///
/// ```
/// let mut counts = [3, 1, 4, 1];
/// let total = fj_algos::exclusive_prefix_sum(&mut counts);
/// assert_eq!((counts, total), ([0, 3, 4, 8], 9));
/// ```
pub fn exclusive_prefix_sum<T: Zero + Clone + Send + Sync>(items: &mut [T]) -> T {
    match wrapping_addition() {
        Some(wrapping_add) => sum_integers::<Exclusive, T>(items, wrapping_add),
        None => exclusive_scan(items, T::zero(), T::add),
    }
}

/// Replaces each item with the combination of all items up to and including it.
///
/// `op` must be associative, and need not be commutative. It is applied about twice for each item,
/// in a grouping that depends only on the length, so every run gives the same result. If it panics,
/// the slice is left partly scanned.
///
/// Work O(n). With blocks of b items (some thousands), the span is O(b + n / b) and the extra memory
/// O(n / b).
///
/// ```
/// let mut prices = [3, 1, 4, 1, 5];
/// fj_algos::scan(&mut prices, |a, b| a.max(b));
/// assert_eq!(prices, [3, 3, 4, 4, 5]);
/// ```
pub fn scan<T: Clone + Send + Sync>(items: &mut [T], op: impl Fn(T, T) -> T + Sync) {
    let scan_block = |block: &mut [T]| {
        let (first, rest) = block.split_first_mut().expect("no block is empty");
        Inclusive::scan(rest, first.clone(), &op)
    };
    if !items.is_empty() {
        scan_any(items, scan_block, &op);
    }
}

/// Replaces each item with the combination of all items before it, and returns that of all items.
///
/// The first item becomes `identity`, which `op` must leave other values unchanged by. Otherwise
/// this is like [`scan`].
///
/// ```
/// let mut sides = [2, 3, 4];
/// let volume = fj_algos::exclusive_scan(&mut sides, 1, |a, b| a * b);
/// assert_eq!((sides, volume), ([1, 2, 6], 24));
/// ```
pub fn exclusive_scan<T: Clone + Send + Sync>(
    items: &mut [T],
    identity: T,
    op: impl Fn(T, T) -> T + Sync,
) -> T {
    scan_any(items, |block| Exclusive::scan(block, identity.clone(), &op), &op)
}
