//! Moves items into the order of their sorted records.
#![allow(unsafe_code)]

use std::ptr;

use super::Layout;
use crate::blocks::{block_len, for_each_block};
use crate::scratch::scratch;

/// For each position, a record with the index of the item that belongs there.
pub(crate) struct Permutation {
    /// Holds every index below its length once. Only `keyed` builds records: it numbers them itself,
    /// and then only sorts them, and a sort keeps every element whatever its comparator does.
    records: Vec<u64>,
    layout: Layout,
}

impl Permutation {
    pub(super) fn new(records: Vec<u64>) -> Self {
        Self { layout: Layout::for_len(records.len()), records }
    }

    pub(crate) fn into_indices(self) -> Vec<usize> {
        let Self { mut records, layout } = self;
        for_each_block(&mut records[..], block_len::<u64>(), |records| {
            records.iter_mut().for_each(|record| *record = layout.index(*record) as u64);
        });
        // Where the two types are alike, this reuses the buffer and compiles to nothing.
        records.into_iter().map(|index| index as usize).collect()
    }

    /// Gathers the items into a buffer, in order, and copies them back.
    pub(crate) fn apply<T: Send>(self, items: &mut [T]) {
        assert_eq!(items.len(), self.records.len());
        let block_len = block_len::<T>().min(block_len::<u64>());
        let mut buffer = scratch::<T>(items.len());
        let source = Source(items.as_ptr());
        for_each_block((&self.records[..], &mut buffer[..]), block_len, |(records, slots)| {
            for (&record, slot) in records.iter().zip(slots) {
                // SAFETY: the index is below the length, and nothing writes to the items now.
                unsafe { source.copy(self.layout.index(record), slot.as_mut_ptr()) };
            }
        });
        for_each_block((&mut buffer[..], items), block_len, |(slots, items)| {
            // SAFETY: the buffer holds each item once, and no user code runs until all are back.
            unsafe {
                ptr::copy_nonoverlapping(slots.as_ptr().cast(), items.as_mut_ptr(), items.len())
            }
        });
    }
}

/// Items that many threads move out of, each taking different ones.
struct Source<T>(*const T);

// SAFETY: no item is reached from two threads, so sharing the source only sends items.
unsafe impl<T: Send> Sync for Source<T> {}

impl<T> Source<T> {
    /// # Safety
    /// `index` is in bounds, and `slot` is valid and apart from the source.
    unsafe fn copy(&self, index: usize, slot: *mut T) {
        // SAFETY: the caller's promise.
        unsafe { ptr::copy_nonoverlapping(self.0.add(index), slot, 1) }
    }
}
