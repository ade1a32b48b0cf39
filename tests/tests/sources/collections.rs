use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::marker::PhantomData;
use std::sync::MutexGuard;

use fj_iter::prelude::*;
use fj_tests::{Ledger, fail, panic_message, pool};

use crate::harness::*;

/// A deque that wraps around the end of its buffer.
fn wrapped(v: &[u32]) -> VecDeque<u32> {
    let (front, back) = v.split_at(v.len() / 3);
    let mut deque = VecDeque::with_capacity(v.len());
    deque.extend(back);
    front.iter().rev().for_each(|&x| deque.push_front(x));
    deque
}

#[test]
fn borrowed_and_owned_collections_come_in_their_serial_order() {
    macro_rules! compare {
        ($check:ident: $($collection:expr),+) => {$(
            let collection = $collection;
            $check(|| collection.fj_par_iter(), collection.iter());
            $check(|| collection.clone().into_fj_par_iter(), collection.clone());
        )+};
    }
    for v in LENGTHS.map(|len| digits(len, u32::MAX)) {
        let pairs = || v.iter().copied().zip(0..u32::MAX);
        compare!(assert_indexed: wrapped(&v), BinaryHeap::from(v.clone()), Box::<[_]>::from(&*v));
        compare!(assert_yields: HashMap::<_, _>::from_iter(pairs()), BTreeMap::from_iter(pairs()));
        compare!(assert_yields: HashSet::<_>::from_iter(&v), BTreeSet::from_iter(&v));
        compare!(assert_yields: LinkedList::from_iter(&v));
    }
}

#[test]
fn each_value_is_lent_mutably_once() {
    in_shared_pools(|| {
        let v: Vec<u32> = (0..3000).collect();
        let pairs = || v.iter().map(|&x| (x, 1));
        let (mut hashed, mut sorted) =
            (HashMap::<_, _>::from_iter(pairs()), BTreeMap::from_iter(pairs()));
        let (mut deque, mut list) = (wrapped(&v), LinkedList::from_iter(v.clone()));
        stalling(hashed.fj_par_iter_mut()).for_each(|(key, value)| *value += key);
        stalling(sorted.fj_par_iter_mut()).for_each(|(key, value)| *value += key);
        stalling(deque.fj_par_iter_mut()).for_each(|value| *value += 1);
        stalling(list.fj_par_iter_mut()).for_each(|value| *value += 1);
        assert!(hashed.iter().chain(&sorted).all(|(key, value)| *value == key + 1));
        assert!(deque.into_iter().eq(1..=3000) && list.into_iter().eq(1..=3000));
    });
}

#[test]
fn keys_need_not_be_send_to_change_values() {
    let mut map = BTreeMap::from([(PhantomData::<MutexGuard<'_, ()>>, 1)]);
    map.fj_par_iter_mut().for_each(|(_, value)| *value += 1);
    assert!(map.into_values().eq([2]));
}

#[test]
fn a_float_sum_over_a_map_has_the_bits_of_one_over_a_slice() {
    let v: Vec<f64> = digits(30_000, u32::MAX).iter().map(|&x| 1.0 / f64::from(x)).collect();
    let map: BTreeMap<usize, f64> = v.iter().copied().enumerate().collect();
    let expected = pool(1).invoke(|| v.fj_par_iter().sum::<f64>());
    in_shared_pools(|| {
        let sum: f64 = stalling(map.fj_par_iter()).map(|(_, value)| value).sum();
        assert_eq!(sum.to_bits(), expected.to_bits());
    });
}

#[test]
fn a_collection_too_large_to_list_keeps_its_order_bits_and_values() {
    let v: Vec<f64> = digits(9000, u32::MAX).iter().map(|&x| 1.0 / f64::from(x)).collect();
    let (expected, ledger) = (pool(1).invoke(|| v.fj_par_iter().sum::<f64>()), Ledger::default());
    let bulky = || {
        let list: LinkedList<_> = v.iter().map(|&x| (ledger.track(x), [0_u8; 2048])).collect();
        stalling(list.into_fj_par_iter()).map(|(tracked, _)| tracked.value)
    };
    for threads in [2, 8] {
        pool(threads).invoke(|| {
            assert_eq!(bulky().collect::<Vec<_>>(), v);
            assert_eq!(bulky().sum::<f64>().to_bits(), expected.to_bits());
            assert_eq!(bulky().find_first(|&x| x == v[4000]), Some(v[4000]));
            let fails = || bulky().any(|x| x == v[4000] && fail("midway"));
            assert_eq!(panic_message(fails), "midway");
        });
    }
    ledger.assert_each_dropped_once();
}

#[test]
fn a_few_slow_entries_run_at_once() {
    assert_four_items_overlap(HashSet::from([1, 2, 3, 4]).into_fj_par_iter());
}

#[test]
fn drains_match_std_and_keep_the_allocation() {
    let v = digits(5000, u32::MAX);
    for range in [0..0, 0..5000, 0..7, 100..4000, 4990..5000, 5000..5000] {
        let mut rest = v.clone();
        let removed: Vec<u32> = rest.drain(range.clone()).collect();
        in_shared_pools(|| {
            let (mut vec, mut deque, mut unrun) = (v.clone(), wrapped(&v), v.clone());
            assert_eq!(stalling(vec.fj_par_drain(range.clone())).collect::<Vec<_>>(), removed);
            assert_eq!(deque.fj_par_drain(range.clone()).collect::<Vec<_>>(), removed);
            drop(unrun.fj_par_drain(range.clone()));
            assert!(vec == rest && deque == rest && unrun == rest);
            assert!(vec.capacity() >= v.len() && deque.capacity() >= v.len());
        });
    }
    in_shared_pools(|| {
        let (mut heap, mut set) = (BinaryHeap::from(v.clone()), HashSet::<_>::from_iter(&v));
        let mut map = HashMap::<_, _>::from_iter(v.iter().zip(&v));
        assert_eq!(heap.fj_par_drain().max(), v.iter().copied().max());
        assert_eq!(set.fj_par_drain().count(), map.fj_par_drain().count());
        assert!(heap.is_empty() && set.is_empty() && map.is_empty());
        assert!(heap.capacity().min(set.capacity()).min(map.capacity()) >= v.len());
    });
}

#[test]
fn a_string_drains_whole_characters() {
    let mut text = String::from("aéb€");
    assert!(panic_message(|| drop(text.fj_par_drain(2..))).contains("`range` 2..7 cuts"));
    assert_eq!(text.fj_par_drain(1..=3).collect::<String>(), "éb");
    assert_eq!(text, "a€");
}

#[test]
fn a_bad_range_is_named_and_loses_nothing() {
    let mut v = vec![1, 2, 3];
    for (start, last) in [(0, 3), (3, 1), (0, usize::MAX)] {
        assert!(panic_message(|| drop(v.fj_par_drain(start..=last))).contains("`range`"));
    }
    assert_eq!(v, [1, 2, 3]);
}
