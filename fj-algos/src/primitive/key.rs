//! The integer types that the primitive sorts are compiled for, and ranges of their values.

use std::ops::BitXor;

use bytemuck::Pod;

use fj_iter::plumbing::vectorize;

use crate::blocks::{block_len, reduce_blocks};

/// An integer of at most 64 bits.
pub(super) trait Key: Pod + BitXor<Output = Self> + Ord + Send + Sync {
    const ALL: Bounds<Self>;

    /// How far `self` lies above `base`, which is not greater.
    fn above(self, base: Self) -> u64;

    /// The value `offset` above `self`, wrapping around.
    fn plus(self, offset: u64) -> Self;
}

macro_rules! keys {
    ($($key:ty: $unsigned:ty),*) => {$(
        impl Key for $key {
            const ALL: Bounds<Self> = Bounds { min: Self::MIN, max: Self::MAX };

            #[inline(always)]
            fn above(self, base: Self) -> u64 {
                (self.wrapping_sub(base) as $unsigned).into()
            }

            #[inline(always)]
            fn plus(self, offset: u64) -> Self {
                self.wrapping_add(offset as Self)
            }
        }
    )*};
}

keys!(u8: u8, i8: u8, u16: u16, i16: u16, u32: u32, i32: u32, u64: u64, i64: u64);

/// Two values between which all items of a slice lie, ends included.
#[derive(Clone, Copy)]
pub(super) struct Bounds<K> {
    pub(super) min: K,
    pub(super) max: K,
}

impl<K: Key> Bounds<K> {
    /// The least and the greatest of `items`, which are not empty.
    pub(super) fn of(items: &[K]) -> Self {
        let of_block = |block: &[K]| {
            let points = block.iter().map(|&item| Self { min: item, max: item });
            vectorize(
                #[inline(always)]
                || points.fold(Self { min: K::ALL.max, max: K::ALL.min }, Self::cover),
            )
        };
        reduce_blocks(items, block_len::<K>(), of_block, Self::cover)
    }

    #[inline(always)]
    fn cover(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Zero if all items are equal.
    pub(super) fn span(self) -> u64 {
        self.max.above(self.min)
    }

    /// The bounds of the items up to `pivot`, and of the others. `pivot` is less than `max`.
    pub(super) fn split(self, pivot: K) -> (Self, Self) {
        (Self { max: pivot, ..self }, Self { min: pivot.plus(1), ..self })
    }

    /// The pivot that keeps `item` on the low side, unless nothing could then be on the high side.
    /// The span is not zero.
    pub(super) fn pivot_at(self, item: K) -> K {
        item.min(self.min.plus(self.span() - 1))
    }
}
