//! The top of a quicksort: splits a slice until its parts are short enough for one thread.
//!
//! Items need not be `Sync`, so threads cannot share a pivot. Each piece of a parallel partition gets
//! its own instead, from neighbours in a sorted sample. The few items between the least and the
//! greatest of those pivots may end up on either side. Once both sides are sorted, they are adjacent,
//! and are sorted again.

use fj_core::join;

use super::{SortPart, overlap};
use crate::partition::{Shares, partition_in_pieces, partition_serially};
use crate::presorted::settle_if_presorted;
use crate::sample::{SAMPLE_SPACING, gather_sample, swap_ends};

/// Sorting this many cheap items takes about as long as waking a thread does.
const MIN_SPLIT_LEN: usize = 2048;

/// Parts for each thread, so that none is left with much while the others are idle.
const LEAVES_PER_SHARE: usize = 16;

/// Sampled items for each pivot. Its inverse is the fraction of the items that are sorted twice.
const SAMPLE_PER_PIECE: usize = 128;

/// A piece must repay two steals, and the sorting of its part of the sample.
const MIN_PIECE_LEN: usize = SAMPLE_PER_PIECE * SAMPLE_SPACING / 2;

/// Sorts `items`, with `sort_leaf` for the parts of one thread.
pub(super) fn sort<T: Send>(
    items: &mut [T],
    is_less: &(impl Fn(&T, &T) -> bool + Sync),
    sort_leaf: SortPart<'_, T>,
) {
    if items.len() <= MIN_SPLIT_LEN {
        return sort_leaf(items);
    }
    let splitting = Splitting::new(items.len(), is_less, sort_leaf);
    // Beyond this depth the pivots are an adversary's choice, and std's sort bounds the work.
    splitting.sort(items, 2 * (items.len() / splitting.leaf_len).ilog2() + 4);
}

struct Splitting<'a, T, F> {
    is_less: &'a F,
    sort_leaf: SortPart<'a, T>,
    shares: Shares,
    leaf_len: usize,
}

impl<'a, T: Send, F: Fn(&T, &T) -> bool + Sync> Splitting<'a, T, F> {
    fn new(len: usize, is_less: &'a F, sort_leaf: SortPart<'a, T>) -> Self {
        let shares = Shares::of(len);
        let leaves = if shares.len() == len { 1 } else { LEAVES_PER_SHARE };
        Self { is_less, sort_leaf, shares, leaf_len: (shares.len() / leaves).max(MIN_SPLIT_LEN) }
    }

    /// Sorts a sample or an overlap. The threads of its part wait for it, so it is cut up afresh.
    fn sort_aside(&self, items: &mut [T], depth_left: u32) {
        Self::new(items.len(), self.is_less, self.sort_leaf).sort(items, depth_left);
    }

    fn sort(&self, items: &mut [T], depth_left: u32) {
        if items.len() <= self.leaf_len || depth_left == 0 {
            return (self.sort_leaf)(items);
        }
        let Some((middle, is_exact)) = self.split(items, depth_left) else { return };
        let (left, right) = items.split_at_mut(middle);
        join(|| self.sort(left, depth_left - 1), || self.sort(right, depth_left - 1));
        if !is_exact {
            let overlap = overlap(items, middle, self.is_less);
            let depth_left = if overlap.len() <= items.len() / 16 { depth_left / 2 } else { 0 };
            self.sort_aside(&mut items[overlap], depth_left);
        }
    }

    /// Partitions `items`, and returns the length of the low side and whether one pivot decided it.
    /// Returns `None` if they turn out to be sorted.
    fn split(&self, items: &mut [T], depth_left: u32) -> Option<(usize, bool)> {
        let is_less = self.is_less;
        let pieces = self.shares.pieces(items.len(), MIN_PIECE_LEN);
        let (sample, rest) = gather_sample(items, pieces * SAMPLE_PER_PIECE);
        self.sort_aside(sample, depth_left - 1);

        // Starting at the first of the median's equals makes all pivots equal if it has many.
        let median = sample.len() / 2;
        let first = sample[..median].partition_point(|item| is_less(item, &sample[median]));
        let is_constant = !is_less(&sample[0], &sample[sample.len() - 1]);
        // The median's equals go low if that is the only way to put anything there. If the whole
        // sample is equal, they take turns, which strips the other items from both ends.
        let ties_go_low = first == 0 && (!is_constant || depth_left.is_multiple_of(2));
        let low_len =
            partition_in_pieces(rest, &mut sample[first..first + pieces], &|piece, pivot| {
                match ties_go_low {
                    true => partition_serially(piece, |item| !is_less(pivot, item)),
                    false => partition_serially(piece, |item| is_less(item, pivot)),
                }
            });

        let low_sample_len = match ties_go_low {
            true => sample.partition_point(|item| !is_less(&sample[0], item)),
            false => first,
        };
        let high_sample_len = sample.len() - low_sample_len;
        let middle = low_sample_len + low_len;
        swap_ends(&mut items[low_sample_len..middle + high_sample_len], high_sample_len);
        if is_constant && settle_if_presorted(items, is_less) {
            return None;
        }
        Some((middle, pieces == 1))
    }
}
