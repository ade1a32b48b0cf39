//! A serial quicksort on vectors, written once over lane type and width.
//!
//! The two kernels see signed lanes only. Unsigned keys have their top bit flipped in the registers,
//! which halves the code, and is what AVX2 must do to compare them anyway.

mod network;
mod partition;

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::{cast, cast_slice_mut};
use fearless_simd::prelude::*;

use super::kernels::{Kernels, Lane, Portable};
use super::key::{Bounds, Key};

/// AVX2 has sixteen registers, so a taller network would live in memory.
const MAX_ROWS: usize = 16;

/// A shorter network saves less than its extra branch costs.
const MIN_ROWS: usize = 4;

/// Kernels that use vectors of type `V`.
pub(super) struct Vectors<S, V>(S, PhantomData<V>);

impl<K: Lane, S: Simd, V: SimdInt<S, Element = K::Signed>> Kernels<K> for Vectors<S, V> {
    fn partition(&self, items: &mut [K], pivot: K) -> usize {
        if items.len() < 2 * partition::BATCH * V::LEN {
            return Portable.partition(items, pivot);
        }
        self.partition_lanes(cast_slice_mut(items), cast(pivot), flip::<K>())
    }

    fn sort(&self, items: &mut [K], bounds: Bounds<K>) {
        let len = items.len();
        if len <= MAX_ROWS * V::LEN {
            self.sort_padded(items);
        } else {
            self.sort_range(items, 0..len, bounds, false, 2 * len.ilog2());
        }
    }

    fn has_wide_vectors(&self) -> bool {
        V::LEN >= 8
    }
}

impl<S: Simd, V: SimdInt<S>> Vectors<S, V> {
    pub(super) fn new(simd: S) -> Self {
        Self(simd, PhantomData)
    }

    /// Sorts `items[range]`. Nothing before the range is greater, and nothing after it is less.
    ///
    /// While splits show that the values are spread `evenly`, the middle of the bounds is a better
    /// pivot than a sample's, and is free.
    fn sort_range<K: Lane<Signed = V::Element>>(
        &self,
        items: &mut [K],
        range: Range<usize>,
        bounds: Bounds<K>,
        evenly: bool,
        depth_left: u32,
    ) {
        let (len, span) = (range.len(), bounds.span());
        if len < 2 || span == 0 {
            return;
        }
        if len <= MAX_ROWS * V::LEN {
            // Sorting some neighbours too does no harm, and needs neither masks nor padding.
            let window_len = Self::window_len(len);
            let start = range.start.min(items.len() - window_len);
            return self.sort_window(&mut items[start..start + window_len]);
        }
        let part = &mut items[range.clone()];
        if depth_left == 0 {
            return part.sort_unstable();
        }
        let pivot = if evenly { bounds.min.plus(span / 2) } else { bounds.pivot_at(ninther(part)) };
        let low_len = self.partition(part, pivot);
        if low_len == 0 || low_len == len {
            let bounds = Bounds::of(part);
            return self.sort_range(items, range, bounds, !evenly, depth_left - 1);
        }
        let evenly =
            is_central(low_len as u64, len as u64) && is_central(pivot.above(bounds.min), span);
        let (middle, (low, high)) = (range.start + low_len, bounds.split(pivot));
        self.sort_range(items, range.start..middle, low, evenly, depth_left - 1);
        self.sort_range(items, middle..range.end, high, evenly, depth_left - 1);
    }

    /// Sorts items that have no neighbours to fill a window with.
    fn sort_padded<K: Lane<Signed = V::Element>>(&self, items: &mut [K]) {
        let window_len = Self::window_len(items.len());
        if items.len() == window_len {
            return self.sort_window(items);
        }
        // No vector is wider than 64 bytes.
        let mut room = [0u64; MAX_ROWS * 8];
        let window = &mut cast_slice_mut(&mut room)[..window_len];
        window.fill(K::ALL.max);
        window[..items.len()].copy_from_slice(items);
        self.sort_window(window);
        items.copy_from_slice(&window[..items.len()]);
    }

    /// The length of the smallest network that holds `len` items.
    fn window_len(len: usize) -> usize {
        len.next_power_of_two().max(MIN_ROWS * V::LEN)
    }

    fn sort_window<K: Lane<Signed = V::Element>>(&self, window: &mut [K]) {
        let (lanes, flip) = (cast_slice_mut(window), flip::<K>());
        match lanes.len() / V::LEN {
            MIN_ROWS => self.sort_lanes::<MIN_ROWS>(lanes, flip),
            MAX_ROWS => self.sort_lanes::<MAX_ROWS>(lanes, flip),
            _ => self.sort_lanes::<8>(lanes, flip),
        }
    }

    #[inline(never)]
    fn sort_lanes<const ROWS: usize>(&self, lanes: &mut [V::Element], flip: V::Element) {
        let simd = self.0;
        simd.vectorize(
            #[inline(always)]
            move || network::sort::<S, V, ROWS>(simd, lanes, flip),
        );
    }

    #[inline(never)]
    fn partition_lanes(
        &self,
        lanes: &mut [V::Element],
        pivot: V::Element,
        flip: V::Element,
    ) -> usize {
        let simd = self.0;
        simd.vectorize(
            #[inline(always)]
            move || partition::partition::<S, V>(simd, lanes, pivot, flip),
        )
    }
}

/// The bits that turn the order of `K` into that of its signed twin.
fn flip<K: Lane>() -> K::Signed {
    cast::<K, K::Signed>(K::ALL.min) ^ K::Signed::ALL.min
}

/// Whether `part` is about half of `whole`.
fn is_central(part: u64, whole: u64) -> bool {
    part.abs_diff(whole / 2) <= whole / 4
}

/// The median of three medians of three items.
fn ninther<K: Key>(items: &[K]) -> K {
    let median = |[a, b, c]: [K; 3]| a.min(b).max(a.max(b).min(c));
    let step = items.len() / 9;
    median([0, 1, 2].map(|third| median([0, 3, 6].map(|at| items[(third + at) * step + step / 2]))))
}
