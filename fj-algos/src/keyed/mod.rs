//! Sorting by packed records.
//!
//! A record is one `u64`: as many leading bits of a key as fit above the index of its item. Sorting
//! records as plain numbers is fast, and stable because of the index. Keys that tie on those bits go
//! another round with the bits that follow. The result is a [`Permutation`].

mod integers;
mod permutation;
mod rounds;
mod texts;

use std::ptr;

use fj_iter::prelude::*;

pub(crate) use self::permutation::Permutation;
use crate::blocks::{CLOSURE_BLOCK_LEN, for_each_block};
use crate::kinds::{Known, bytes, is_text, rank};
use crate::sink::map_blocks;

/// The order of integers or strings.
pub(crate) fn order_of<K>(keys: &[Known<K>]) -> Permutation {
    if is_text::<K>() {
        Permutation::new(texts::sorted_records(keys.len(), &|index| bytes(keys[index].get())))
    } else {
        order_of_ranks(keys.fj_par_iter().map(|key| rank(key.get())).collect())
    }
}

/// The order of `items` by `rank`, which is called once for each item.
pub(crate) fn order_by_rank<T: Send>(
    items: &mut [T],
    rank: &(impl Fn(&T) -> u64 + Sync),
) -> Permutation {
    order_of_ranks(items.fj_par_iter_mut().map(|item| rank(item)).collect())
}

/// The order of any keys, each of which has room for its index beside it.
pub(crate) fn order_of_pairs<K: Ord + Send>(pairs: &mut [(K, usize)]) -> Permutation {
    for_each_block((0..pairs.len(), &mut *pairs), CLOSURE_BLOCK_LEN, |(indices, pairs)| {
        indices.zip(pairs).for_each(|(index, pair)| pair.1 = index);
    });
    crate::merge_sort_by(pairs, |a, b| a.0.cmp(&b.0));
    Permutation::new(map_blocks(pairs, CLOSURE_BLOCK_LEN, |pairs, records| {
        records.extend(pairs.iter().map(|pair| pair.1 as u64));
    }))
}

/// The order into which `sort` puts references to `items`, which have a size.
pub(crate) fn order_of_references<T: Send>(
    items: &mut [T],
    sort: impl FnOnce(&mut [&mut T]),
) -> Permutation {
    let start = items.as_ptr().addr();
    let mut references: Vec<&mut T> = items.fj_par_iter_mut().collect();
    sort(&mut references);
    let index = |item: &T| (ptr::from_ref(item).addr() - start) / size_of::<T>();
    Permutation::new(references.into_fj_par_iter().map(|item| index(item) as u64).collect())
}

fn order_of_ranks(ranks: Vec<u64>) -> Permutation {
    Permutation::new(integers::sorted_records(ranks))
}

/// How a record divides into key bits, above, and index bits, below.
#[derive(Clone, Copy)]
struct Layout {
    index_mask: u64,
}

impl Layout {
    fn for_len(len: usize) -> Self {
        Self { index_mask: (len as u64).next_power_of_two() - 1 }
    }

    fn key_bits(self) -> u32 {
        self.index_mask.leading_zeros()
    }

    /// Keeps the leading bits of `key`.
    #[inline]
    fn pack(self, key: u64, index: usize) -> u64 {
        key & !self.index_mask | index as u64
    }

    #[inline]
    fn key(self, record: u64) -> u64 {
        record & !self.index_mask
    }

    #[inline]
    fn index(self, record: u64) -> usize {
        (record & self.index_mask) as usize
    }
}
