//! A serial radix sort for a part that fits the cache.
//!
//! Two passes order the items by the leading bits of their offset within the bounds, a few more
//! bits than the length has. Few neighbours tie on those, and a last sweep puts them right.
//!
//! The first pass is by the lower of the two digits, which is spread evenly for any smooth
//! distribution. So it needs no count beforehand: each bucket gets the same room, with some slack.
//! An overflow ends the attempt, and the items are still untouched then.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::sync::Mutex;

use super::key::{Bounds, Key};
use crate::scratch::scratch;
use crate::vectorized::vectorized;

/// Below this, preparing the buckets outweighs the items.
pub(super) const MIN_LEN: usize = 256;

/// Above this, two digits leave too many ties, and the buffer outgrows a core's share of the cache.
pub(super) const MAX_LEN: usize = 320 << 10;

/// With more buckets, the lines that are being written would not stay in the second-level cache.
const MAX_DIGIT_BITS: u32 = 11;

/// Bits beyond the length's. With these, about one item in ten has a tie.
const SPARE_BITS: u32 = 4;

/// Fewer bits than this make a few long buckets, which comparisons split faster.
const MIN_BITS: u32 = 10;

/// Ties that reach further back than this are worth a real sort.
const MAX_INSERTION: usize = 8;

/// Counters are updated this many at a time, before any of their items is stored. A CPU that has
/// seen counters collide makes each load wait for the addresses of all stores before it.
const GROUP: usize = 4;

/// The buffers of one sort, so that each thread faults in only one.
pub(super) struct Buffers<K>(Mutex<Vec<Box<[MaybeUninit<K>]>>>);

impl<K> Buffers<K> {
    pub(super) fn new() -> Self {
        Self(Mutex::default())
    }

    fn lend<R>(&self, len: usize, work: impl FnOnce(&mut [MaybeUninit<K>]) -> R) -> R {
        let idle = || self.0.lock().expect("nothing panics under this lock");
        let reused = idle().pop().filter(|buffer| buffer.len() >= len);
        let mut buffer = reused.unwrap_or_else(|| scratch(len + len / 8));
        let result = work(&mut buffer[..len]);
        idle().push(buffer);
        result
    }
}

/// Sorts at most [`MAX_LEN`] items, or returns false if their values are spread too unevenly.
pub(super) fn try_sort<K: Key>(
    items: &mut [K],
    bounds: Bounds<K>,
    buffers: &Buffers<K>,
    sort_ties: &dyn Fn(&mut [K]),
) -> bool {
    let Some(digits) = Digits::new(items.len(), bounds) else { return false };
    // Five standard deviations of slack. An odd length spreads the buckets over the cache's sets.
    let mean = items.len().div_ceil(digits.low_count);
    let bucket_len = (mean + 5 * mean.isqrt() + 4) | 1;
    let scattered = buffers.lend(digits.low_count * bucket_len, |buffer| {
        vectorized(
            #[inline(always)]
            || sort_by_digits(items, digits, buffer, bucket_len),
        )
    });
    if scattered && digits.ignored_bits > 0 {
        settle_ties(items, digits, sort_ties);
    }
    scattered
}

/// How an item's offset from `base` is cut up: a high digit, a low digit, and ignored bits.
#[derive(Clone, Copy)]
struct Digits<K> {
    base: K,
    ignored_bits: u32,
    high_shift: u32,
    low_count: usize,
    high_count: usize,
}

impl<K: Key> Digits<K> {
    fn new(len: usize, bounds: Bounds<K>) -> Option<Self> {
        let span_bits = u64::BITS - bounds.span().leading_zeros();
        let bits = span_bits.min(len.ilog2() + 1 + SPARE_BITS).min(2 * MAX_DIGIT_BITS);
        let ignored_bits = span_bits - bits;
        let high_shift = ignored_bits + bits / 2;
        (bits >= MIN_BITS).then(|| Self {
            base: bounds.min,
            ignored_bits,
            high_shift,
            low_count: 1 << (bits / 2),
            high_count: (bounds.span() >> high_shift) as usize + 1,
        })
    }

    #[inline(always)]
    fn both(self, item: K) -> usize {
        (item.above(self.base) >> self.ignored_bits) as usize
    }

    #[inline(always)]
    fn low(self, item: K) -> usize {
        self.both(item) & (self.low_count - 1)
    }

