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

use super::key::{Bounds, Key};
use fj_iter::plumbing::{prefetch_after, vectorize};

use crate::scratch::scratch;
use crate::stock::Stock;

/// Below this, preparing the buckets outweighs the items.
pub(super) const MIN_LEN: usize = 512;

/// Above this, two digits leave too many ties, or the buffer outgrows a core's share of the cache.
pub(super) fn max_len<K>() -> usize {
    (320 << 10).min((1600 << 10) / size_of::<K>())
}

/// With more buckets, the lines that are being written would not stay in the second-level cache.
const MAX_DIGIT_BITS: u32 = 11;

/// Digits are reduced modulo this, which changes none and spares the bounds checks.
const TABLE_LEN: usize = 1 << MAX_DIGIT_BITS;

/// Bits beyond the length's. With these, about one item in ten has a tie.
const SPARE_BITS: u32 = 4;

/// A bucket is meant for at least 16 items.
const MIN_BUCKET_BITS: u32 = 4;

/// Fewer bits than this make a few long buckets, which comparisons split faster.
const MIN_BITS: u32 = 10;

/// Ties that reach further back than this are worth a real sort.
const MAX_INSERTION: usize = 8;

/// Items that are prefetched at a time.
const PREFETCH_LEN: usize = 32;

/// The buffers of one sort, so that each thread faults in only one.
pub(super) struct Buffers<K>(Stock<Box<[MaybeUninit<K>]>>);

impl<K> Buffers<K> {
    pub(super) fn new() -> Self {
        Self(Stock::new())
    }

    fn lend<R>(&self, len: usize, work: impl FnOnce(&mut [MaybeUninit<K>]) -> R) -> R {
        let reused = self.0.take().filter(|buffer| buffer.len() >= len);
        let mut buffer = reused.unwrap_or_else(|| scratch(len + len / 8));
        let result = work(&mut buffer[..len]);
        self.0.put_back(buffer);
        result
    }
}

/// Sorts at most [`max_len`] items, or returns false if their values are spread too unevenly.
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
        let mut buckets = Buckets::new(buffer, bucket_len, digits);
        // Looking for overflows on the way makes a hopeless attempt cheap.
        let mut stages = items.chunks(items.len().div_ceil(4).max(MIN_LEN));
        let fits = stages.all(|stage| buckets.try_fill(stage));
        if fits {
            buckets.empty_into(items);
        }
        fits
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
        let bits = span_bits.min(len.ilog2() + SPARE_BITS).min(2 * MAX_DIGIT_BITS);
        let ignored_bits = span_bits - bits;
        // Each bucket costs a mispredicted branch, which short inputs cannot hide.
        let low_bits = (bits / 2).min(len.ilog2().saturating_sub(MIN_BUCKET_BITS));
        (bits >= MIN_BITS).then(|| Self {
            base: bounds.min,
            ignored_bits,
            high_shift: ignored_bits + low_bits,
            low_count: 1 << low_bits,
            high_count: 1 << (bits - low_bits),
        })
    }

    #[inline(always)]
    fn both(self, item: K) -> usize {
        (item.above(self.base) >> self.ignored_bits) as usize
    }

    #[inline(always)]
    fn low(self, item: K) -> usize {
        self.both(item) & ((self.low_count - 1) % TABLE_LEN)
    }

    #[inline(always)]
    fn high(self, item: K) -> usize {
        (item.above(self.base) >> self.high_shift) as usize % TABLE_LEN
    }
}

/// Items by their low digit, in equal stretches of a buffer.
struct Buckets<'a, K> {
    buffer: &'a mut [MaybeUninit<K>],
    bucket_len: usize,
    digits: Digits<K>,
    /// Where each bucket's next item goes. The slots between its start and there are written.
    ends: [u32; TABLE_LEN],
    high_counts: [u32; TABLE_LEN],
}

// The two passes stay out of line, since each needs all the registers.
impl<'a, K: Key> Buckets<'a, K> {
    fn new(buffer: &'a mut [MaybeUninit<K>], bucket_len: usize, digits: Digits<K>) -> Self {
        let mut buckets = Self { buffer, bucket_len, digits, ends: [0; _], high_counts: [0; _] };
        for (bucket, end) in buckets.ends[..digits.low_count].iter_mut().enumerate() {
            *end = (bucket * bucket_len) as u32;
        }
        buckets
    }

    /// Returns false if a bucket overflowed.
    #[inline(never)]
    fn try_fill(&mut self, items: &[K]) -> bool {
        vectorize(
            #[inline(always)]
            move || {
                let (digits, buffer) = (self.digits, &mut *self.buffer);
                for batch in items.chunks(PREFETCH_LEN) {
                    prefetch_after(batch);
                    scatter(batch, buffer, MaybeUninit::new, |item| {
                        self.high_counts[digits.high(item)] += 1;
                        advance(&mut self.ends[digits.low(item)])
                    });
                }
                let bucket_len = self.bucket_len as u32;
                let ends = self.ends[..digits.low_count].iter().zip(0..);
                ends.map(|(end, bucket)| end - bucket * bucket_len).fold(0, u32::max) <= bucket_len
            },
        )
    }

    /// Writes the items out by their high digit, and within that by their low digit.
    #[inline(never)]
    fn empty_into(&mut self, items: &mut [K]) {
        let mut total = 0;
        for count in &mut self.high_counts[..self.digits.high_count] {
            (*count, total) = (total, total + *count);
        }
        vectorize(
            #[inline(always)]
            move || {
                let (digits, items) = (self.digits, &mut *items);
                for (bucket, &end) in self.ends[..digits.low_count].iter().enumerate() {
                    let written = &self.buffer[bucket * self.bucket_len..end as usize];
                    // SAFETY: a bucket's end moves past a slot of the buffer only to write it.
                    let written = unsafe { &*(std::ptr::from_ref(written) as *const [K]) };
                    scatter(
                        written,
                        items,
                        |item| item,
                        |item| advance(&mut self.high_counts[digits.high(item)]),
                    );
                }
            },
        );
    }
}

#[inline(always)]
fn advance(end: &mut u32) -> usize {
    std::mem::replace(end, *end + 1) as usize
}

/// Stores each item in the slot that it claims, if `target` reaches that far.
#[inline(always)]
fn scatter<K: Key, Slot>(
    items: &[K],
    target: &mut [Slot],
    to_slot: impl Fn(K) -> Slot,
    mut claim: impl FnMut(K) -> usize,
) {
    let mut store = |index: usize, item| {
        if let Some(slot) = target.get_mut(index) {
            *slot = to_slot(item);
        }
    };
    // Two claims come before either store: a CPU that has seen counters collide makes each load wait
    // for the addresses of all stores before it.
    let (pairs, rest) = items.as_chunks();
    for &[first, second] in pairs {
        let indices = (claim(first), claim(second));
        store(indices.0, first);
        store(indices.1, second);
    }
    if let &[last] = rest {
        store(claim(last), last);
    }
}

/// Sorts items that are in order by both digits.
fn settle_ties<K: Key>(items: &mut [K], digits: Digits<K>, sort_ties: &dyn Fn(&mut [K])) {
    // Listing descents without branches leaves one misprediction for each list, not each descent.
    const WINDOW: usize = u64::BITS as usize;
    vectorize(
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
