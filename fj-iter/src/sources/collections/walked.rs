//! Collections that can only be walked from the front.
#![allow(unsafe_code)]

use std::collections::{self, BTreeMap, BTreeSet, HashMap, HashSet, LinkedList};

use fj_core::plumbing::width;

use super::{Prefetched, btree_map, btree_set, hash_map, hash_set, linked_list};
use crate::driver::drive_in_batches;
use crate::plumbing::{Consumer, Place, RunOf};
use crate::sources::into::into_parallel;
use crate::{IntoParallelIterator, ParallelIterator};

/// With a smaller share, a thread's batches are too short to repay a turn at the lock. Listing all
/// the items first is then faster, unless a search would have stopped before most of them.
const MAX_LISTED_SHARE_BYTES: usize = 2 << 20;

/// A parallel iterator over what a collection's serial iterator `I` yields, in the same order.
#[derive(Clone, Debug)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Walked<I>(pub(in crate::sources) I);

impl<I: ExactSizeIterator<Item: Send> + Send> ParallelIterator for Walked<I> {
    type Item = I::Item;

    fn drive<C: Consumer<I::Item>>(
        self,
        consumer: &C,
        run: RunOf<C, I::Item>,
        place: Place,
    ) -> RunOf<C, I::Item> {
        let threads = width();
        let share_bytes = self.0.len().saturating_mul(size_of::<I::Item>()) / threads;
        if const { C::PACE.stops_early } || threads == 1 || share_bytes > MAX_LISTED_SHARE_BYTES {
            return drive_in_batches(self.0, consumer, run, place);
        }
        Vec::from_iter(self.0).into_par_iter().drive(consumer, run, place)
    }

    fn span(&self) -> Option<usize> {
        Some(self.0.len())
    }

    fn append_to(self, target: &mut Vec<I::Item>) {
        target.extend(self.0);
    }
}

into_parallel! {
    [K: Send, V: Send, S] HashMap<K, V, S> => hash_map::IntoIter<K, V>,
        |map| Walked(map.into_iter());
    ['a, K: Sync, V: Sync, S] &'a HashMap<K, V, S> => hash_map::Iter<'a, K, V>,
        |map| Walked(Prefetched(map.iter()));
    ['a, K: Sync, V: Send, S] &'a mut HashMap<K, V, S> => hash_map::IterMut<'a, K, V>,
        |map| Walked(Prefetched(SharedKeys(map.iter_mut())));
    [K: Send, V: Send] BTreeMap<K, V> => btree_map::IntoIter<K, V>, |map| Walked(map.into_iter());
    ['a, K: Sync, V: Sync] &'a BTreeMap<K, V> => btree_map::Iter<'a, K, V>,
        |map| Walked(map.iter());
    ['a, K: Sync, V: Send] &'a mut BTreeMap<K, V> => btree_map::IterMut<'a, K, V>,
        |map| Walked(SharedKeys(map.iter_mut()));
    [T: Send, S] HashSet<T, S> => hash_set::IntoIter<T>, |set| Walked(set.into_iter());
    ['a, T: Sync, S] &'a HashSet<T, S> => hash_set::Iter<'a, T>,
        |set| Walked(Prefetched(set.iter()));
    [T: Send] BTreeSet<T> => btree_set::IntoIter<T>, |set| Walked(set.into_iter());
    ['a, T: Sync] &'a BTreeSet<T> => btree_set::Iter<'a, T>, |set| Walked(set.iter());
    [T: Send] LinkedList<T> => linked_list::IntoIter<T>, |list| Walked(list.into_iter());
    ['a, T: Sync] &'a LinkedList<T> => linked_list::Iter<'a, T>, |list| Walked(list.iter());
    ['a, T: Send] &'a mut LinkedList<T> => linked_list::IterMut<'a, T>,
        |list| Walked(list.iter_mut());
}

/// A map's `IterMut` that is `Send` whenever its items are. std's own asks for keys that are `Send`.
#[derive(Debug)]
pub struct SharedKeys<I>(I);

// SAFETY: the iterator owns no entry, and reaches them only as `&K` and `&mut V`, which are `Send`.
unsafe impl<K: Sync, V: Send> Send for SharedKeys<collections::hash_map::IterMut<'_, K, V>> {}
// SAFETY: as for the hash map.
unsafe impl<K: Sync, V: Send> Send for SharedKeys<collections::btree_map::IterMut<'_, K, V>> {}

impl<I: Iterator> Iterator for SharedKeys<I> {
    type Item = I::Item;

    #[inline]
    fn next(&mut self) -> Option<I::Item> {
        self.0.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for SharedKeys<I> {}
