//! Partitions in place, a vector at a time (Bramas 2017; Blacher, Giesen and Kühne 2021).
//!
//! Some items at each end are set aside, which opens a gap there. Each vector is reordered so that
//! its low items come first and its high items last, and is stored whole into both gaps; each side
//! then keeps its own share. Reading from the side with the smaller gap keeps both gaps open.
#![allow(unsafe_code)]

use std::{mem, slice};

use fearless_simd::prelude::*;

/// Vectors that are read between two choices of a side. Three batches fit the registers.
pub(super) const BATCH: usize = 4;

/// The most lanes for which a table of shuffles, one for each mask, fits the first-level cache.
const MAX_TABLE_LANES: usize = 8;

/// Moves the items up to `pivot` before the others, in the order of `item ^ flip`, and counts them.
/// `items` must fill at least `2 * BATCH` vectors.
#[inline(always)]
pub(super) fn partition<S: Simd, V: SimdInt<S>>(
    simd: S,
    items: &mut [V::Element],
    pivot: V::Element,
    flip: V::Element,
) -> usize {
    let batch_len = BATCH * V::LEN;
    assert!(items.len() >= 2 * batch_len);
    let flip = V::splat(simd, flip);
    let pivot = flip ^ pivot;
    let (mut front, mut back) = (batch_len, items.len() - batch_len);
    let mut ends = Ends { items: items.as_mut_ptr(), low: 0, high: items.len(), pivot, flip, simd };
    // SAFETY: `low <= front <= back <= high <= len` throughout, `front..back` is unread, and the two
    // gaps `low..front` and `back..high` add up to the items that were read and not yet put. That is
    // two batches whenever a side is chosen, so the larger gap holds a batch already, and the smaller
    // one holds what is read from its side: no `put` reaches unread items or leaves the slice.
    unsafe {
        let mut held = ends.read::<BATCH>(0);
        let last = ends.read::<BATCH>(back);

        // The lanes beyond the odd items are ignored, and read again later.
        let odd = (back - front) % V::LEN;
        let [vector] = ends.read::<1>(front);
        front += odd;
        ends.put_first(vector, odd);

        while back - front >= batch_len {
            let start = ends.choose_side(&mut front, &mut back, batch_len);
            // Putting one batch while the next one loads hides the wait for the choice.
            for vector in mem::replace(&mut held, ends.read::<BATCH>(start)) {
                ends.put_first(vector, V::LEN);
            }
        }
        while front < back {
            let start = ends.choose_side(&mut front, &mut back, V::LEN);
            let [vector] = ends.read::<1>(start);
            ends.put_first(vector, V::LEN);
        }
        // One gap of whole vectors is left, so the two stores of a `put` coincide or lie apart.
        for vector in held {
            ends.put_first(vector, V::LEN);
        }
        for vector in last {
            ends.put_first(vector, V::LEN);
        }
    }
    ends.low
}

/// The finished ends of a slice: `..low` is at most the pivot, and `high..` is above it.
struct Ends<S: Simd, V: SimdInt<S>> {
    items: *mut V::Element,
    low: usize,
    high: usize,
    pivot: V,
    flip: V,
    simd: S,
}

impl<S: Simd, V: SimdInt<S>> Ends<S, V> {
    /// Takes `count` items off the unread `front..back`, beside the smaller gap. Returns their start.
    #[inline(always)]
    fn choose_side(&self, front: &mut usize, back: &mut usize, count: usize) -> usize {
        let from_front = *front - self.low <= self.high - *back;
        let start;
        (start, *front, *back) = std::hint::select_unpredictable(
            from_front,
            (*front, *front + count, *back),
            (*back - count, *front, *back - count),
        );
        start
    }

    /// # Safety
    /// `COUNT` vectors from `start` on must lie within the slice.
    #[inline(always)]
    unsafe fn read<const COUNT: usize>(&self, start: usize) -> [V; COUNT] {
        // SAFETY: in bounds, by the caller's promise.
        let items = unsafe { slice::from_raw_parts(self.items.add(start), COUNT * V::LEN) };
        let mut vectors = [self.pivot; COUNT];
        for (index, vector) in vectors.iter_mut().enumerate() {
            *vector = V::from_slice(self.simd, &items[index * V::LEN..][..V::LEN]);
        }
        vectors
    }

    /// Adds the first `count` lanes of `vector` to the ends, and overwrites a vector beside each.
    ///
    /// # Safety
    /// `low..high` must lie within the slice and hold a vector.
    #[inline(always)]
    unsafe fn put_first(&mut self, vector: V, count: usize) {
        let is_high = (vector ^ self.flip).simd_gt(self.pivot).to_bitmask() & ((1 << count) - 1);
        let arranged = arrange(self.simd, vector, is_high);
        for start in [self.low, self.high - V::LEN] {
            // SAFETY: within `low..high`, by the caller's promise.
            arranged
                .store_slice(unsafe { slice::from_raw_parts_mut(self.items.add(start), V::LEN) });
        }
        let high_count = is_high.count_ones() as usize;
        self.low += count - high_count;
        self.high -= high_count;
    }
}

/// Moves the lanes that `is_high` marks to the top. The others keep their order.
#[inline(always)]
fn arrange<S: Simd, V: SimdInt<S>>(simd: S, vector: V, is_high: u64) -> V {
    let bytes = V::ByteVector::LEN;
    if const { V::LEN <= MAX_TABLE_LANES && V::ByteVector::LEN <= 32 } {
        let table = const { &Shuffles::new(V::LEN, size_of::<V::Element>()) };
        let shuffle = &table.0[is_high as usize % (1 << V::LEN) * bytes..][..bytes];
        vector.swizzle_dyn(V::ByteVector::from_slice(simd, shuffle))
    } else {
        let is_high = V::Mask::from_bitmask(simd, is_high);
        vector.compress_merge(!is_high, vector.compress(is_high).reverse())
    }
}

/// For each mask, the byte shuffle that moves the marked lanes to the top.
#[repr(align(64))]
struct Shuffles([u8; 32 << MAX_TABLE_LANES]);

impl Shuffles {
    const fn new(lanes: usize, lane_bytes: usize) -> Self {
        let mut table = [0; 32 << MAX_TABLE_LANES];
        let (mut mask, mut next) = (0, 0);
        while lanes <= MAX_TABLE_LANES && lanes * lane_bytes <= 32 && mask < 1 << lanes {
            // Two sweeps over the bytes: the first takes unmarked lanes, the second marked ones.
            let mut step = 0;
            while step < 2 * lanes * lane_bytes {
                let (sweep, byte) = (step / (lanes * lane_bytes), step % (lanes * lane_bytes));
                if mask >> (byte / lane_bytes) & 1 == sweep {
                    table[next] = byte as u8;
                    next += 1;
                }
                step += 1;
            }
            mask += 1;
        }
        Self(table)
    }
}
