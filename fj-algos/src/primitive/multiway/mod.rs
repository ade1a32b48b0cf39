//! Partitions integers in place into many buckets of equal width, in two passes over memory.
//!
//! The plan is that of IPS⁴o (Axtmann, Witt, Ferizovic and Sanders, 2017). Each thread deals items
//! onto a pile for each bucket, and writes a pile back as a block when it is full. Threads then carry
//! the blocks to their buckets, and what is left on the piles fills the gaps at each bucket's ends.
//!
//! On p threads: work O(n), an expected span of O(log n + p), and extra memory of 128 kB for each
//! thread and under a twentieth of the input's size.

mod carry;
mod deal;
mod grid;
mod slot;

use fj_iter::prelude::*;

use self::carry::{Bucket, carry};
use self::deal::{Piles, deal};
pub(super) use self::grid::Grid;
use self::slot::Slot;
use super::key::Key;
use crate::blocks::for_each_block;

/// With more, the piles would crowd the second-level cache.
const MAX_BUCKETS: usize = 128;

/// Moving this much takes longer than finding its place.
const fn slot_len<K>() -> usize {
    1024 / size_of::<K>()
}

/// Moves each item to its bucket, and hands each bucket to `finish` as soon as it is whole.
pub(super) fn partition<K: Key>(
    items: &mut [K],
    grid: Grid<K>,
    finish: &(dyn Fn(usize, &mut [K]) + Sync),
) {
    let start = items.as_ptr().addr();
    let (blocks, tail) = items.split_at_mut(items.len() - items.len() % slot_len::<K>());
    let mut slots: Vec<_> = blocks.fj_par_chunks_mut(slot_len::<K>()).map(Slot::new).collect();
    let piles = deal(&mut slots, tail, grid);
    let buckets = lay_out(&piles, grid.len());
    carry(&slots, start, &buckets, grid);

    let mut rest = items;
    let mut parts: Vec<_> =
        buckets.iter().filter_map(|bucket| rest.split_off_mut(..bucket.len())).collect();
    for_each_block((0..parts.len(), &mut parts[..]), 1, |(indices, parts)| {
        for (index, part) in indices.zip(parts) {
            buckets[index].fill_gaps(part, piles.iter().map(|piles| piles.left_on(index)));
            finish(index, part);
        }
    });
}

fn lay_out<K: Key>(all_piles: &[Piles<K>], buckets: usize) -> Vec<Bucket<K>> {
    let mut end = 0;
    let next_bucket = |bucket| {
        let start = end;
        end += all_piles.iter().map(|piles| piles.count(bucket)).sum::<usize>();
        Bucket::new(start..end)
    };
    (0..buckets).map(next_bucket).collect()
}
