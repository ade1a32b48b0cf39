//! Merges a few sorted items into the sorted run before them.
#![allow(unsafe_code)]

use std::ptr;

use fj_core::join;

/// Items for each stray that may be buffered at once, which bounds the extra memory.
const ITEMS_PER_BUFFERED: usize = 64;

/// So many strays may always be buffered.
const MIN_BUFFER_LEN: usize = 128;

/// Merges `items[..run_len]` and the strays after them.
pub(super) fn reinsert<T: Send>(
    items: &mut [T],
    run_len: usize,
    is_less: &(impl Fn(&T, &T) -> bool + Sync),
) {
    // Each buffered stray also takes a word for its place.
    let buffer_bytes = size_of_val(items) / ITEMS_PER_BUFFERED;
    let buffer_len = buffer_bytes / (size_of::<T>() + size_of::<usize>());
    reinsert_by(buffer_len.max(MIN_BUFFER_LEN), items, run_len, is_less);
}

fn reinsert_by<T: Send>(
    buffer_len: usize,
    items: &mut [T],
    run_len: usize,
    is_less: &(impl Fn(&T, &T) -> bool + Sync),
) {
    let (run, strays) = items.split_at(run_len);
    if strays.len() <= buffer_len {
        let places = find_places(run, strays, is_less);
        return insert_at(items, &places);
    }
    // The lower half of the strays moves to the end of the part of the run that it belongs in.
    let half = strays.len() / 2;
    let cut = run.partition_point(|item| is_less(item, &strays[half]));
    items[cut..run_len + half].rotate_right(half);
    let (left, right) = items.split_at_mut(cut + half);
    join(
        || reinsert_by(buffer_len, left, cut, is_less),
        || reinsert_by(buffer_len, right, run_len - cut, is_less),
    );
}

/// How many items of `run` go before each stray. The counts never decrease.
fn find_places<T>(run: &[T], strays: &[T], is_less: &impl Fn(&T, &T) -> bool) -> Vec<usize> {
    // Twice the mean gap, so that the first window usually holds the place.
    let window_len = (2 * run.len() / strays.len().max(1)).next_power_of_two();
    let mut place = 0;
    let find_next = |stray| {
        while run.get(place + window_len - 1).is_some_and(|item| is_less(item, stray)) {
            place += window_len;
        }
        let window = &run[place..run.len().min(place + window_len)];
        place += window.partition_point(|item| is_less(item, stray));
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
