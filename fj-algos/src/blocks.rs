//! Divide and conquer over blocks of a fixed length.
//!
//! The tree of joins depends only on the lengths, never on the threads, so whatever is combined
//! along it comes out the same in every run.

use std::ops::Range;

use fj_core::join;

/// Streaming this much through a core takes a few microseconds, which is what a steal costs.
const BLOCK_BYTES: usize = 64 << 10;

/// Items in a block that runs a user's closure, which may be slow however small the items are.
pub(crate) const CLOSURE_BLOCK_LEN: usize = 2048;

/// A block length for `len` calls of a user's code, so that even a short input of slow items is shared.
pub(crate) fn closure_block_len(len: usize) -> usize {
    /// Enough to balance many cores.
    const BLOCKS: usize = 128;
    /// Enough that cheap items still outweigh their block's join.
    const MIN_LEN: usize = 16;

    (len / BLOCKS).clamp(MIN_LEN, CLOSURE_BLOCK_LEN)
}

/// How many `T`s make a block that is only copied or added up.
pub(crate) const fn block_len<T>() -> usize {
    match BLOCK_BYTES.checked_div(size_of::<T>()) {
        Some(0) => 1,
        Some(len) => len,
        None => BLOCK_BYTES,
    }
}

/// A sequence that can be cut in two anywhere.
pub(crate) trait Cut: Send + Sized {
    fn len(&self) -> usize;

    /// The first `at` items, and the rest.
    fn cut(self, at: usize) -> (Self, Self);
}

/// Maps each block of `work` to a result, and combines neighbours, left then right.
///
/// Every block but the last has `block_len` items. Empty work is one empty block.
#[inline]
pub(crate) fn reduce_blocks<W: Cut, R: Send>(
    work: W,
    block_len: usize,
    map: impl Fn(W) -> R + Sync,
    combine: impl Fn(R, R) -> R + Sync,
) -> R {
    fn recurse<W: Cut, R: Send>(
        work: W,
        block_len: usize,
        map: &(impl Fn(W) -> R + Sync),
        combine: &(impl Fn(R, R) -> R + Sync),
    ) -> R {
        if work.len() <= block_len {
            return map(work);
        }
        let middle = work.len().div_ceil(block_len) / 2 * block_len;
        let (left, right) = work.cut(middle);
        let (left, right) = join(
            || recurse(left, block_len, map, combine),
            || recurse(right, block_len, map, combine),
        );
        combine(left, right)
    }
    recurse(work, block_len, &map, &combine)
}

/// Calls `visit` on each block of `work`.
pub(crate) fn for_each_block<W: Cut>(work: W, block_len: usize, visit: impl Fn(W) + Sync) {
    reduce_blocks(work, block_len, visit, |(), ()| ());
}

impl<T: Sync> Cut for &[T] {
    fn len(&self) -> usize {
        <[T]>::len(self)
    }

    fn cut(self, at: usize) -> (Self, Self) {
        self.split_at(at)
    }
}

impl<T: Send> Cut for &mut [T] {
    fn len(&self) -> usize {
        <[T]>::len(self)
    }

    fn cut(self, at: usize) -> (Self, Self) {
        self.split_at_mut(at)
    }
}

impl Cut for Range<usize> {
    fn len(&self) -> usize {
        self.end - self.start
    }

    fn cut(self, at: usize) -> (Self, Self) {
        (self.start..self.start + at, self.start + at..self.end)
    }
}

/// Two sequences of one length, side by side.
impl<A: Cut, B: Cut> Cut for (A, B) {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn cut(self, at: usize) -> (Self, Self) {
        let (a, b) = (self.0.cut(at), self.1.cut(at));
        ((a.0, b.0), (a.1, b.1))
    }
}

/// A sequence, counted in blocks.
pub(crate) struct Blocks<W> {
    pub(crate) work: W,
    pub(crate) block_len: usize,
}

impl<W: Cut> Cut for Blocks<W> {
    fn len(&self) -> usize {
        self.work.len().div_ceil(self.block_len)
    }

    fn cut(self, at: usize) -> (Self, Self) {
        let Self { work, block_len } = self;
        let (left, right) = work.cut(at * block_len);
        (Self { work: left, block_len }, Self { work: right, block_len })
    }
}
