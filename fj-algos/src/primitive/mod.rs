//! Sorting and selection of primitive integers and floats.
//!
//! Equal integers cannot be told apart, so stable and unstable sorts share one algorithm: a quicksort
//! that partitions with vectors, on many threads while parts are few. Parts with few distinct values
//! are counted instead. Where vectors are narrow or threads are many, a long part is split many ways
//! at once; where vectors are narrow, a part that fits the cache is radix sorted.
//!
//! On p threads: work O(n log n), span O((n / p) log p + p), and a buffer for each thread of at most
//! 5 MB. Together the buffers take less than a tenth of the input's size, or less than its size for
//! [`try_sort`], beyond 300 kB for each thread.
//!
//! All of it is compiled here, once. A caller's crate gets only the tests of the item type.
#![allow(unsafe_code)]
// Other CPUs use only the portable kernels.
#![cfg_attr(
    not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")),
    allow(dead_code, unused_imports, unused_variables)
)]

mod counting;
mod floats;
mod kernels;
mod key;
mod multiway;
mod quicksort;
mod radix;
mod runs;
#[cfg(test)]
mod tests;
mod vector;

use bytemuck::cast_slice_mut;
use castaway::cast;
use fearless_simd::Level;

pub use floats::{Float, sort_floats};
use kernels::{Kernels, Lane, with_kernels};
use key::Key;
use quicksort::Room;
use runs::{Natural, settle_if_presorted};

use crate::blocks::block_len;
use crate::partition::Shares;
use crate::quicksort::nearly_sorted;
use crate::quicksort::select::Selector;

/// Up to here std's insertion sort is as fast as padding the items for a network.
const TINY_LEN: usize = 8;

/// Below this, sorting networks are faster than setting strays aside.
const MIN_ADAPTIVE_LEN: usize = 256;

/// Sorts `items` and returns true if `T` is a primitive integer; otherwise leaves them alone.
/// This may take a buffer of their size.
#[inline]
pub(crate) fn try_sort<T>(items: &mut [T]) -> bool {
    try_run(items, Job::Sort(Room::Plenty))
}

/// [`try_sort`] with no buffer of the input's size.
#[inline]
pub(crate) fn try_sort_in_place<T>(items: &mut [T]) -> bool {
    try_run(items, Job::Sort(Room::Little))
}

/// Like [`try_sort_in_place`], but puts only the item at `index` in its place.
#[inline]
pub(crate) fn try_select<T>(items: &mut [T], index: usize) -> bool {
    try_run(items, Job::Select(index))
}

/// Sorts packed records with no buffer of their size.
pub(crate) fn sort_u64_in_place(items: &mut [u64]) {
    Primitive::run(items, Job::Sort(Room::Little));
}

#[derive(Clone, Copy)]
enum Job {
    Sort(Room),
    Select(usize),
}

/// An item type with code of its own. The method is not generic, so that it is compiled only once.
trait Primitive: Sized {
    fn run(items: &mut [Self], job: Job);
}

macro_rules! primitives {
    ($($($item:ty),* => |$items:ident, $job:ident| $body:expr;)*) => {
        #[inline]
        fn try_run<T>(items: &mut [T], job: Job) -> bool {
            $($(if const { size_of::<T>() == size_of::<$item>() }
                && let Ok(items) = cast!(&mut *items, &mut [$item])
            {
                if items.len() > 1 {
                    Primitive::run(items, job);
                }
                return true;
            })*)*
            false
        }

        $($(impl Primitive for $item {
            #[inline(never)]
            fn run($items: &mut [Self], $job: Job) {
                $body
            }
        })*)*
    };
}

primitives! {
    u8, i8 => |items, job| run_on_bytes(items, job);
    u16, i16, u32, i32, u64, i64 => |items, job| run_on_lanes(items, job);
    usize => |items, job| match size_of::<usize>() {
        8 => u64::run(cast_slice_mut(items), job),
        _ => u32::run(cast_slice_mut(items), job),
    };
    isize => |items, job| match size_of::<isize>() {
        8 => i64::run(cast_slice_mut(items), job),
        _ => i32::run(cast_slice_mut(items), job),
    };
    // SAFETY: a `char` is laid out and ordered like a `u32`, and a job leaves the values it found.
    char => |items, job| u32::run(unsafe { &mut *(std::ptr::from_mut(items) as *mut [u32]) }, job);
    // SAFETY: likewise for a `bool` and a `u8`.
    bool => |items, job| u8::run(unsafe { &mut *(std::ptr::from_mut(items) as *mut [u8]) }, job);
}

fn run_on_lanes<K: Lane>(items: &mut [K], job: Job) {
    if items.len() <= TINY_LEN {
        return items.sort_unstable();
    }
    with_kernels(Level::new(), |kernels| run(items, job, kernels));
}

fn run<K: Key>(items: &mut [K], job: Job, kernels: &dyn Kernels<K>) {
    match job {
        Job::Sort(_) if settle_if_presorted(items, |item| item) => {}
        Job::Sort(room) if items.len() < MIN_ADAPTIVE_LEN => quicksort::sort(items, kernels, room),
        Job::Sort(room) => {
            nearly_sorted::sort(items, &Natural, &|items| quicksort::sort(items, kernels, room));
        }
        Job::Select(index) => select(items, index, kernels),
    }
}

fn select<K: Key>(items: &mut [K], index: usize, kernels: &dyn Kernels<K>) {
    let partition = |items: &mut [K], &pivot: &K, ties_go_low: bool| {
        let max_low = match ties_go_low {
            true => pivot,
            false if pivot == K::ALL.min => return 0,
            false => pivot.plus(u64::MAX),
        };
        quicksort::partition(items, max_low, kernels, Shares::of(items.len()))
    };
    // A vector partition repays its sample on far fewer items than a generic one.
    Selector { compare: K::cmp, partition: &partition, finish_len: 256 }.select(items, index);
}

/// Counting is linear, so it serves for selection too.
fn run_on_bytes<K: Key>(items: &mut [K], job: Job) {
    /// Up to here, 256 runs to write out cost more than widening the bytes for the vector kernels.
    const MAX_WIDENED_LEN: usize = 1024;

    if items.len() <= TINY_LEN {
        return items.sort_unstable();
    }
    if settle_if_presorted(items, |item| item) {
        return;
    }
    if items.len() > MAX_WIDENED_LEN {
        let piece_len = (Shares::of(items.len()).len() / 4).max(block_len::<u16>());
        return counting::sort_within(items, K::ALL, piece_len);
    }
    let wide = &mut [0; MAX_WIDENED_LEN][..items.len()];
    wide.iter_mut().zip(&*items).for_each(|(wide, item)| *wide = item.above(K::ALL.min) as u16);
    u16::run(wide, job);
    items.iter_mut().zip(wide).for_each(|(item, wide)| *item = K::ALL.min.plus((*wide).into()));
}