    #[inline(always)]
    fn high(self, item: K) -> usize {
        (item.above(self.base) >> self.high_shift) as usize
    }
}

#[inline(always)]
fn sort_by_digits<K: Key>(
    items: &mut [K],
    digits: Digits<K>,
    buffer: &mut [MaybeUninit<K>],
    bucket_len: usize,
) -> bool {
    let starts = (0..digits.low_count).map(|bucket| bucket * bucket_len);
    let mut low_ends: Vec<u32> = starts.clone().map(|start| start as u32).collect();
    let mut high_ends = vec![0u32; digits.high_count];
    let (low_ends, high_ends) = (&mut low_ends[..digits.low_count], &mut high_ends[..]);

    // Looking for overflows on the way makes a hopeless attempt cheap.
    let last_slot = buffer.len() - 1;
    for stage in items.chunks(items.len().div_ceil(4)) {
        scatter(
            stage,
            |item| {
                high_ends[digits.high(item)] += 1;
                advance(&mut low_ends[digits.low(item)])
            },
            |slot, item| buffer[slot.min(last_slot)] = MaybeUninit::new(item),
        );
        let lens = low_ends.iter().zip(starts.clone()).map(|(&end, start)| end - start as u32);
        if lens.fold(0, u32::max) as usize > bucket_len {
            return false;
        }
    }

    let mut total = 0;
    for count in &mut *high_ends {
        (*count, total) = (total, total + *count);
    }
    for (start, &end) in starts.zip(&*low_ends) {
        let bucket = std::ptr::from_ref(&buffer[start..end as usize]);
        scatter(
            // SAFETY: a bucket's end moves only past slots that were written.
            unsafe { &*(bucket as *const [K]) },
            |item| advance(&mut high_ends[digits.high(item)]),
            |slot, item| items[slot] = item,
        );
    }
    true
}

#[inline(always)]
fn advance(end: &mut u32) -> usize {
    std::mem::replace(end, *end + 1) as usize
}

#[inline(always)]
fn scatter<K: Key>(
    items: &[K],
    mut claim_slot: impl FnMut(K) -> usize,
    mut store: impl FnMut(usize, K),
) {
    let (groups, rest) = items.as_chunks::<GROUP>();
    for &group in groups {
        let mut slots = [0; GROUP];
        for index in 0..GROUP {
            slots[index] = claim_slot(group[index]);
        }
        for index in 0..GROUP {
            store(slots[index], group[index]);
        }
    }
    for &item in rest {
        store(claim_slot(item), item);
    }
}

/// Sorts items that are in order by both digits.
fn settle_ties<K: Key>(items: &mut [K], digits: Digits<K>, sort_ties: &dyn Fn(&mut [K])) {
    // Listing descents without branches leaves one misprediction for each list, not each descent.
    const WINDOW: usize = u64::BITS as usize;
    vectorized(
        #[inline(always)]
        || {
            for first in (1..items.len()).step_by(WINDOW) {
                let mut descents = match items[first - 1..].first_chunk::<{ WINDOW + 1 }>() {
                    Some(window) => (0..WINDOW)
                        .fold(0, |mask, at| mask | u64::from(window[at + 1] < window[at]) << at),
                    None => (1 << (items.len() - first)) - 1,
                };
                while descents != 0 {
                    settle_from(
                        items,
                        first + descents.trailing_zeros() as usize,
                        digits,
                        sort_ties,
                    );
                    descents &= descents - 1;
                }
            }
        },
    );
}

/// Extends the sorted `items[..next]` for as long as the item after it is out of order.
#[inline(always)]
fn settle_from<K: Key>(
    items: &mut [K],
    mut next: usize,
    digits: Digits<K>,
    sort_ties: &dyn Fn(&mut [K]),
) {
    while next < items.len() && items[next] < items[next - 1] {
        let item = items[next];
        if next >= MAX_INSERTION && item < items[next - MAX_INSERTION] {
            let is_tie = |other: &&K| digits.both(**other) == digits.both(item);
            let start = next - items[..next].iter().rev().take_while(is_tie).count();
            let end = next + items[next..].iter().take_while(is_tie).count();
            return sort_ties(&mut items[start..end]);
        }
        let mut hole = next;
        while hole > 0 && item < items[hole - 1] {
            items[hole] = items[hole - 1];
            hole -= 1;
        }
        items[hole] = item;
        next += 1;
    }
}
