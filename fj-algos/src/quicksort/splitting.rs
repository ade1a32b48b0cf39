//! The top of a quicksort: splits a slice until its parts are short enough for one thread.
//!
//! Items need not be `Sync`, so threads cannot share a pivot. Each piece of a parallel partition gets
//! its own instead, from neighbours in a sorted sample. The few items between the least and the
//! greatest of those pivots may end up on either side. Once both sides are sorted, they are adjacent,
//! and are sorted again.

use std::ops::Range;

use fj_core::join;

use crate::partition::{Shares, partition_by_scanning, partition_in_pieces, partition_serially};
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

/// Sorts a part on the calling thread, or by any other means.
pub(crate) type SortPart<'a, T> = &'a (dyn Fn(&mut [T]) + Sync);

pub(super) struct Splitting<'a, T, F> {
    is_less: &'a F,
    sort_leaf: SortPart<'a, T>,
    shares: Shares,
    leaf_len: usize,
    /// Whether partitions leave items in place where they can.
    keeps_order: bool,
}

impl<'a, T: Send, F: Fn(&T, &T) -> bool + Sync> Splitting<'a, T, F> {
    pub(super) fn of_shuffled(len: usize, is_less: &'a F, sort_leaf: SortPart<'a, T>) -> Self {
        let shares = Shares::of(len);
        let leaf_len = if shares.len() == len { len } else { shares.len() / LEAVES_PER_SHARE };
        Self {
            is_less,
            sort_leaf,
            shares,
            leaf_len: leaf_len.max(MIN_SPLIT_LEN),
            keeps_order: false,
        }
    }

    /// Leaves take linear time here, so one more level of splits would cost as much as they do.
    pub(super) fn of_nearly_sorted(len: usize, is_less: &'a F, sort_leaf: SortPart<'a, T>) -> Self {
        let shares = Shares::of(len);
        let leaf_len = (shares.len() + shares.len() / 4).max(8 * MIN_SPLIT_LEN);
        Self { is_less, sort_leaf, shares, leaf_len, keeps_order: true }
    }

    pub(super) fn sort(&self, items: &mut [T]) {
        // Beyond this depth the pivots are an adversary's choice, and std's sort bounds the work.
        self.sort_within(items, 2 * (items.len() / self.leaf_len + 1).ilog2() + 4);
    }

    fn sort_within(&self, items: &mut [T], depth_left: u32) {
        if items.len() <= self.leaf_len || depth_left == 0 {
            return (self.sort_leaf)(items);
        }
        let Some((middle, is_exact)) = self.split(items, depth_left) else { return };
        let (left, right) = items.split_at_mut(middle);
        join(|| self.sort_within(left, depth_left - 1), || self.sort_within(right, depth_left - 1));
        if !is_exact {
            let overlap = self.overlap(items, middle);
            let depth_left = if overlap.len() <= items.len() / 16 { depth_left / 2 } else { 0 };
            self.sort_within(&mut items[overlap], depth_left);
        }
    }

    /// Partitions `items`, and returns the length of the low side and whether one pivot decided it.
    /// Returns `None` if they turn out to be sorted.
    fn split(&self, items: &mut [T], depth_left: u32) -> Option<(usize, bool)> {
        let is_less = self.is_less;
        let pieces = self.shares.pieces(items.len(), MIN_PIECE_LEN);
        let (sample, rest) = gather_sample(items, pieces * SAMPLE_PER_PIECE);
        self.sort_within(sample, depth_left - 1);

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
                    true => self.partition(piece, |item| !is_less(pivot, item)),
                    false => self.partition(piece, |item| is_less(item, pivot)),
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

    fn partition(&self, piece: &mut [T], is_low: impl Fn(&T) -> bool) -> usize {
        match self.keeps_order {
            true => partition_by_scanning(piece, is_low),
            false => partition_serially(piece, is_low),
        }
    }

    /// The items that a merge of the sorted `items[..middle]` and `items[middle..]` would move.
    fn overlap(&self, items: &[T], middle: usize) -> Range<usize> {
        let (left @ [.., left_max], right @ [right_min, ..]) = items.split_at(middle) else {
            return 0..0;
        };
        left.partition_point(|item| !(self.is_less)(right_min, item))
            ..middle + right.partition_point(|item| (self.is_less)(item, left_max))
    }
}
