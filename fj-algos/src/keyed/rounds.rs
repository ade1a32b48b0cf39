//! Sorts records by a few leading bits of their keys, then each group of ties by the next few.

use std::cmp::Ordering;

use fj_core::join;

use super::Layout;
use crate::blocks::{CLOSURE_BLOCK_LEN, block_len, for_each_block};
use crate::primitive::sort_u64_in_place;
use crate::sink::map_blocks;

/// A round reads each key twice, which is more than comparing so few does.
const MAX_COMPARED_LEN: usize = 4;

/// Keys that still tie after this many rounds, such as a, aa, aaa and so on, part too slowly.
/// Comparing them instead keeps the work O(n log n).
const MAX_ROUNDS: u32 = 16;

/// Keys, by index, that can be read a word at a time.
pub(super) trait Keys: Sync {
    /// Where the keys of a group begin to differ.
    type Focus: Copy + Default + Send + Sync;

    /// The focus of a group within one that had the focus `outer`, or `None` if its keys are equal.
    fn focus(&self, group: &[u64], layout: Layout, outer: Self::Focus) -> Option<Self::Focus>;

    /// The bits of a key from `focus` on. Within a group, a lesser word means a lesser key.
    fn word(&self, index: usize, focus: Self::Focus) -> u64;

    fn compare(&self, a: usize, b: usize) -> Ordering;
}

/// The records of `len` keys, in their stable order.
pub(super) fn sort(keys: &impl Keys, len: usize) -> Vec<u64> {
    let mut records = map_blocks(0..len, block_len::<u64>(), |indices, records| {
        records.extend(indices.map(|index| index as u64));
    });
    let layout = Layout::for_len(len);
    Round { keys, layout, focus: Default::default(), number: 0 }.sort_group(&mut records);
    records
}

struct Round<'a, K: Keys> {
    keys: &'a K,
    layout: Layout,
    focus: K::Focus,
    number: u32,
}

impl<K: Keys> Round<'_, K> {
    /// Sorts records that tied in this round, and so are in the order of their indices.
    fn sort_group(&self, group: &mut [u64]) {
        let &Self { keys, layout, .. } = self;
        if group.len() <= MAX_COMPARED_LEN || self.number == MAX_ROUNDS {
            return crate::merge_sort_by(group, |&a, &b| {
                keys.compare(layout.index(a), layout.index(b))
            });
        }
        let Some(focus) = keys.focus(group, layout, self.focus) else { return };
        for_each_block(&mut *group, CLOSURE_BLOCK_LEN, |records| {
            for record in records {
                let index = layout.index(*record);
                *record = layout.pack(keys.word(index, focus), index);
            }
        });
        sort_u64_in_place(group);
        Self { keys, layout, focus, number: self.number + 1 }.break_ties(group);
    }

    /// Sorts each group of ties among `records`, which this round has sorted.
    fn break_ties(&self, records: &mut [u64]) {
        let key = |record: &u64| self.layout.key(*record);
        if records.len() <= CLOSURE_BLOCK_LEN {
            let groups = records.chunk_by_mut(|a, b| key(a) == key(b));
            return groups.filter(|group| group.len() > 1).for_each(|group| self.sort_group(group));
        }
        let middle = key(&records[records.len() / 2]);
        let (before, rest) = records.split_at_mut(records.partition_point(|r| key(r) < middle));
        let (group, after) = rest.split_at_mut(rest.partition_point(|r| key(r) == middle));
        join(
            || self.break_ties(before),
            || join(|| self.sort_group(group), || self.break_ties(after)),
        );
    }
}
