//! Sorting by packed records.
//!
//! A record is one `u64`: as many leading bits of a key as fit above the index of its item. Sorting
//! records as plain numbers is fast, and stable because of the index. Keys that tie on those bits go
//! another round with the bits that follow. The result is a [`Permutation`].

mod integers;
mod permutation;
mod rounds;
mod texts;

pub(crate) use self::permutation::Permutation;
use crate::blocks::{CLOSURE_BLOCK_LEN, Cut};
use crate::kinds::{Known, bytes, has_rank, is_text, rank};
use crate::sink::{Sink, drop_in_parallel, map_blocks};

/// The order of `keys`, if they are integers or texts.
pub(crate) fn order_of<K>(keys: &[K]) -> Option<Permutation> {
    let keys = Known::slice(keys)?;
    Some(if is_text::<K>() {
        order_of_texts(keys)
    } else {
        order_of_ranks(keys, |keys, ranks| ranks.extend(keys.iter().map(|k| rank(k.get()))))
    })
}

/// The order of `items` by `key`, if that is an integer or a text. It is called once for each item.
pub(crate) fn order_by_key<T: Send, K>(
    items: &mut [T],
    key: &(impl Fn(&T) -> K + Sync),
) -> Option<Permutation> {
    if has_rank::<K>() {
        Some(order_of_ranks(items, |items, ranks| {
            ranks.extend(items.iter().map(|item| rank(&key(item))));
        }))
    } else if is_text::<K>() {
        let keys = map_blocks(items, CLOSURE_BLOCK_LEN, |items, keys| {
            keys.extend(items.iter().map(|item| Known::new(key(item))));
        });
        let order = order_of_texts(&keys);
        drop_in_parallel(keys);
        Some(order)
    } else {
        None
    }
}

/// The order of `items` by any `key`, which is called once for each item.
pub(crate) fn order_by_cached_key<T: Send, K: Ord + Send>(
    items: &mut [T],
    key: &(impl Fn(&T) -> K + Sync),
) -> Permutation {
    let mut keys =
        map_blocks((0..items.len(), items), CLOSURE_BLOCK_LEN, |(indices, items), keys| {
            keys.extend(items.iter().map(key).zip(indices));
        });
    crate::merge_sort_by(&mut keys, |a, b| a.0.cmp(&b.0));
    let records = map_blocks(&mut keys[..], CLOSURE_BLOCK_LEN, |keys, records| {
        records.extend(keys.iter().map(|&(_, index)| index as u64));
    });
    drop_in_parallel(keys);
    Permutation::new(records)
}

fn order_of_ranks<W: Cut>(
    source: W,
    write_ranks: impl Fn(W, &mut Sink<'_, u64>) + Sync,
) -> Permutation {
    Permutation::new(integers::sorted_records(map_blocks(source, CLOSURE_BLOCK_LEN, write_ranks)))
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
