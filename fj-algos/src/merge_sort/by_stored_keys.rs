//! Sorting by keys that are computed once, and stored.

use fj_iter::prelude::*;

use super::permute;
use crate::blocks::CLOSURE_BLOCK_LEN;
use crate::keyed::{self, Permutation};
use crate::kinds::Known;
use crate::presorted::is_run;
use crate::sink::drop_in_parallel;

/// Sorts by a key that is an integer or a string.
pub(super) fn sort_by_known_key<T: Send, K: Ord>(items: &mut [T], key: &(impl Fn(&T) -> K + Sync)) {
    let store = |item: &T| Known::new(key(item));
    sort_by_stored(items, store, Known::get, |keys| keyed::order_of(keys));
}

pub(super) fn sort_by_any_key<T: Send, K: Ord + Send>(
    items: &mut [T],
    key: &(impl Fn(&T) -> K + Sync),
) {
    sort_by_stored(items, |item| (key(item), 0), |stored| &stored.0, keyed::order_of_pairs);
}

fn sort_by_stored<T: Send, Stored: Send, K: Ord>(
    items: &mut [T],
    store: impl Fn(&T) -> Stored + Sync,
    key_of: impl Fn(&Stored) -> &K + Sync,
    order_of: impl FnOnce(&mut [Stored]) -> Permutation,
) {
    let mut keys: Vec<Stored> = items.fj_par_iter_mut().map(|item| store(item)).collect();
    let ascends = |block: &[Stored]| block.iter().map(&key_of).is_sorted();
    let order = (!is_run(&mut keys, CLOSURE_BLOCK_LEN, &ascends)).then(|| order_of(&mut keys));
    drop_in_parallel(keys);
    if let Some(order) = order {
        permute(items, &order);
    }
}
