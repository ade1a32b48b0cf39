//! Sorts items with few distinct values by counting each value and writing the counts out.

use super::key::{Bounds, Key};
use crate::blocks::{block_len, for_each_block, reduce_blocks};

/// A table with more counters would not fit the second-level cache.
const MAX_VALUES: usize = 1 << 16;

/// Shorter runs cost a mispredicted branch for too few items when they are written out.
const MIN_MEAN_RUN: usize = 8;

/// Neighbours count in separate tables, so that equal ones do not wait for each other.
const TABLES: usize = 4;

/// With more values than this, equal neighbours are rare and one table is kinder to the cache.
const MAX_VALUES_FOR_TABLES: usize = 512;

/// Slots for scattered values. A few dozen of them seldom collide in this many.
const HASH_BITS: u32 = 9;

/// How many values a span may have for counting to pay, when each thread counts `piece_len` items.
pub(super) fn max_span(piece_len: usize) -> u64 {
    (piece_len / MIN_MEAN_RUN).min(MAX_VALUES) as u64
}

/// Sorts items whose bounds are narrow.
pub(super) fn sort_within<K: Key>(items: &mut [K], bounds: Bounds<K>, piece_len: usize) {
    let slot_of = move |item: K| item.above(bounds.min) as usize;
    let counts = count(items, piece_len, bounds.span() as usize + 1, slot_of, |_, _| true);
    let counts = counts.expect("every item has a slot");
    write_out(items, counts, |slot| bounds.min.plus(slot as u64));
}

/// Sorts `items` if all their values occur in the sorted `sample`; otherwise returns false.
pub(super) fn try_sort_among<K: Key>(items: &mut [K], sample: &[K], piece_len: usize) -> bool {
    // A value that is rare in the sample suggests others that are missing from it.
    if sample.chunk_by(K::eq).any(|run| run.len() < 2) {
        return false;
    }
    let values: Vec<K> = sample.chunk_by(K::eq).map(|run| run[0]).collect();
    let Some(table) = PerfectHash::find(&values) else { return false };
    let holds = |slot: usize, item| table.values[slot] == item;
    let Some(counts) = count(items, piece_len, 1 << HASH_BITS, |item| table.slot_of(item), holds)
    else {
        return false;
    };
    let counts = values.iter().map(|&value| counts[table.slot_of(value)]).collect();
    write_out(items, counts, |index| values[index]);
    true
}

/// Gives each of some values a slot of its own.
struct PerfectHash<K> {
    multiplier: u64,
    /// A vacant slot holds a value that belongs elsewhere, so it matches no item.
    values: [K; 1 << HASH_BITS],
}

impl<K: Key> PerfectHash<K> {
    fn find(values: &[K]) -> Option<Self> {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        (1..=16).find_map(|attempt| {
            let multiplier = GOLDEN_RATIO.wrapping_pow(attempt);
            let mut table = Self { multiplier, values: [values[0]; _] };
            for &value in values {
                table.values[table.slot_of(value)] = value;
            }
            values.iter().all(|&value| table.values[table.slot_of(value)] == value).then_some(table)
        })
    }

    fn slot_of(&self, item: K) -> usize {
        (item.above(K::zeroed()).wrapping_mul(self.multiplier) >> (u64::BITS - HASH_BITS)) as usize
    }
}

/// How many items each slot has, or `None` if an item meets a slot that does not hold its value.
fn count<K: Key>(
    items: &[K],
    piece_len: usize,
    slots: usize,
    slot_of: impl Fn(K) -> usize + Sync + Copy,
    holds: impl Fn(usize, K) -> bool + Sync + Copy,
) -> Option<Vec<usize>> {
    let stride = if slots <= MAX_VALUES_FOR_TABLES { slots } else { 0 };
    let count_piece = |piece: &[K]| {
        let mut tables = vec![0u32; (TABLES - 1) * stride + slots];
        tally(piece, &mut tables, stride, slot_of, holds)?;
        let mut counts = vec![0; slots];
        for table in tables.chunks(slots) {
            counts.iter_mut().zip(table).for_each(|(total, &count)| *total += count as usize);
        }
        Some(counts)
    };
    reduce_blocks(items, piece_len.min(u32::MAX as usize), count_piece, |left, right| {
        let mut counts = left?;
        counts.iter_mut().zip(right?).for_each(|(total, count)| *total += count);
        Some(counts)
    })
}

/// Adds `items` to tables that start `stride` apart. As a function of its own, this knows that
/// counting changes nothing else, and keeps the rest in registers.
#[inline(never)]
fn tally<K: Key>(
    items: &[K],
    tables: &mut [u32],
    stride: usize,
    slot_of: impl Fn(K) -> usize,
    holds: impl Fn(usize, K) -> bool,
) -> Option<()> {
    let mut add = |table: usize, item: K| {
        let slot = slot_of(item);
        holds(slot, item).then(|| tables[table * stride + slot] += 1)
    };
    let (groups, rest) = items.as_chunks::<TABLES>();
    for group in groups {
        for (table, &item) in group.iter().enumerate() {
            add(table, item)?;
        }
    }
    rest.iter().try_for_each(|&item| add(0, item))
}

/// Fills `items` with `counts[i]` copies of each `value_of(i)` in turn.
fn write_out<K: Key>(items: &mut [K], counts: Vec<usize>, value_of: impl Fn(usize) -> K + Sync) {
    let mut ends = counts;
    let mut total = 0;
    for end in &mut ends {
        total += *end;
        *end = total;
    }
    for_each_block((0..items.len(), items), block_len::<K>(), |(positions, block)| {
        let mut index = ends.partition_point(|&end| end <= positions.start);
        let mut filled = 0;
        while filled < block.len() {
            let end = ends[index].min(positions.end) - positions.start;
            block[filled..end].fill(value_of(index));
            (index, filled) = (index + 1, end);
        }
    });
}
