//! Partitions in place.
//!
//! The slice is cut into a few pieces for each thread, and each piece is partitioned by itself. That
//! fixes the boundary, and the runs that lie on the wrong side of it then trade places in parallel.
//!
//! On p threads: work O(n), span O(n / p + p), and a few words for each piece.

use fj_core::plumbing::width;

use crate::blocks::{CLOSURE_BLOCK_LEN, block_len, for_each_block};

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

/// With more threads than this, passes over memory and rounds of steals set the pace.
pub(crate) const FEW_THREADS: usize = 8;

/// An input's even division between the threads. Only parts longer than a share leave threads idle,
/// so only they are worth the extra moves of a parallel partition.
#[derive(Clone, Copy)]
pub(crate) struct Shares {
    len: usize,
    per_thread: usize,
}

impl Shares {
    pub(crate) fn of(len: usize) -> Self {
        let threads = width();
        // On many threads, the serial partitions below a whole share would lengthen the span.
        let per_thread = if threads > FEW_THREADS { 2 } else { 1 };
        Self { len: len.div_ceil(per_thread * threads).max(1), per_thread }
    }

    /// The length of one share.
    pub(crate) fn len(self) -> usize {
        self.len
    }

    /// How many threads a part of `len` items is due.
    pub(crate) fn threads(self, len: usize) -> usize {
        len.div_ceil(self.len * self.per_thread)
    }

    /// How many pieces a part of `len` items is cut into: two for each share, in case a thread is late.
    pub(crate) fn pieces(self, len: usize, min_piece_len: usize) -> usize {
        match len.saturating_add(self.len / 2) / self.len {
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

/// Hoare's partition by blocks (Edelkamp and Weiß 2016): a mask lists a block's misplaced items, so no
/// branch depends on one item, and only misplaced items move.
pub(crate) fn partition_serially<T>(items: &mut [T], is_low: impl Fn(&T) -> bool) -> usize {
    const BLOCK_LEN: usize = u64::BITS as usize;

    let (mut front, mut back) = (0, items.len());
    // Bit `i` of `highs` stands for `items[left + i]`, and of `lows` for `items[right + i]`.
    let (mut left, mut highs, mut right, mut lows) = (0, 0u64, 0, 0u64);
    while front < back {
        if highs == 0 {
            (left, front) = (front, back.min(front + BLOCK_LEN));
            let block = &items[left..front];
            highs = mask(block, 0..block.len().div_ceil(8), |item| !is_low(item));
        } else {
            let end = back;
            right = front.max(back.saturating_sub(BLOCK_LEN));
            back = right;
            lows = mask(&items[right..end], (0..(end - right).div_ceil(8)).rev(), &is_low);
        }
        while highs != 0 && lows != 0 {
            items.swap(left + pop_first(&mut highs), right + pop_first(&mut lows));
        }
    }
    // At most one block has misplaced items left, and it touches the boundary.
    let mut boundary = front;
    while highs != 0 {
        let last = highs.ilog2();
        (highs, boundary) = (highs ^ 1 << last, boundary - 1);
        items.swap(left + last as usize, boundary);
    }
    while lows != 0 {
        items.swap(right + pop_first(&mut lows), boundary);
        boundary += 1;
    }
    boundary
}

/// Bit `i` says whether `block[i]` satisfies `test`. The order of `bytes` is the order of reading,
/// which the prefetcher needs to be the direction of travel.
#[inline(always)]
fn mask<T>(block: &[T], bytes: impl Iterator<Item = usize>, test: impl Fn(&T) -> bool) -> u64 {
    let bits = |items: &[T]| items.iter().rfold(0, |bits, item| 2 * bits + u64::from(test(item)));
    let (eights, rest) = block.as_chunks::<8>();
    let mut mask = 0;
    for byte in bytes {
        let bits = if let Some(eight) = eights.get(byte) { bits(eight) } else { bits(rest) };
        mask |= bits << (8 * byte);
    }
    mask
}

fn pop_first(mask: &mut u64) -> usize {
    let first = mask.trailing_zeros();
    *mask &= *mask - 1;
    first as usize
}
