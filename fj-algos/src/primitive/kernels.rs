//! The serial steps that depend on the instruction set, and the choice between their versions.

use fearless_simd::{Level, SimdIntElement, prelude::*};

use super::key::{Bounds, Key};
use super::vector::Vectors;
use crate::partition::partition_serially;

/// One thread's share of a sort.
pub(super) trait Kernels<K>: Sync {
    /// Moves the items up to `pivot` before the others, and counts them.
    fn partition(&self, items: &mut [K], pivot: K) -> usize;

    /// Sorts by comparisons, on this thread.
    fn sort(&self, items: &mut [K], bounds: Bounds<K>);

    /// Whether a vector holds so many keys that halving beats dealing them out one by one.
    fn has_wide_vectors(&self) -> bool;
}

/// A key that fits a vector lane.
pub(super) trait Lane: Key + SimdIntElement<Signed: Key> {
    /// The vector that serves best where registers have at most 256 bits.
    type Narrow<S: Simd>: SimdInt<S, Element = Self::Signed>;
}

macro_rules! lanes {
    ($($($key:ty),* => $vector:ident;)*) => {
        $($(impl Lane for $key { type Narrow<S: Simd> = fearless_simd::$vector<S>; })*)*
    };
}

// Eight lanes are the most that a table of shuffles can serve, and two would not repay the mask.
lanes! {
    u16, i16 => i16x8;
    u32, i32 => i32x8;
    u64, i64 => i64x4;
}

/// Calls `work` with the best kernels that `level` allows.
pub(super) fn with_kernels<K: Lane>(level: Level, work: impl FnOnce(&dyn Kernels<K>)) {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(simd) = level.as_avx512() {
        return work(&Vectors::<_, <K::Signed as SimdIntElement>::Native<_>>::new(simd));
    } else if let Some(simd) = level.as_avx2() {
        return work(&Vectors::<_, K::Narrow<_>>::new(simd));
    }
    #[cfg(target_arch = "aarch64")]
    if let Some(simd) = level.as_neon() {
        return work(&Vectors::<_, K::Narrow<_>>::new(simd));
    }
    work(&Portable)
}

/// Kernels for any CPU.
pub(super) struct Portable;

impl<K: Key> Kernels<K> for Portable {
    fn partition(&self, items: &mut [K], pivot: K) -> usize {
        partition_serially(items, |&item| item <= pivot)
    }

    fn sort(&self, items: &mut [K], _: Bounds<K>) {
        items.sort_unstable();
    }

    fn has_wide_vectors(&self) -> bool {
        false
    }
}
