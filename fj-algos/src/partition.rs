//! Partitions in place.
//!
//! The slice is cut into a few pieces for each thread, and each piece is partitioned by itself. That
//! fixes the boundary, and the runs that lie on the wrong side of it then trade places in parallel.
//!
//! On p threads: work O(n), span O(n / p + p), and a few words for each piece.

use fj_core::plumbing::width;

use crate::blocks::{CLOSURE_BLOCK_LEN, block_len, for_each_block};

/// Larger items cost more to move than a mispredicted branch does.
const MAX_BRANCHLESS_BYTES: usize = 64;

/// Moves the items that satisfy `predicate` before the others, and returns how many they are.
///
/// The order within each side is unspecified; [`stable_partition`](fn@crate::stable_partition) keeps
/// it. `predicate` is called once for each item. If it panics, the slice still holds every item.
///
/// On p threads: work O(n), span O(n / p + p), and O(p) extra memory.
///
/// ```
/// let mut numbers = [1, 2, 3, 4, 5, 6];
/// let evens = fj_algos::partition(&mut numbers, |n| n % 2 == 0);
/// assert_eq!(evens, 3);
/// assert!(numbers[..evens].iter().all(|n| n % 2 == 0));
/// ```
pub fn partition<T: Send>(items: &mut [T], predicate: impl Fn(&T) -> bool + Sync) -> usize {
    /// Enough to even out a predicate whose cost varies along the slice.
    const PIECES_PER_THREAD: usize = 8;

    let pieces = match items.len() / CLOSURE_BLOCK_LEN {
        0 | 1 => 1,
        blocks => blocks.min(PIECES_PER_THREAD * width()),
    };
    partition_in_pieces(items, &mut vec![(); pieces], &|piece, ()| {
        partition_serially(piece, &predicate)
    })
}

/// An input's even division between the threads. Only parts longer than a share leave threads idle,
/// so only they are worth the extra moves of a parallel partition.
#[derive(Clone, Copy)]
pub(crate) struct Shares(usize);

impl Shares {
    pub(crate) fn of(len: usize) -> Self {
        Self(len.div_ceil(width()).max(1))
    }

    /// The length of one share.
    pub(crate) fn len(self) -> usize {
        self.0
    }

    /// How many pieces a part of `len` items is cut into: two for each share, in case a thread is late.
    pub(crate) fn pieces(self, len: usize, min_piece_len: usize) -> usize {
        match len.saturating_add(self.0 / 2) / self.0 {
            0 | 1 => 1,
            shares => (2 * shares).min(len / min_piece_len).max(1),
        }
    }
}

/// Partitions `items` in one piece for each of `pivots`, and returns the length of the low side.
/// `partition_piece` does the same for one piece, with a pivot that no other thread touches.
pub(crate) fn partition_in_pieces<T: Send, P: Send>(
    items: &mut [T],
    pivots: &mut [P],
    partition_piece: &(dyn Fn(&mut [T], &P) -> usize + Sync),
) -> usize {
    if let [pivot] = pivots {
        return partition_piece(items, pivot);
    }
    let piece_len = items.len().div_ceil(pivots.len());
    let mut pieces: Vec<_> =
        items.chunks_mut(piece_len).zip(pivots).map(|piece| (piece, 0)).collect();
    for_each_block(&mut pieces[..], 1, |block| {
        for ((piece, pivot), low_len) in block {
            *low_len = partition_piece(piece, pivot);
        }
    });

    let boundary: usize = pieces.iter().map(|(_, low_len)| low_len).sum();
    let (mut early_highs, mut late_lows) = (Vec::new(), Vec::new());
    for (index, ((piece, _), low_len)) in pieces.into_iter().enumerate() {
        let boundary = boundary.saturating_sub(index * piece_len).min(piece.len());
        if low_len < boundary {
            early_highs.push(&mut piece[low_len..boundary]);
        } else if boundary < low_len {
            late_lows.push(&mut piece[boundary..low_len]);
        }
    }
    swap_runs(early_highs, late_lows);
    boundary
}

/// Swaps the contents of two lists of runs that have the same total length.
fn swap_runs<T: Send>(mut these: Vec<&mut [T]>, mut those: Vec<&mut [T]>) {
    let mut pairs = Vec::with_capacity(these.len() + those.len());
    while let (Some(this), Some(that)) = (these.last_mut(), those.last_mut()) {
        let len = this.len().min(that.len());
        pairs.extend(this.split_off_mut(..len).zip(that.split_off_mut(..len)));
        these.pop_if(|run| run.is_empty());
        those.pop_if(|run| run.is_empty());
    }
    for_each_block(&mut pairs[..], 1, |block| {
        for (this, that) in block {
            for_each_block((&mut **this, &mut **that), block_len::<T>(), |(this, that)| {
                this.swap_with_slice(that);
            });
        }
    });
}

/// Partitions on this thread, in the way that suits the size of the items.
pub(crate) fn partition_serially<T>(items: &mut [T], is_low: impl Fn(&T) -> bool) -> usize {
    if const { size_of::<T>() <= MAX_BRANCHLESS_BYTES } {
        partition_without_branches(items, is_low)
    } else {
        partition_by_scanning(items, is_low)
    }
}

/// Lomuto's partition, with a swap for every item instead of a branch.
pub(crate) fn partition_without_branches<T>(items: &mut [T], is_low: impl Fn(&T) -> bool) -> usize {
    let mut low_len = 0;
    for next in 0..items.len() {
        let goes_low = is_low(&items[next]);
        items.swap(low_len, next);
        low_len += usize::from(goes_low);
    }
    low_len
}

/// Hoare's partition, which moves only the items that are on the wrong side.
pub(crate) fn partition_by_scanning<T>(items: &mut [T], is_low: impl Fn(&T) -> bool) -> usize {
    let mut low_len = 0;
    let mut unseen = items.iter_mut();
    while let Some(front) = unseen.next() {
        if !is_low(front) {
            let Some(back) = unseen.rfind(|back| is_low(back)) else { break };
            std::mem::swap(front, back);
        }
        low_len += 1;
    }
    low_len
}
