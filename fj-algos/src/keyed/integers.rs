//! Integer keys. Their distance from the least key usually fits a record whole.

use std::cmp::Ordering;

use super::Layout;
use super::rounds::{self, Keys};
use crate::blocks::{block_len, for_each_block, reduce_blocks};
use crate::primitive::sort_u64_in_place;

/// The records of `ranks`, in their stable order.
pub(super) fn sorted_records(mut ranks: Vec<u64>) -> Vec<u64> {
    let layout = Layout::for_len(ranks.len());
    let (least, greatest) = crate::min_max(&ranks).unwrap_or_default();
    let window = Window::spanning(least, greatest);
    if window.bits() > layout.key_bits() {
        return rounds::sort(&Ranks(&ranks), ranks.len());
    }
    for_each_block((0..ranks.len(), &mut ranks[..]), block_len::<u64>(), |(indices, ranks)| {
        for (index, rank) in indices.zip(ranks) {
            *rank = layout.pack(window.word(*rank), index);
        }
    });
    if least < greatest {
        sort_u64_in_place(&mut ranks);
    }
    ranks
}

/// Stretches a range of ranks over a whole word.
#[derive(Clone, Copy, Default)]
struct Window {
    least: u64,
    shift: u32,
}

impl Window {
    fn spanning(least: u64, greatest: u64) -> Self {
        Self { least, shift: ((greatest - least) | 1).leading_zeros() }
    }

    fn bits(self) -> u32 {
        u64::BITS - self.shift
    }

    fn word(self, rank: u64) -> u64 {
        (rank - self.least) << self.shift
    }
}

struct Ranks<'a>(&'a [u64]);

impl Keys for Ranks<'_> {
    type Focus = Window;

    fn focus(&self, group: &[u64], layout: Layout, _outer: Window) -> Option<Window> {
        let widen = |a: (u64, u64), b: (u64, u64)| (a.0.min(b.0), a.1.max(b.1));
        let range_of = |records: &[u64]| {
            let ranks = records.iter().map(|&record| self.0[layout.index(record)]);
            ranks.map(|rank| (rank, rank)).fold((u64::MAX, u64::MIN), widen)
        };
        let (least, greatest) = reduce_blocks(group, block_len::<u64>(), range_of, widen);
        (least < greatest).then(|| Window::spanning(least, greatest))
    }

    fn word(&self, index: usize, window: Window) -> u64 {
        window.word(self.0[index])
    }

    fn compare(&self, a: usize, b: usize) -> Ordering {
        self.0[a].cmp(&self.0[b])
    }
}
