//! Moves items into the order of their sorted records.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::ptr;

use super::Layout;
use crate::blocks::{block_len, for_each_block};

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

    pub(crate) fn len(&self) -> usize {
        self.records.len()
    }

    /// Copies each slot of `from` to its place in `to`.
    pub(crate) fn gather<T: Send>(&self, from: &mut [MaybeUninit<T>], to: &mut [MaybeUninit<T>]) {
        assert!(from.len() == self.len() && to.len() == self.len());
        let (source, layout) = (Source(from.as_ptr()), self.layout);
        let block_len = block_len::<T>().min(block_len::<u64>());
        for_each_block((&self.records[..], to), block_len, |(records, slots)| {
            for (&record, slot) in records.iter().zip(slots) {
                // SAFETY: the index is below the length, and nothing writes to `from` now.
                unsafe { source.copy(layout.index(record), slot) };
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
