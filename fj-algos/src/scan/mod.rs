//! Prefix sums and scans, in place.
//!
//! All of them read memory once, in cache-sized blocks (see `chain`). Work is O(n). The span is one
//! block, plus one application of the operator for each block, and the extra memory is a few words
//! and two items for each block.

mod chain;

use std::mem::{needs_drop, replace};

use fj_core::plumbing::width;
use num_traits::Zero;

use self::chain::Passes;
use crate::blocks::{CLOSURE_BLOCK_LEN, block_len};
use crate::kinds::{is_integer, set_to_wrapping_sum};
use crate::vectorized::vectorized;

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
    if is_integer::<T>() {
        sum_integers(items, |block, carry| scan_onto(block, carry, T::add));
    } else {
        scan(items, T::add);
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
    if is_integer::<T>() {
        sum_integers(items, |block, carry| exclusive_scan_onto(block, carry, T::add))
    } else {
        exclusive_scan(items, T::zero(), T::add)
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
        scan_onto(rest, first.clone(), &op)
    };
    if !items.is_empty() {
        scan_then_carry(items, scan_block, &op);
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
    scan_then_carry(items, |block| exclusive_scan_onto(block, identity.clone(), &op), &op)
}

/// Scans each block on its own, then combines its carry with each item. A block thus ends on exactly
/// the next one's carry, so that running sums of floats never step back by rounding.
fn scan_then_carry<T: Clone + Send + Sync>(
    items: &mut [T],
    scan_block: impl Fn(&mut [T]) -> T + Sync,
    op: &(impl Fn(T, T) -> T + Sync),
) -> T {
    let block_len = if needs_drop::<T>() { CLOSURE_BLOCK_LEN } else { block_len::<T>() };
    if items.len() <= block_len {
        return scan_block(items);
    }
    let finish = |block: &mut [T], carry: Option<T>| {
        let Some(carry) = carry else { return };
        vectorized(
            #[inline(always)]
            move || block.iter_mut().for_each(|item| *item = op(carry.clone(), item.clone())),
        );
    };
    Passes { total: scan_block, combine: op, finish }.run(items, block_len)
}

/// Adds up each block with wrapping, then runs the serial loop over it from its carry. Only that loop
/// checks for overflow, and up to the first overflow its sums are the true ones.
fn sum_integers<T: Zero + Clone + Send + Sync>(
    items: &mut [T],
    scan_block: impl Fn(&mut [T], T) -> T + Sync,
) -> T {
    if items.len() <= 2 * block_len::<T>() || width() == 1 {
        return scan_block(items, T::zero());
    }
    let wrapping_sum = |items: &[T]| {
        let mut total = T::zero();
        set_to_wrapping_sum(&mut total, items);
        total
    };
    let total = |block: &mut [T]| wrapping_sum(block);
    let combine = |a, b| wrapping_sum(&[a, b]);
    let finish = |block: &mut [T], carry: Option<T>| {
        scan_block(block, carry.unwrap_or_else(T::zero));
    };
    Passes { total, combine, finish }.run(items, block_len::<T>())
}

fn scan_onto<T: Clone>(items: &mut [T], carry: T, op: impl Fn(T, T) -> T) -> T {
    items.iter_mut().fold(carry, |carry, item| {
        *item = op(carry, item.clone());
        item.clone()
    })
}

fn exclusive_scan_onto<T: Clone>(items: &mut [T], carry: T, op: impl Fn(T, T) -> T) -> T {
    items.iter_mut().fold(carry, |carry, item| op(carry.clone(), replace(item, carry)))
}
