//! Floats are sorted as signed integers, once the magnitude bits of the negative ones are inverted.

use bytemuck::cast_slice_mut;

use super::key::Key;
use super::quicksort::Room;
use super::runs::settle_if_presorted;
use super::{Job, Primitive};
use fj_iter::plumbing::vectorize;

use crate::blocks::{block_len, reduce_blocks};

/// Sorts floats in the order of `total_cmp`, in place.
///
/// That order is: negative NaNs, negative numbers, `-0.0`, `0.0`, positive numbers, positive NaNs.
/// Every item keeps its bits. Work, span and memory are those of [`quicksort`](fn@crate::quicksort).
///
/// ```
/// let mut readings = [2.5, f64::INFINITY, -1.0, 0.0];
/// fj_algos::sort_floats(&mut readings);
/// assert_eq!(readings, [-1.0, 0.0, 2.5, f64::INFINITY]);
/// ```
pub fn sort_floats<F: Float>(items: &mut [F]) {
    F::sort(items);
}

/// `f32` or `f64`.
pub trait Float: sealed::Sealed {}

impl Float for f32 {}
impl Float for f64 {}

mod sealed {
    pub trait Sealed: Sized {
        fn sort(items: &mut [Self]);
    }
}

impl sealed::Sealed for f32 {
    fn sort(items: &mut [Self]) {
        sort_bits::<i32>(cast_slice_mut(items));
    }
}

impl sealed::Sealed for f64 {
    fn sort(items: &mut [Self]) {
        sort_bits::<i64>(cast_slice_mut(items));
    }
}

fn sort_bits<K: Key + Primitive>(bits: &mut [K]) {
    /// Up to here, converting twice costs more than converting in each comparison.
    const TINY_LEN: usize = 16;

    if bits.len() <= TINY_LEN {
        return bits.sort_unstable_by_key(|&bits| convert(bits));
    }
    if settle_if_presorted(bits, convert) {
        return;
    }
    let any_negative = convert_all(bits);
    K::run(bits, Job::Sort(Room::Little));
    if any_negative {
        let negatives = bits.partition_point(|&bits| bits < K::zeroed());
        convert_all(&mut bits[..negatives]);
    }
}

/// Turns a float's bits into an integer of the same order, and back.
#[inline(always)]
fn convert<K: Key>(bits: K) -> K {
    bits ^ if bits < K::zeroed() { K::ALL.max } else { K::zeroed() }
}

/// Returns whether any item is negative.
fn convert_all<K: Key>(bits: &mut [K]) -> bool {
    let convert_block = |block: &mut [K]| {
        vectorize(
            #[inline(always)]
            || {
                let any_negative =
                    block.iter().fold(false, |any, &bits| any | (bits < K::zeroed()));
                if any_negative {
                    block.iter_mut().for_each(|bits| *bits = convert(*bits));
                }
                any_negative
            },
        )
    };
    reduce_blocks(bits, block_len::<K>(), convert_block, |left, right| left | right)
}
