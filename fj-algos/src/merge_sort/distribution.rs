//! One stable pass of a counting sort.
//!
//! Each item's bucket is stored as it is counted. The move itself thus runs no user code, and cannot
//! be led out of bounds by a key that changes its mind.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use fj_iter::prelude::*;

use crate::blocks::for_each_block;
use crate::scratch::touch_pages;

/// One for each value of a byte. Writing to more places at once would thrash the first-level cache.
const BUCKETS: usize = 256;

/// Long enough that a block writes many cache lines to each bucket.
const BLOCK_LEN: usize = 1 << 14;

/// Where each item of a slice goes.
pub(super) struct Distribution {
    buckets: Vec<u8>,
    /// For each block and bucket, the position of the first such item.
    starts: Vec<[usize; BUCKETS]>,
}

impl Distribution {
    pub(super) fn new<T: Send>(items: &mut [T], bucket_of: impl Fn(&T) -> u8 + Sync) -> Self {
        let buckets: Vec<u8> = items.fj_par_iter_mut().map(|item| bucket_of(item)).collect();
        let count = |block: usize| {
            let mut counts = [0; BUCKETS];
            let buckets = buckets[block * BLOCK_LEN..].iter().take(BLOCK_LEN);
            buckets.for_each(|&bucket| counts[usize::from(bucket)] += 1);
            counts
        };
        let blocks = (0..buckets.len().div_ceil(BLOCK_LEN)).into_fj_par_iter();
        let mut starts: Vec<_> = blocks.map(count).collect();

        let add = |a: [usize; BUCKETS], b: [usize; BUCKETS]| std::array::from_fn(|i| a[i] + b[i]);
        let mut bucket_starts = crate::exclusive_scan(&mut starts, [0; BUCKETS], add);
        crate::exclusive_prefix_sum(&mut bucket_starts);
        starts.fj_par_iter_mut().for_each(|starts| *starts = add(*starts, bucket_starts));
        Self { buckets, starts }
    }

    pub(super) fn len(&self) -> usize {
        self.buckets.len()
    }

    /// The positions at which one bucket ends and another begins.
    pub(super) fn into_cuts(self) -> Vec<usize> {
        let mut cuts = self.starts[0].to_vec();
        cuts.retain(|&cut| 0 < cut && cut < self.len());
        cuts.dedup();
        cuts
    }

    /// Copies each slot of `from` to its place in `to`.
    pub(super) fn scatter<T: Send>(&self, from: &mut [MaybeUninit<T>], to: &mut [MaybeUninit<T>]) {
        assert!(from.len() == self.len() && to.len() == self.len());
        touch_pages(to);
        let target = Target(to.as_mut_ptr());
        for_each_block((0..self.len(), from), BLOCK_LEN, |(block, slots)| {
            let mut places = self.starts[block.start / BLOCK_LEN].map(|start| target.at(start));
            for (slot, &bucket) in slots.iter().zip(&self.buckets[block]) {
                let place = &mut places[usize::from(bucket)];
                // SAFETY: `starts` was counted from `buckets`, so the places of all blocks and
                // buckets tile `to`.
                unsafe {
                    place.copy_from_nonoverlapping(slot, 1);
                    *place = place.add(1);
                }
            }
        });
    }
}

/// Slots that many threads fill, each its own.
struct Target<T>(*mut T);

// SAFETY: no slot is reached from two threads, so sharing the target only sends items.
unsafe impl<T: Send> Sync for Target<T> {}

impl<T> Target<T> {
    fn at(&self, index: usize) -> *mut T {
        self.0.wrapping_add(index)
    }
}
