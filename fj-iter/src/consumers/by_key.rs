//! Reduces the values of each key.
#![allow(unsafe_code)]

use std::collections::hash_map::{Entry, HashMap, OccupiedEntry};
use std::hash::Hash;
use std::{mem, ptr};

use crate::{IntoParallelIterator, ParallelIterator};

/// Each run fills a map of its own, and a second loop merges neighbouring maps in parallel.
pub(crate) fn reduce<K: Eq + Hash + Send, V: Send>(
    pairs: impl ParallelIterator<Item = (K, V)>,
    op: impl Fn(V, V) -> V + Sync,
) -> HashMap<K, V> {
    let maps: Vec<_> = pairs.fold(HashMap::new, |map, pair| add(map, pair, &op)).collect();
    let merged = maps.into_par_iter().reduce_with(|left, right| {
        if left.len() >= right.len() {
            right.into_iter().fold(left, |map, pair| add(map, pair, &op))
        } else {
            left.into_iter().fold(right, |map, pair| add(map, pair, |old, new| op(new, old)))
        }
    });
    merged.unwrap_or_default()
}

#[inline]
fn add<K: Eq + Hash, V>(
    mut map: HashMap<K, V>,
    (key, value): (K, V),
    op: impl Fn(V, V) -> V,
) -> HashMap<K, V> {
    match map.entry(key) {
        Entry::Occupied(entry) => update(entry, |old| op(old, value)),
        Entry::Vacant(entry) => drop(entry.insert_entry(value)),
    }
    map
}

/// Replaces an entry's value by `change` of it, without hashing the key again.
#[inline]
fn update<K, V>(entry: OccupiedEntry<'_, K, V>, change: impl FnOnce(V) -> V) {
    let mut hole = Hole(None);
    let slot = ptr::from_mut(hole.0.insert(entry).get_mut());
    // SAFETY: the value that is moved out is either replaced, or, if `change` panics, removed from
    // the map and forgotten by `hole`.
    unsafe { slot.write(change(slot.read())) };
    hole.0 = None;
}

/// An entry whose value has been moved out.
struct Hole<'a, K, V>(Option<OccupiedEntry<'a, K, V>>);

impl<K, V> Drop for Hole<'_, K, V> {
    #[inline]
    fn drop(&mut self) {
        if let Some((_key, moved)) = self.0.take().map(OccupiedEntry::remove_entry) {
            mem::forget(moved);
        }
    }
}
