//! Which bucket a value belongs to.

use super::MAX_BUCKETS;
use crate::primitive::key::{Bounds, Key};

/// Cuts a range of values into buckets of equal width. Values outside it go to the first or last.
#[derive(Clone, Copy)]
pub(in crate::primitive) struct Grid<K> {
    range: Bounds<K>,
    shift: u32,
}

impl<K: Key> Grid<K> {
    /// More than half of [`MAX_BUCKETS`], if `range` has that many values.
    pub(in crate::primitive) fn new(range: Bounds<K>) -> Self {
        let span_bits = u64::BITS - range.span().leading_zeros();
        Self { range, shift: span_bits.saturating_sub(MAX_BUCKETS.ilog2()) }
    }

    #[inline(always)]
    pub(in crate::primitive) fn bucket_of(self, item: K) -> usize {
        let Bounds { min, max } = self.range;
        // The remainder changes nothing, and spares bounds checks.
        (item.max(min).min(max).above(min) >> self.shift) as usize % MAX_BUCKETS
    }

    pub(in crate::primitive) fn len(self) -> usize {
        self.bucket_of(self.range.max) + 1
    }

    /// The bounds of a bucket's items, where `outer` are those of all items.
    pub(in crate::primitive) fn bounds(self, bucket: usize, outer: Bounds<K>) -> Bounds<K> {
        let (offset, width) = ((bucket as u64) << self.shift, 1 << self.shift);
        let (is_first, is_last) = (bucket == 0, bucket + 1 == self.len());
        Bounds {
            min: if is_first { outer.min } else { self.range.min.plus(offset) },
            max: if is_last { outer.max } else { self.range.min.plus(offset + (width - 1)) },
        }
    }
}
