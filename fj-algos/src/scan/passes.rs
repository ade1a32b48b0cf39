//! The two ways to scan a block before its carry is known.

use std::array;
use std::marker::PhantomData;
use std::mem::{needs_drop, replace};

use fj_core::plumbing::width;
use fj_iter::plumbing::{prefetch_after, vectorize};
use num_traits::Zero;

use super::chain::{Passes, scan_in_blocks};
use crate::blocks::{self, CLOSURE_BLOCK_LEN};

/// Integers that fit a core's own cache are summed sooner than they are fetched by another.
const SERIAL_INTEGER_BLOCKS: usize = 4;

/// A row of this many is totalled in vector registers, beside the scalar scan of another row.
const ROW_LEN: usize = 16;

/// Threads take alternate blocks, so each block restarts the prefetcher and should be long; but a
/// thread's two blocks have to fit its second-level cache.
const fn block_len<T>() -> usize {
    2 * blocks::block_len::<T>()
}

/// Whether an item's result includes the item.
pub(super) trait Step: Sync {
    /// Overwrites `item` with its result, and returns the carry for the next.
    fn step<T: Clone>(carry: T, item: &mut T, op: impl Fn(T, T) -> T) -> T;

    /// The serial loop.
    fn scan<T: Clone>(items: &mut [T], carry: T, op: impl Fn(T, T) -> T) -> T {
        items.iter_mut().fold(carry, |carry, item| Self::step(carry, item, &op))
    }
}

pub(super) struct Inclusive;

impl Step for Inclusive {
    fn step<T: Clone>(carry: T, item: &mut T, op: impl Fn(T, T) -> T) -> T {
        *item = op(carry, item.clone());
        item.clone()
    }
}

pub(super) struct Exclusive;

impl Step for Exclusive {
    fn step<T: Clone>(carry: T, item: &mut T, op: impl Fn(T, T) -> T) -> T {
        op(carry.clone(), replace(item, carry))
    }
}

/// Scans by any `op`, given the serial scan of one block. Returns the total.
pub(super) fn scan_any<T: Clone + Send + Sync>(
    items: &mut [T],
    scan_block: impl Fn(&mut [T]) -> T + Sync,
    op: impl Fn(T, T) -> T + Sync,
) -> T {
    let block_len = if needs_drop::<T>() { CLOSURE_BLOCK_LEN } else { block_len::<T>() };
    if items.len() <= block_len {
        return scan_block(items);
    }
    scan_in_blocks(items, block_len, &ScanThenCarry { scan_block, op })
}

/// Scans each block on its own, then combines its carry with each item. A block thus ends on exactly
/// the next one's carry, so that running sums of floats never step back by rounding.
struct ScanThenCarry<ScanBlock, Op> {
    scan_block: ScanBlock,
    op: Op,
}

impl<T: Clone, ScanBlock, Op> Passes<T> for ScanThenCarry<ScanBlock, Op>
where
    ScanBlock: Fn(&mut [T]) -> T + Sync,
    Op: Fn(T, T) -> T + Sync,
{
    fn total(&self, block: &mut [T]) -> T {
        (self.scan_block)(block)
    }

    fn combine(&self, left: T, right: T) -> T {
        (self.op)(left, right)
    }

    fn finish(&self, block: &mut [T], carry: Option<T>) {
        let Some(carry) = carry else { return };
        vectorize(
            #[inline(always)]
            move || {
                let carry = carry;
                block.iter_mut().for_each(|item| *item = (self.op)(carry.clone(), item.clone()));
            },
        );
    }
}

/// The prefix sums of primitive integers. Returns the total.
pub(super) fn sum_integers<S: Step, T: Zero + Clone + Send + Sync>(
    items: &mut [T],
    wrapping_add: impl Fn(T, T) -> T + Sync,
) -> T {
    if items.len() <= SERIAL_INTEGER_BLOCKS * block_len::<T>() || width() == 1 {
        return S::scan(items, T::zero(), T::add);
    }
    scan_in_blocks(items, block_len::<T>(), &SumThenScan { wrapping_add, step: PhantomData::<S> })
}

/// Adds up each block with wrapping, then runs the serial loop over it from its carry. Only that loop
/// checks for overflow, and up to the first overflow its sums are the true ones.
struct SumThenScan<S, Add> {
    wrapping_add: Add,
    step: PhantomData<S>,
}

impl<T: Zero + Clone, S: Step, Add: Fn(T, T) -> T + Sync> Passes<T> for SumThenScan<S, Add> {
    fn total(&self, block: &mut [T]) -> T {
        block.iter().cloned().fold(T::zero(), &self.wrapping_add)
    }

    fn combine(&self, left: T, right: T) -> T {
        (self.wrapping_add)(left, right)
    }

    fn finish(&self, block: &mut [T], carry: Option<T>) {
        S::scan(block, carry.unwrap_or_else(T::zero), T::add);
    }

    fn finish_and_total(&self, cached: &mut [T], carry: Option<T>, fresh: &mut [T]) -> T {
        let (fresh_rows, fresh_rest) = fresh.as_chunks_mut::<ROW_LEN>();
        let (cached, cached_rest) = cached.split_at_mut(fresh_rows.len() * ROW_LEN);
        let mut carry = carry.unwrap_or_else(T::zero);
        let mut totals: [T; ROW_LEN] = array::from_fn(|_| T::zero());
        for (row, terms) in cached.as_chunks_mut::<ROW_LEN>().0.iter_mut().zip(fresh_rows) {
            prefetch_after(terms);
            for (total, term) in totals.iter_mut().zip(terms) {
                *total = self.combine(total.clone(), term.clone());
            }
            carry = S::scan(row, carry, T::add);
        }
        self.finish(cached_rest, Some(carry));
        self.combine(self.total(&mut totals), self.total(fresh_rest))
    }
}
