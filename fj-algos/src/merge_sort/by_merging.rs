//! Merge sort proper: std sorts the leaves, and those that are not yet in order are merged.

use fj_core::plumbing::width;

use super::SERIAL_LEN;
use super::run::Run;
use crate::blocks::for_each_block;

/// Each level of merges is a pass over memory, so leaves are long; but longer ones than this would
/// fall out of the cache, and be too few to keep many cores busy.
const MAX_LEAF_LEN: usize = 1 << 18;

/// Spare leaves let the other threads make up for one that is slow.
const LEAVES_PER_THREAD: usize = 2;

/// Stretches of the input that [`has_long_runs`] looks at, and the most items in each.
const PROBES: usize = 16;
const MAX_PROBE_LEN: usize = 1024;

pub(super) fn sort_by_merging<T: Send>(
    items: &mut [T],
    sort_leaf: impl Fn(&mut [T]) + Sync,
    is_less: &(impl Fn(&T, &T) -> bool + Sync),
) {
    let leaf_len = leaf_len(items.len());
    for_each_block(&mut *items, leaf_len, sort_leaf);
    let leaf_starts = (leaf_len..items.len()).step_by(leaf_len);
    let descents: Vec<usize> =
        leaf_starts.filter(|&at| is_less(&items[at], &items[at - 1])).collect();
    if !descents.is_empty() {
        Run::lend(items, |run| {
            run.reduce_pieces(&descents, &|sorted| sorted, &|left, right| {
                left.merge(right, is_less)
            })
        });
    }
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
    let stride = items.len() / PROBES;
    let probe_len = (stride / 4).min(MAX_PROBE_LEN);
    let is_run = |probe: &&[T]| {
        probe.is_sorted_by(|a, b| !is_less(b, a)) || probe.is_sorted_by(|a, b| is_less(b, a))
    };
    let probes = items.chunks_exact(stride).map(|stretch| &stretch[..probe_len]);
    probes.filter(is_run).count() >= PROBES * 3 / 4
}
