//! Sorting by packed records.
//!
//! A record is one `u64`: as many leading bits of a key as fit above the index of its item. Sorting
//! records as plain numbers is fast, and stable because of the index. Keys that tie on those bits go
//! another round with the bits that follow. The result is a [`Permutation`].

mod integers;
mod permutation;
mod rounds;
mod texts;

use fj_iter::prelude::*;

pub(crate) use self::permutation::Permutation;
use crate::blocks::{CLOSURE_BLOCK_LEN, for_each_block};
use crate::kinds::{Known, bytes, is_text, rank};
use crate::sink::{drop_in_parallel, map_blocks};

/// The order of `keys`, if they are integers or texts.
pub(crate) fn order_of<K>(keys: &[K]) -> Option<Permutation> {
    let keys = Known::slice(keys)?;
    Some(if is_text::<K>() {
        order_of_texts(keys)
    } else {
        order_of_ranks(keys.fj_par_iter().map(|key| rank(key.get())).collect())
    })
}

/// The order of `items` by `rank`, which is called once for each item.
pub(crate) fn order_by_rank<T: Send>(
    items: &mut [T],
    rank: &(impl Fn(&T) -> u64 + Sync),
) -> Permutation {
    order_of_ranks(items.fj_par_iter_mut().map(|item| rank(item)).collect())
}

/// The order of `items` by `text`, which is called once for each item.
pub(crate) fn order_by_text<T: Send, K>(
    items: &mut [T],
    text: &(impl Fn(&T) -> K + Sync),
) -> Permutation {
    let keys: Vec<_> = items.fj_par_iter_mut().map(|item| Known::new(text(item))).collect();
    let order = order_of_texts(&keys);
    drop_in_parallel(keys);
    order
}

/// The order of `items` by any `key`, which is called once for each item.
pub(crate) fn order_by_comparing<T: Send, K: Ord + Send>(
    items: &mut [T],
    key: &(impl Fn(&T) -> K + Sync),
) -> Permutation {
    let mut keys: Vec<_> = items.fj_par_iter_mut().map(|item| (key(item), 0)).collect();
    for_each_block((0..keys.len(), &mut keys[..]), CLOSURE_BLOCK_LEN, |(indices, keys)| {
        indices.zip(keys).for_each(|(index, key)| key.1 = index as u64);
    });
    crate::merge_sort_by(&mut keys, |a, b| a.0.cmp(&b.0));
    let records = map_blocks(&mut keys[..], CLOSURE_BLOCK_LEN, |keys, records| {
        records.extend(keys.iter().map(|&(_, index)| index));
    });
    drop_in_parallel(keys);
    Permutation::new(records)
}

fn order_of_ranks(ranks: Vec<u64>) -> Permutation {
    Permutation::new(integers::sorted_records(ranks))
}

fn order_of_texts<K>(keys: &[Known<K>]) -> Permutation {
    Permutation::new(texts::sorted_records(keys.len(), &|index| bytes(keys[index].get())))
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
