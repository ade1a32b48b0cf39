//! Unstable sorting and selection, in place.
//!
//! A sort first looks for order that is already there. Otherwise it splits the slice around sampled
//! pivots until each thread has several parts, and std's sort finishes those. Primitive integers go
//! to the [vector kernels](crate::primitive) instead.
//!
//! On p threads: work O(n log n) whatever the input, span O((n / p) log n), and O(p) extra memory.
//! Nearly sorted input takes work O(n log p + k log n) for k stray items, and buffers for them of at
//! most about a sixteenth of the input's size.

pub(crate) mod nearly_sorted;
mod reinsert;
pub(crate) mod select;
mod splitting;
mod strays;

use std::cmp::Ordering;
use std::ops::Range;

use crate::order::Order;
use crate::presorted::settle_if_presorted;
use crate::primitive;

/// Sorts a part of the slice. It is not generic, so that the code around it is compiled once.
type SortPart<'a, T> = &'a (dyn Fn(&mut [T]) + Sync);

/// Sorts `items` in place. Equal items may change places.
///
/// Primitive integers are sorted with vector instructions. Input that is sorted, reversed, nearly
/// so, or has few distinct values takes less time than random input. The vector code is slow
/// unless it is optimised, which `[profile.dev.package.fj-algos] opt-level = 3` does for debug builds.
///
/// On p threads: work O(n log n) whatever the input, and span O((n / p) log n). Extra memory is at
/// most a tenth of the input's size or 300 kB a thread, and almost none for shuffled items that are
/// not integers. If a comparison panics or is inconsistent, the slice still holds each item once.
///
/// ```
/// let mut numbers = [5, -3, 8, 0];
/// fj_algos::quicksort(&mut numbers);
/// assert_eq!(numbers, [-3, 0, 5, 8]);
/// ```
#[inline]
pub fn quicksort<T: Ord + Send>(items: &mut [T]) {
    if !primitive::try_sort_in_place(items) {
        sort(items, &T::lt, <[T]>::sort_unstable);
    }
}

/// [`quicksort`](fn@quicksort) in the order that `compare` gives.
///
/// ```
/// let mut numbers = [5, -3, 8, 0];
/// fj_algos::quicksort_by(&mut numbers, |a, b| b.cmp(a));
/// assert_eq!(numbers, [8, 5, 0, -3]);
/// ```
#[inline]
pub fn quicksort_by<T: Send>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering + Sync) {
    sort(items, &|a, b| compare(a, b).is_lt(), |leaf| leaf.sort_unstable_by(&compare));
}

/// [`quicksort`](fn@quicksort) in the order of the keys, which are computed for each comparison.
///
/// ```
/// let mut words = ["three", "one", "four"];
/// fj_algos::quicksort_by_key(&mut words, |word| word.len());
/// assert_eq!(words, ["one", "four", "three"]);
/// ```
#[inline]
pub fn quicksort_by_key<T: Send, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Sync) {
    sort(items, &|a, b| key(a) < key(b), |leaf| leaf.sort_unstable_by_key(&key));
}

#[inline]
fn sort<T: Send>(
    items: &mut [T],
    is_less: &(impl Fn(&T, &T) -> bool + Sync),
    sort_serially: impl Fn(&mut [T]) + Sync,
) {
    if items.len() < nearly_sorted::MIN_LEN || size_of::<T>() == 0 {
        sort_serially(items);
    } else {
        sort_long(items, is_less, sort_serially);
    }
}

/// Out of line, so that a short sort does not pay for its stack frame.
#[inline(never)]
fn sort_long<T: Send>(
    items: &mut [T],
    is_less: &(impl Fn(&T, &T) -> bool + Sync),
    sort_serially: impl Fn(&mut [T]) + Sync,
) {
    if !settle_if_presorted(items, is_less) {
        nearly_sorted::sort(items, is_less, &|items| {
            splitting::sort(items, is_less, &sort_serially);
        });
    }
}

/// The items that a merge of the sorted `items[..middle]` and `items[middle..]` would move.
fn overlap<T>(items: &[T], middle: usize, order: &impl Order<T>) -> Range<usize> {
    let (left @ [.., left_max], right @ [right_min, ..]) = items.split_at(middle) else {
        return 0..0;
    };
    left.partition_point(|item| !order.is_less(right_min, item))
        ..middle + right.partition_point(|item| order.is_less(item, left_max))
}
