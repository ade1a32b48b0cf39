//! Merges a few sorted items into the sorted run before them.
#![allow(unsafe_code)]

use std::ptr;

use fj_core::join;

use crate::order::Order;
use crate::presorted::rotate_left;

/// Items for each stray that may be buffered at once, which bounds the extra memory.
const ITEMS_PER_BUFFERED: usize = 16;

/// So many strays may always be buffered.
const MIN_BUFFER_LEN: usize = 128;

/// Merges `items[..run_len]` and the strays after them. One thread merges up to `part_len` items.
pub(super) fn reinsert<T: Send>(
    items: &mut [T],
    run_len: usize,
    part_len: usize,
    order: &impl Order<T>,
) {
    // Each buffered stray also takes a word for its place.
    let buffer_bytes = part_len.min(items.len()) / ITEMS_PER_BUFFERED * size_of::<T>();
    let buffer_len = (buffer_bytes / (size_of::<T>() + size_of::<usize>())).max(MIN_BUFFER_LEN);
    merge(items, run_len, &|run_len, strays| run_len <= part_len && strays <= buffer_len, order);
}

/// Cuts the merge in two by a rotation, until `is_small` accepts the lengths of a run and its strays.
fn merge<T: Send>(
    items: &mut [T],
    run_len: usize,
    is_small: &(dyn Fn(usize, usize) -> bool + Sync),
    order: &impl Order<T>,
) {
    let (run, strays) = items.split_at(run_len);
    if run.is_empty() || strays.is_empty() {
        return;
    }
    if is_small(run.len(), strays.len()) {
        let places = find_places(run, strays, order);
        return insert_at(items, &places);
    }
    let halve = |longer: &[T], shorter: &[T]| {
        let half = longer.len() / 2;
        (half, shorter.partition_point(|item| order.is_less(item, &longer[half])))
    };
    let (low_run, low_strays) = if run.len() >= strays.len() {
        halve(run, strays)
    } else {
        let (low_strays, low_run) = halve(strays, run);
        (low_run, low_strays)
    };
    rotate_left(&mut items[low_run..run_len + low_strays], run_len - low_run);
    let (low, high) = items.split_at_mut(low_run + low_strays);
    join(
        || merge(low, low_run, is_small, order),
        || merge(high, run_len - low_run, is_small, order),
    );
}

/// How many items of `run` go before each stray. The counts never decrease.
fn find_places<T>(run: &[T], strays: &[T], order: &impl Order<T>) -> Vec<usize> {
    // A few steps for the mean gap: they stream through memory, which a binary search does not.
    let window_len = (run.len() / (4 * strays.len() + 1)).next_power_of_two();
    let mut place = 0;
    let find_next = |stray| {
        while run.get(place + window_len - 1).is_some_and(|item| order.is_less(item, stray)) {
            place += window_len;
        }
        let window = &run[place..run.len().min(place + window_len)];
        place += window.partition_point(|item| order.is_less(item, stray));
        place
    };
    strays.iter().map(find_next).collect()
}

/// Moves each of the last `places.len()` items behind that many of the items before those.
fn insert_at<T>(items: &mut [T], places: &[usize]) {
    let run_len = items.len().checked_sub(places.len()).expect("a place for each stray");
    assert!(places.is_sorted() && places.last().is_none_or(|&place| place <= run_len));
    let mut buffer = Box::<[T]>::new_uninit_slice(places.len());
    let (items, strays) = (items.as_mut_ptr(), buffer.as_mut_ptr().cast::<T>());
    // SAFETY: copying the strays out leaves a hole of their number after `items[..unmoved]`. Each
    // step moves the hole down to `place`, which the assertion keeps within `..=unmoved`, and fills
    // its last slot. Nothing can panic meanwhile, and at the end no hole is left.
    unsafe {
        ptr::copy_nonoverlapping(items.add(run_len), strays, places.len());
        let mut unmoved = run_len;
        for (index, &place) in places.iter().enumerate().rev() {
            ptr::copy(items.add(place), items.add(place + index + 1), unmoved - place);
            ptr::copy_nonoverlapping(strays.add(index), items.add(place + index), 1);
            unmoved = place;
        }
    }
}
