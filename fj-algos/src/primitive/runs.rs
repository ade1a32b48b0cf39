//! Finds runs of integers with vector comparisons.

use super::key::Key;
use fj_iter::plumbing::vectorize;

use crate::blocks::block_len;
use crate::order::Order;
use crate::presorted::{is_run, reverse};

/// The order of the integers themselves.
pub(super) struct Natural;

impl<K: Key> Order<K> for Natural {
    const ITEMS_PER_STRAY: usize = 10;

    #[inline(always)]
    fn is_less(&self, a: &K, b: &K) -> bool {
        a < b
    }

    fn run_len(&self, items: &[K]) -> usize {
        run_len(items, |item| item)
    }
}

/// Returns true, with `items` sorted by `key`, if they were in that order or in its reverse.
pub(super) fn settle_if_presorted<K: Key>(
    items: &mut [K],
    key: impl Fn(K) -> K + Sync + Copy,
) -> bool {
    let [first, .., last] = *items else { return true };
    let descends = key(last) < key(first);
    // Inverting every bit reverses the order.
    let inversion = if descends { K::zeroed().plus(u64::MAX) } else { K::zeroed() };
    let is_block_run =
        |block: &[K]| run_len(block, move |item| key(item) ^ inversion) == block.len();
    let presorted = is_run(items, 2 * block_len::<K>(), &is_block_run);
    if presorted && descends {
        reverse(items);
    }
    presorted
}

/// How many items at the start are in order by `key`.
fn run_len<K: Key>(items: &[K], key: impl Fn(K) -> K) -> usize {
    /// Pairs that are compared with no branch between them.
    const STRIDE: usize = 32;

    vectorize(
        #[inline(always)]
        move || {
            let Some(successors) = items.get(1..) else { return 0 };
            let descends = |(&item, &next): (&K, &K)| key(next) < key(item);
            let strides =
                items.as_chunks::<STRIDE>().0.iter().zip(successors.as_chunks::<STRIDE>().0);
            let mut start = 0;
            for (stride, successors) in strides {
                if stride.iter().zip(successors).fold(false, |any, pair| any | descends(pair)) {
                    break;
                }
                start += STRIDE;
            }
            let mut pairs = items[start..].iter().zip(&successors[start..]);
            pairs.position(descends).map_or(items.len(), |at| start + at + 1)
        },
    )
}
