//! Concatenation: a prefix sum gives each part its place, and the output is filled in even blocks,
//! so that neither one huge part nor a million tiny ones hold it up.

use std::mem::needs_drop;

use crate::blocks::{CLOSURE_BLOCK_LEN, block_len, closure_block_len};
use crate::sink::map_blocks;

/// Parts that share one recorded offset: enough to make the offsets a small fraction of the input,
/// and few enough that walking to a part from its group's start costs nothing beside a block.
const GROUP_LEN: usize = 64;

/// Clones the items of all `parts` into one `Vec`, in order.
///
/// For n items in k parts: work O(n + k), span O(log(n + k)) plus the longest stretch of empty
/// parts, and one word of extra memory for every 64 parts.
///
/// ```
/// let rows = vec![vec![1, 2], vec![], vec![3]];
/// assert_eq!(fj_algos::concat(&rows), [1, 2, 3]);
/// ```
///
/// # Panics
/// If the total length does not fit a `Vec`.
pub fn concat<T, Part>(parts: &[Part]) -> Vec<T>
where
    T: Clone + Send + Sync,
    Part: AsRef<[T]> + Sync,
{
    let add = |a: usize, b: usize| a.checked_add(b).expect("concat: the total length overflows");
    let group_count = parts.len().div_ceil(GROUP_LEN);
    let mut starts = map_blocks(0..group_count, CLOSURE_BLOCK_LEN / GROUP_LEN, |groups, sink| {
        let groups = parts[groups.start * GROUP_LEN..].chunks(GROUP_LEN);
        sink.extend(groups.map(|group| group.iter().map(|part| part.as_ref().len()).fold(0, add)));
    });
    let len = crate::exclusive_scan(&mut starts, 0, add);

    let block_len = if needs_drop::<T>() { closure_block_len(len) } else { block_len::<T>() };
    // Where most parts are empty, walking over them is the work.
    let block_len = block_len.div_ceil((parts.len() / len.max(1)).max(1));
    map_blocks(0..len, block_len, |block, sink| {
        let Some(group) = starts.partition_point(|&start| start <= block.start).checked_sub(1)
        else {
            return;
        };
        let (mut skip, mut wanted) = (block.start - starts[group], block.len());
        for part in parts[group * GROUP_LEN..].iter().map(Part::as_ref) {
            let skipped = skip.min(part.len());
            let taken = wanted.min(part.len() - skipped);
            sink.extend(part[skipped..][..taken].iter().cloned());
            (skip, wanted) = (skip - skipped, wanted - taken);
            if wanted == 0 {
                break;
            }
        }
    })
}
