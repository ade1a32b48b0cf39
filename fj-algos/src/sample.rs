//! Samples of a slice, from which pivots are chosen.

use crate::blocks::{Blocks, for_each_block};

/// One position in each of `count` equal stretches of `0..len`, where `0 < count <= len`.
///
/// The offsets within the stretches are scrambled, so that periodic input does not bias the sample.
pub(crate) fn sample_positions(len: usize, count: usize) -> impl Iterator<Item = usize> {
    const MULTIPLIER: u64 = 0xd134_2543_de82_ef95;
    let stretch = len / count;
    let mut state = len as u64;
    (0..count).map(move |index| {
        state = state.wrapping_mul(MULTIPLIER).wrapping_add(1);
        index * stretch + ((u128::from(state) * stretch as u128) >> u64::BITS) as usize
    })
}

/// Items for each sampled one, at least. It keeps the cost of a sample, and the disorder that
/// gathering it causes, below one percent.
pub(crate) const SAMPLE_SPACING: usize = 256;

/// Moves a sample of up to `count` items to the front, and returns it and the other items. There
/// must be at least [`SAMPLE_SPACING`] items.
pub(crate) fn gather_sample<T: Send>(items: &mut [T], count: usize) -> (&mut [T], &mut [T]) {
    /// The median of fewer items is too often a poor pivot.
    const MIN_COUNT: usize = 15;
    /// This many cache misses take longer than a steal.
    const BLOCK_LEN: usize = 256;

    let count = count.min(items.len() / SAMPLE_SPACING).max(MIN_COUNT);
    let (sample, rest) = items.split_at_mut(count);
    let stretch = rest.len() / count;
    let stretches = Blocks { work: &mut rest[..count * stretch], block_len: stretch };
    for_each_block((&mut *sample, stretches), BLOCK_LEN, |(slots, Blocks { work: items, .. })| {
        for (position, slot) in sample_positions(items.len(), slots.len()).zip(slots) {
            std::mem::swap(slot, &mut items[position]);
        }
    });
    (sample, rest)
}

/// Moves the first `count` items behind the others, in any order. This returns the high part of a
/// sample to the high side of a partition.
pub(crate) fn swap_ends<T>(items: &mut [T], count: usize) {
    let moved = count.min(items.len() - count);
    let (front, back) = items.split_at_mut(items.len() - moved);
    front[..moved].swap_with_slice(back);
}
