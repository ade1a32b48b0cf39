//! Maps and sets. Items are inserted in the serial order, so of equal keys the last value wins.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, Hash};

use super::fill::fill;
use super::vec::Pieces;
use super::ways::{collect_by_extending, collect_through_vec};
use crate::plumbing::consume;
use crate::{IntoParallelIterator, ParallelExtend, ParallelIterator};

fn insert_all<T: Send>(target: &mut impl Extend<T>, items: impl IntoParallelIterator<Item = T>) {
    let parts: Vec<Vec<T>> = fill(target, items.into_par_iter());
    parts.into_iter().for_each(|part| target.extend(part));
}

/// Growing a hash table hashes its keys again, which costs more than to gather an unknown number of
/// items first. A known number goes straight in.
fn reserve_and_insert<T: Send, C: Extend<T>>(
    target: &mut C,
    items: impl IntoParallelIterator<Item = T>,
    reserve: fn(&mut C, usize),
) {
    let items = items.into_par_iter();
    if let Some(len) = items.opt_len() {
        reserve(target, len);
        return insert_all(target, items);
    }
    let parts = consume(items, &Pieces);
    reserve(target, parts.iter().map(Vec::len).sum());
    parts.into_iter().for_each(|part| target.extend(part));
}

impl<T: Send, K: Eq + Hash, V, S: BuildHasher> ParallelExtend<T> for HashMap<K, V, S>
where
    Self: Extend<T>,
{
    fn par_extend<I: IntoParallelIterator<Item = T>>(&mut self, items: I) {
        reserve_and_insert(self, items, Self::reserve);
    }
}

impl<T: Send, K: Eq + Hash, S: BuildHasher> ParallelExtend<T> for HashSet<K, S>
where
    Self: Extend<T>,
{
    fn par_extend<I: IntoParallelIterator<Item = T>>(&mut self, items: I) {
        reserve_and_insert(self, items, Self::reserve);
    }
}

impl<T: Send, K, V> ParallelExtend<T> for BTreeMap<K, V>
where
    Self: Extend<T>,
{
    fn par_extend<I: IntoParallelIterator<Item = T>>(&mut self, items: I) {
        insert_all(self, items);
    }
}

impl<T: Send, K> ParallelExtend<T> for BTreeSet<K>
where
    Self: Extend<T>,
{
    fn par_extend<I: IntoParallelIterator<Item = T>>(&mut self, items: I) {
        insert_all(self, items);
    }
}

collect_by_extending! {
    [K: Eq + Hash + Send, V: Send, S: BuildHasher + Default] (K, V) => HashMap<K, V, S>;
    [T: Eq + Hash + Send, S: BuildHasher + Default] T => HashSet<T, S>;
}

// std sorts the items and builds the tree from the bottom, which beats inserting them.
collect_through_vec! {
    [K: Ord + Send, V: Send] (K, V) => BTreeMap<K, V>, Self::from_iter;
    [T: Ord + Send] T => BTreeSet<T>, Self::from_iter;
}
