//! Sorting by an integer key.
//!
//! One pass deals the items into buckets, in the buffer, by the leading bits of their keys. Each
//! bucket then fits the cache, where its records are sorted and its items are gathered back home.

use super::distribution::Distribution;
use super::permute;
use super::run::Run;
use crate::keyed::order_by_rank;
use crate::presorted::is_run;
use crate::sample::sample_positions;

/// Up to this many items and their records stay in the cache without being dealt first.
const MAX_UNDEALT_LEN: usize = 1 << 15;

/// Keys that are read to guess their range. Few keys lie outside the range of so many.
const SAMPLE_LEN: usize = 512;

pub(super) fn sort_by_rank<T: Send>(items: &mut [T], rank: &(impl Fn(&T) -> u64 + Sync)) {
    if items.len() <= MAX_UNDEALT_LEN {
        let order = order_by_rank(items, rank);
        return permute(items, &order);
    }
    let scale =
        Scale::spanning(sample_positions(items.len(), SAMPLE_LEN).map(|at| rank(&items[at])));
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
    fn spanning(ranks: impl Iterator<Item = u64>) -> Self {
        let (least, greatest) =
            ranks.fold((u64::MAX, u64::MIN), |range, rank| (range.0.min(rank), range.1.max(rank)));
        let bits = u64::BITS - (greatest - least).leading_zeros();
        Self { least, shift: bits.saturating_sub(u8::BITS) }
    }

    #[inline]
    fn bucket(self, rank: u64) -> u8 {
        u8::try_from(rank.saturating_sub(self.least) >> self.shift).unwrap_or(u8::MAX)
    }
}
