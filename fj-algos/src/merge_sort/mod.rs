//! Stable sorting.
//!
//! Input that is already in order, or in reverse, is recognised first. Otherwise the types decide:
//!
//! - Primitive integers go to the vector kernels, unless they are a few sorted runs.
//! - Strings and integer keys are sorted as packed records of one word each (see `keyed`), and then
//!   every item moves straight to its place.
//! - Anything else, and input that is mostly in order, is merged: std sorts the leaves, and each
//!   merge above them is split by binary search.
//!
//! Work is O(n log n) and span O(log³ n), with a leaf counted as a constant. The extra memory is the
//! records and one buffer of n items, which is allocated once the leaves have given theirs back.

mod by_merging;
mod by_rank;
mod by_stored_keys;
mod distribution;
mod merge;
mod merger;
mod run;

use std::cmp::Ordering;

use fj_iter::plumbing::is_integer;

use self::by_merging::{has_few_runs, has_long_runs, sort_by_merging};
use self::by_rank::sort_by_rank;
use self::by_stored_keys::{sort_by_any_key, sort_by_known_key};
pub use self::merge::merge;
use self::run::Run;
use crate::blocks::block_len;
use crate::keyed::{self, Permutation};
use crate::kinds::{Known, has_rank, is_known, rank};
use crate::presorted::settle_if_presorted;
use crate::primitive;
use crate::sink::map_blocks;

/// Sorting this many takes about as long as waking a second thread.
const SERIAL_LEN: usize = 2048;

/// Sorting this many takes about as long as setting up records for them.
const TINY_LEN: usize = 32;

/// Sorts `items`, keeping equal items in their order.
///
/// Integers, strings and byte strings take faster paths of their own. If `T`'s order panics or is
/// inconsistent, the call may panic, and the slice still holds each item once.
///
/// Work O(n log n), span O(log³ n), and a buffer of n items; strings add one word each.
///
/// ```
/// let mut words = ["pear", "fig", "apple"];
/// fj_algos::merge_sort(&mut words);
/// assert_eq!(words, ["apple", "fig", "pear"]);
/// ```
pub fn merge_sort<T: Ord + Send>(items: &mut [T]) {
    // Narrower integers are counted, which is faster still.
    if is_integer::<T>() && size_of::<T>() >= 4 && items.len() > SERIAL_LEN && has_few_runs(items) {
        return sort_by_merging(items, &T::cmp);
    }
    if primitive::try_sort(items) {
        return;
    }
    if items.len() <= SERIAL_LEN {
        return items.sort();
    }
    if settle_if_presorted(items, &T::lt) {
        return;
    }
    match packable(items).map(keyed::order_of) {
        Some(order) => permute(items, &order),
        None => sort_by_merging(items, &T::cmp),
    }
}

/// Sorts `items` by `compare`, keeping equal items in their order.
///
/// If `compare` panics or is inconsistent, the call may panic, and the slice still holds each item
/// once.
///
/// Work O(n log n), span O(log³ n), and a buffer of n items.
///
/// ```
/// let mut scores = [("ann", 2.5), ("bo", 7.0), ("cy", 2.5)];
/// fj_algos::merge_sort_by(&mut scores, |a, b| f64::total_cmp(&b.1, &a.1));
/// assert_eq!(scores, [("bo", 7.0), ("ann", 2.5), ("cy", 2.5)]);
/// ```
pub fn merge_sort_by<T: Send>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering + Sync) {
    if items.len() <= SERIAL_LEN {
        return items.sort_by(&compare);
    }
    if !settle_if_presorted(items, &|a, b| compare(a, b).is_lt()) {
        sort_by_merging(items, &compare);
    }
}

/// Sorts `items` by `key`, keeping items with equal keys in their order.
///
/// Keys that are integers or strings take faster paths, which compute each key only once or twice.
/// Other keys are computed anew for every comparison: if that is dear, use [`merge_sort_by_cached_key`].
///
/// Work O(n log n), span O(log³ n), and a buffer of n items; stored keys add one word each.
///
/// ```
/// let mut words = ["pear", "fig", "kiwi", "yam"];
/// fj_algos::merge_sort_by_key(&mut words, |word| word.len());
/// assert_eq!(words, ["fig", "yam", "pear", "kiwi"]);
/// ```
pub fn merge_sort_by_key<T: Send, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Sync) {
    if items.len() <= SERIAL_LEN {
        return items.sort_by_key(&key);
    }
    let is_less = |a: &T, b: &T| key(a) < key(b);
    if settle_if_presorted(items, &is_less) {
        return;
    }
    if !is_known::<K>() || has_long_runs(items, &is_less) {
        sort_by_merging(items, &|a, b| key(a).cmp(&key(b)));
    } else if has_rank::<K>() {
        sort_by_rank(items, &|item| rank(&key(item)));
    } else {
        sort_by_known_key(items, &key);
    }
}

/// Sorts `items` by `key`, which is called at most once for each item, keeping items with equal
/// keys in their order.
///
/// Work O(n log n) and span O(log³ n). The extra memory is n keys with their indices, twice, and
/// after that a buffer of n items.
///
/// ```
/// let mut names = ["bo", "Cy", "Ann"];
/// fj_algos::merge_sort_by_cached_key(&mut names, |name| name.to_lowercase());
/// assert_eq!(names, ["Ann", "bo", "Cy"]);
/// ```
pub fn merge_sort_by_cached_key<T: Send, K: Ord + Send>(
    items: &mut [T],
    key: impl Fn(&T) -> K + Sync,
) {
    if items.len() <= TINY_LEN {
        items.sort_by_cached_key(&key);
    } else if is_known::<K>() {
        sort_by_known_key(items, &key);
    } else {
        sort_by_any_key(items, &key);
    }
}

/// The indices of `items` in sorted order. Those of equal items stay in ascending order.
///
/// Work O(n log n), span O(log³ n), and at most two words of extra memory for each item.
///
/// ```
/// assert_eq!(fj_algos::argsort(&[30, 10, 20, 10]), [1, 3, 2, 0]);
/// ```
pub fn argsort<T: Ord + Sync>(items: &[T]) -> Vec<usize> {
    if let Some(keys) = packable(items) {
        return keyed::order_of(keys).into_indices();
    }
    let mut indices =
        map_blocks(0..items.len(), block_len::<usize>(), |block, sink| sink.extend(block));
    merge_sort_by(&mut indices, |&a, &b| items[a].cmp(&items[b]));
    indices
}

/// The keys, if packing them into records is possible and beats comparing them.
fn packable<K: Ord>(keys: &[K]) -> Option<&[Known<K>]> {
    Known::slice(keys).filter(|_| keys.len() > TINY_LEN && !has_long_runs(keys, &K::lt))
}

fn permute<T: Send>(items: &mut [T], order: &Permutation) {
    Run::lend(items, |run| run.permute(order));
}
