//! The first pass: the slice becomes blocks whose items share a bucket.

use std::array;
use std::hint::cold_path;

use fj_core::plumbing::{Claims, divide};
use fj_iter::plumbing::{prefetch_after, vectorize};

use super::slot::{Content, Slot};
use super::{Grid, MAX_BUCKETS, slot_len};
use crate::primitive::key::Key;
use crate::stock::Stock;

/// Items whose buckets are found together, with vectors.
const BATCH: usize = 32;

/// Dealing this many takes about as long as a steal.
const SLOTS_PER_CLAIM: usize = 32;

/// What one thread has dealt.
pub(super) struct Piles<K> {
    /// Room for a block for each bucket.
    items: Vec<K>,
    heights: [u32; MAX_BUCKETS],
    blocks_written: [usize; MAX_BUCKETS],
}

impl<K> Piles<K> {
    /// The items of `bucket` that were not written back.
    pub(super) fn left_on(&self, bucket: usize) -> &[K] {
        &self.items[bucket * slot_len::<K>()..][..self.heights[bucket] as usize]
    }

    /// How many items were dealt to `bucket`.
    pub(super) fn count(&self, bucket: usize) -> usize {
        self.blocks_written[bucket] * slot_len::<K>() + self.heights[bucket] as usize
    }
}

/// Deals the items of `slots`, and the `tail` that is too short for one.
pub(super) fn deal<K: Key>(slots: &mut [Slot<'_, K>], tail: &[K], grid: Grid<K>) -> Vec<Piles<K>> {
    let dealers = Stock::new();
    let deal_run = |mut run: Claims<'_, _>| {
        let mut dealer = dealers.take().unwrap_or_else(Dealer::new);
        while let Some(slots) = run.next_block() {
            dealer.deal_slots(slots, grid);
        }
        dealers.put_back(dealer);
    };
    divide(slots, SLOTS_PER_CLAIM, deal_run, |(), ()| ());
    let mut dealers = dealers.into_vec();
    dealers[0].put_all(tail.iter().map(|&item| (item, grid.bucket_of(item))));
    dealers.into_iter().map(|dealer| dealer.piles).collect()
}

struct Dealer<'a, 'items, K> {
    piles: Piles<K>,
    /// Slots that were read and not yet refilled. They have room for all that is on the piles.
    vacant: Vec<&'a mut Content<'items, K>>,
}

impl<'a, 'items, K: Key> Dealer<'a, 'items, K> {
    fn new() -> Self {
        let items = vec![K::zeroed(); MAX_BUCKETS * slot_len::<K>()];
        Self { piles: Piles { items, heights: [0; _], blocks_written: [0; _] }, vacant: Vec::new() }
    }

    fn deal_slots(&mut self, slots: &'a mut [Slot<'items, K>], grid: Grid<K>) {
        vectorize(
            #[inline(always)]
            move || {
                for content in slots.iter_mut().map(Slot::content) {
                    for batch in content.items.as_chunks().0 {
                        self.deal_batch(batch, grid);
                    }
                    self.vacant.push(content);
                }
            },
        );
    }

    #[inline(always)]
    fn deal_batch(&mut self, batch: &[K; BATCH], grid: Grid<K>) {
        prefetch_after(batch);
        let buckets: [u32; BATCH] = array::from_fn(|at| grid.bucket_of(batch[at]) as u32);
        for (items, buckets) in batch.as_chunks::<4>().0.iter().zip(buckets.as_chunks::<4>().0) {
            self.put_all(items.iter().zip(buckets).map(|(&item, &bucket)| (item, bucket as usize)));
        }
    }

    #[inline(always)]
    fn put_all(&mut self, items: impl Iterator<Item = (K, usize)>) {
        let (Piles { items: piles, heights, blocks_written }, len) =
            (&mut self.piles, slot_len::<K>());
        let piles = &mut piles[..MAX_BUCKETS * len];
        for (item, bucket) in items {
            let bucket = bucket % MAX_BUCKETS;
            let (pile, mut height) = (&mut piles[bucket * len..][..len], heights[bucket] as usize);
            // By waiting for one item too many, a pile never needs the slot that is being read.
            if height >= len {
                cold_path();
                self.vacant.pop().expect("a full pile has emptied a slot").fill(pile);
                blocks_written[bucket] += 1;
                height = 0;
            }
            heights[bucket] = height as u32 + 1;
            pile[height] = item;
        }
    }
}
