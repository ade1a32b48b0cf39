//! Sorting by an integer key.
//!
//! One pass deals the items into buckets, in the buffer, by the leading bits of their keys. Each
//! bucket then fits the cache, where its records are sorted and its items are gathered back home.

use super::distribution::Distribution;
use super::permute;
use super::run::Run;
use crate::keyed::order_by_rank;
use crate::presorted::is_run;
use crate::primitive::sort_u64_in_place;
use crate::sample::sample_positions;

/// Up to this many items and their records stay in the cache without being dealt first.
const MAX_UNDEALT_LEN: usize = 1 << 15;

/// The most keys that are read to guess their range. Few keys lie outside the range of so many.
const MAX_SAMPLE_LEN: usize = 512;

/// Items for each sampled key, at least, which keeps the sample's cost to a few percent.
const SAMPLE_SPACING: usize = 64;

pub(super) fn sort_by_rank<T: Send>(items: &mut [T], rank: &(impl Fn(&T) -> u64 + Sync)) {
    let sample_len = (items.len() / SAMPLE_SPACING).clamp(1, MAX_SAMPLE_LEN);
    let mut sample: Vec<u64> =
        sample_positions(items.len(), sample_len).map(|at| rank(&items[at])).collect();
    sort_u64_in_place(&mut sample);
    sample.dedup();
    // With few distinct keys, dealing is nearly all that there is to do.
    if items.len() <= MAX_UNDEALT_LEN && sample.len() > sample_len / 2 {
        let order = order_by_rank(items, rank);
        return permute(items, &order);
    }
    let scale = Scale::spanning(sample[0], sample[sample.len() - 1]);
    let distribution = Distribution::new(items, |item| scale.bucket(rank(item)));
    Run::lend(items, |run| {
        run.distribute(&distribution).reduce_pieces(
            &distribution.into_cuts(),
            &|mut bucket| {
                if is_run(bucket.items(), MAX_UNDEALT_LEN, &|block| block.is_sorted_by_key(rank)) {
                    return bucket.at_home();
                }
                let order = order_by_rank(bucket.items(), rank);
                bucket.permute(&order)
            },
            &Run::append,
        )
    });
}

/// Spreads a range of ranks evenly over the buckets. Ranks outside it go to the first or the last.
#[derive(Clone, Copy)]
struct Scale {
    least: u64,
    shift: u32,
}

impl Scale {
    fn spanning(least: u64, greatest: u64) -> Self {
        let bits = u64::BITS - (greatest - least).leading_zeros();
        Self { least, shift: bits.saturating_sub(u8::BITS) }
    }

    #[inline]
    fn bucket(self, rank: u64) -> u8 {
        u8::try_from(rank.saturating_sub(self.least) >> self.shift).unwrap_or(u8::MAX)
    }
}
