//! Unstable sorting in place.

use std::cmp::Ordering;

/// Sorts `items`; equal ones may change places.
pub fn quicksort<T: Ord + Send>(items: &mut [T]) {
    if !crate::primitive::try_sort(items) {
        quicksort_by(items, T::cmp);
    }
}

/// Sorts `items` by `compare`; equal ones may change places.
pub fn quicksort_by<T: Send>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering + Sync) {
    items.sort_unstable_by(compare);
}

/// Sorts `items` by `key`; those with equal keys may change places.
pub fn quicksort_by_key<T: Send, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Sync) {
    quicksort_by(items, |a, b| key(a).cmp(&key(b)));
}
