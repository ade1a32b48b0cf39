//! Merge sort proper. std sorts the leaves, unless they are nearly sorted; then the runs are merged.

use std::cmp::Ordering;

use fj_core::plumbing::width;

use super::run::Run;
use super::{SERIAL_LEN, permute};
use crate::blocks::for_each_block;
use crate::keyed::order_of_references;
use crate::presorted::settle_if_presorted;

/// Moving an item larger than this at every level costs more than a cache miss in every comparison.
const MAX_MOVED_SIZE: usize = 256;

/// Each level of merges is a pass over memory, so leaves are long; but longer ones than this would
/// fall out of the cache, and be too few to keep many cores busy.
const MAX_LEAF_LEN: usize = 1 << 18;

/// Spare leaves let the other threads make up for one that is slow.
const LEAVES_PER_THREAD: usize = 2;

/// std ignores runs that are shorter than the root of the length, but merging them pays from here.
const MIN_MEAN_RUN_LEN: usize = 16;

/// A chance cluster of this many descents at a leaf's start does not count against it.
const GRACE_DESCENTS: usize = 16;

/// A fourth level of merges would take longer than sorting integers afresh.
const FEW_RUNS: usize = 8;

/// Stretches of the input that are looked at for runs, and the bounds of their length: shorter
/// ones are often in order by chance, and longer ones would make the look a cost of its own.
const PROBES: usize = 16;
const MIN_PROBE_LEN: usize = 5;
const MAX_PROBE_LEN: usize = 1024;

pub(super) fn sort_by_merging<T: Send>(
    items: &mut [T],
    compare: &(impl Fn(&T, &T) -> Ordering + Sync),
) {
    if const { size_of::<T>() > MAX_MOVED_SIZE } {
        let sort = |items: &mut [&mut T]| sort_directly(items, &|a, b| compare(a, b));
        let order = order_of_references(items, sort);
        permute(items, &order);
    } else {
        sort_directly(items, compare);
    }
}

fn sort_directly<T: Send>(items: &mut [T], compare: &(impl Fn(&T, &T) -> Ordering + Sync)) {
    let is_less = &|a: &T, b: &T| compare(a, b).is_lt();
    let leaf_len = leaf_len(items.len());
    reverse_descending_leaves(items, leaf_len, is_less);
    for_each_block(&mut *items, leaf_len, |leaf| match sparse_descents(leaf, is_less) {
        Some(descents) => merge_runs(leaf, &descents, is_less),
        None => leaf.sort_by(compare),
    });
    let mut descents: Vec<usize> = (leaf_len..items.len()).step_by(leaf_len).collect();
    descents.retain(|&at| is_less(&items[at], &items[at - 1]));
    merge_runs(items, &descents, is_less);
}

/// Reverses each run that descends through several leaves. Merging would move it at every level.
fn reverse_descending_leaves<T: Send>(
    items: &mut [T],
    leaf_len: usize,
    is_less: &(impl Fn(&T, &T) -> bool + Sync),
) {
    let mut start = 0;
    for end in (leaf_len..items.len()).step_by(leaf_len).chain([items.len()]) {
        let seam = items.get(end.saturating_sub(MIN_PROBE_LEN)..end + MIN_PROBE_LEN);
        if seam.is_some_and(|seam| descends(seam, is_less)) {
            continue;
        }
        // The run begins and ends somewhere inside the outermost leaves, or at their edges.
        if end - start > 3 * leaf_len && !settle_if_presorted(&mut items[start..end], is_less) {
            settle_if_presorted(&mut items[start + leaf_len..end - leaf_len], is_less);
        }
        start = end;
    }
}

/// Merges the sorted runs that lie between `descents`.
fn merge_runs<T: Send>(
    items: &mut [T],
    descents: &[usize],
    is_less: &(impl Fn(&T, &T) -> bool + Sync),
) {
    if !descents.is_empty() {
        Run::lend(items, |run| {
            run.reduce_pieces(descents, &|sorted| sorted, &|left, right| left.merge(right, is_less))
        });
    }
}

/// The positions of the items that are less than the one before, unless they come thick and fast.
fn sparse_descents<T>(items: &[T], is_less: &impl Fn(&T, &T) -> bool) -> Option<Vec<usize>> {
    let mut descents = Vec::new();
    for at in (1..items.len()).filter(|&at| is_less(&items[at], &items[at - 1])) {
        if descents.len() > GRACE_DESCENTS + at / MIN_MEAN_RUN_LEN {
            return None;
        }
        descents.push(at);
    }
    Some(descents)
}

/// The leaves number a power of four: each level of merges changes sides, and an even number of
/// levels ends in the slice with no copy back.
fn leaf_len(len: usize) -> usize {
    let longest = len.div_ceil(LEAVES_PER_THREAD * width()).clamp(SERIAL_LEN, MAX_LEAF_LEN);
    let mut leaf_len = len;
    while leaf_len > longest {
        leaf_len = leaf_len.div_ceil(4);
    }
    leaf_len
}

/// Whether most of `items` seem to lie in long runs, up or down. Merging those beats any sort that
/// ignores the order that is already there.
pub(super) fn has_long_runs<T>(items: &[T], is_less: &impl Fn(&T, &T) -> bool) -> bool {
    probes(items).filter(|probe| !is_run(probe, is_less)).nth(PROBES / 4).is_none()
}

/// Whether `items` seem to be a few runs, up or down, one after another. Merging those beats even a
/// sort with vectors.
pub(super) fn has_few_runs<T: Ord>(items: &[T]) -> bool {
    let goes_on = |(probe, next): &(&[T], &[T])| {
        let falls = probe[1] < probe[0];
        (next[0] < probe[0]) == falls && (next[1] < next[0]) == falls
    };
    let ends = probes(items).zip(probes(items).skip(1)).filter(|pair| !goes_on(pair)).count();
    (1..FEW_RUNS).contains(&ends) && probes(items).all(|probe| is_run(probe, &T::lt))
}

fn is_run<T>(items: &[T], is_less: &impl Fn(&T, &T) -> bool) -> bool {
    items.is_sorted_by(|a, b| !is_less(b, a)) || descends(items, is_less)
}

fn descends<T>(items: &[T], is_less: &impl Fn(&T, &T) -> bool) -> bool {
    items.is_sorted_by(|a, b| is_less(b, a))
}

fn probes<T>(items: &[T]) -> impl Iterator<Item = &[T]> {
    let probe_len = (items.len() / PROBES / 4).clamp(MIN_PROBE_LEN, MAX_PROBE_LEN);
    items.windows(probe_len).step_by(items.len().div_ceil(PROBES))
}
