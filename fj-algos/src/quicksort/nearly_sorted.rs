//! Sorts input that is nearly in order, in about linear time.
//!
//! Two kinds of disorder are cheap. Items that lie near their places, such as timestamps from several
//! sources, are put right by sorting short blocks. A few strays that lie anywhere are set aside,
//! sorted and reinserted.

use super::reinsert::reinsert;
use super::strays::set_strays_aside;
use super::{SortPart, overlap};
use crate::blocks::for_each_block;
use crate::order::Order;
use crate::partition::Shares;
use crate::presorted::reverse;

/// Evenly spaced items that are looked at to guess what order there is.
const PROBES: usize = 24;

/// Of the probes, so many may be out of order by chance.
const TOLERATED: usize = 2;

/// For fewer items, probing costs more than a few percent of sorting them.
pub(super) const MIN_LEN: usize = 64;

/// Sweeping this many items takes about as long as waking a thread does.
const MIN_PART_LEN: usize = 16 << 10;

/// Blocks are so much longer than the distance between items and their places that few are sorted twice.
const BLOCK_PER_REACH: usize = 8;

/// Sorts at least [`MIN_LEN`] items, and leaves whatever is not nearly in order to `sort_shuffled`.
pub(crate) fn sort<T: Send, O: Order<T>>(
    items: &mut [T],
    order: &O,
    sort_shuffled: SortPart<'_, T>,
) {
    // Looking across half the slice tells one run from several.
    let (half, spacing) = (items.len() / 2, items.len() / PROBES);
    let descends = |a: &T, b: &T| order.is_less(b, a);
    match count_pairs(items, half, PROBES / 2, descends) {
        ..=TOLERATED => {}
        descents if descents >= PROBES / 2 - TOLERATED => reverse(items),
        _ => return sort_shuffled(items),
    }
    let ascends_at = |items: &[T], gap| count_pairs(items, gap, PROBES, descends) <= 2 * TOLERATED;
    // With only a few blocks, sorting them is most of a full sort.
    let max_reach = items.len() / (8 * BLOCK_PER_REACH);
    let mut gaps = (0..).map(|step| 1 << (2 * step)).take_while(|&gap| gap <= max_reach);
    match gaps.find(|&gap| ascends_at(items, gap)) {
        Some(1) if ascends_at(items, spacing) => {}
        Some(reach @ 2..) => sort_locally(items, BLOCK_PER_REACH * reach, order, sort_shuffled),
        _ => return sort_shuffled(items),
    }

    let part_len = Shares::of(items.len()).len().max(MIN_PART_LEN);
    let run_len = set_strays_aside(items, part_len, order);
    if items.len() - run_len > items.len() / O::ITEMS_PER_STRAY {
        return sort_shuffled(items);
    }
    sort_shuffled(&mut items[run_len..]);
    reinsert(items, run_len, part_len, order);
}

/// Of `pairs` evenly spaced pairs of items `gap` apart, how many satisfy `test`.
fn count_pairs<T>(items: &[T], gap: usize, pairs: usize, test: impl Fn(&T, &T) -> bool) -> usize {
    let spacing = (items.len() - gap) / pairs;
    let firsts = (0..pairs).map(|pair| pair * spacing + spacing / 2);
    firsts.filter(|&first| test(&items[first], &items[first + gap])).count()
}

/// Sorts each block, and then the items that belong across its ends.
fn sort_locally<T: Send>(
    items: &mut [T],
    block_len: usize,
    order: &impl Order<T>,
    sort_shuffled: SortPart<'_, T>,
) {
    for_each_block(&mut *items, block_len, sort_shuffled);
    let half = block_len / 2;
    for_each_block(&mut items[half..], block_len, |seam| {
        let misplaced = overlap(seam, half.min(seam.len()), order);
        sort_shuffled(&mut seam[misplaced]);
    });
}
