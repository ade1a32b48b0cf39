//! Every value is dropped once, wherever a loop fails.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, LinkedList, VecDeque};

use fj_iter::prelude::*;
use fj_iter::{FromParallelIterator, ParallelIterator, repeat_n, walk_tree_postfix};
use fj_tests::{Ledger, Tracked, fail, panic_message};

use crate::harness::*;

const LEN: usize = 12;

type Value = Tracked<usize>;

/// Runs `test` on fresh values for each position at which [`failing`] is to panic.
fn at_each_position(test: impl Fn(Vec<Value>, usize) + Sync) {
    in_shared_pools(|| {
        for position in 0..LEN {
            let ledger = Ledger::default();
            let values = (0..LEN).map(|value| ledger.track(value)).collect();
            assert_eq!(panic_message(|| test(values, position)), "planned");
            ledger.assert_each_dropped_once();
        }
    });
}

fn failing<C: FromParallelIterator<Value>>(iter: impl ParallelIterator<Item = Value>, at: usize) {
    let _: C = stalling(iter).map(|it| if it.value == at { fail("planned") } else { it }).collect();
}

fn run(iter: impl ParallelIterator<Item = Value>, at: usize) {
    failing::<Vec<_>>(iter, at);
}

#[test]
fn owning_sources_drop_what_is_left() {
    at_each_position(|v, at| run(<[_; LEN]>::try_from(v).unwrap().into_fj_par_iter(), at));
    at_each_position(|v, at| run(LinkedList::from_iter(v).into_fj_par_iter(), at));
    at_each_position(|v, at| run(BTreeSet::from_iter(v).into_fj_par_iter(), at));
    at_each_position(|v, at| run(v.into_iter().fj_par_bridge(), at));
    at_each_position(|v, at| run((v.clone(), v).into_fj_par_iter().map(|pair| pair.1), at));
    at_each_position(|v, at| run(repeat_n(v[at].clone(), LEN), at));
    at_each_position(|v, at| {
        let children = |it: &Value| v.iter().skip(2 * it.value + 1).take(2).cloned();
        run(walk_tree_postfix(v[0].clone(), children), at);
    });
}

#[test]
fn drains_drop_what_is_left() {
    at_each_position(|v, at| run(VecDeque::from(v).fj_par_drain(..), at));
    at_each_position(|v, at| run(BinaryHeap::from(v).fj_par_drain(), at));
    at_each_position(|v, at| {
        run(HashMap::<_, _>::from_iter((0..).zip(v)).fj_par_drain().map(|pair| pair.1), at);
    });
}

#[test]
fn a_failed_drain_keeps_both_ends() {
    at_each_position(|mut v, at| {
        let range = at.saturating_sub(2)..LEN.min(at + 3);
        panic_message(|| run(v.fj_par_drain(range.clone()), at));
        assert!(v.iter().map(|it| it.value).eq((0..LEN).filter(|it| !range.contains(it))));
        fail("planned");
    });
}

#[test]
fn a_forgotten_drain_leaves_a_usable_vector() {
    let mut v = vec![(); 5];
    std::mem::forget(v.fj_par_drain(1..3));
    v.push(());
    assert_eq!(v.len(), 1);
}

#[test]
fn half_built_collections_are_dropped() {
    at_each_position(|v, at| failing::<LinkedList<_>>(v.into_fj_par_iter(), at));
    at_each_position(|v, at| failing::<BTreeSet<_>>(v.into_fj_par_iter(), at));
    at_each_position(|v, at| {
        let pair = |it: Value| if it.value == at { fail("planned") } else { (it.value % 3, it) };
        BTreeMap::new().fj_par_extend(stalling(v.into_fj_par_iter()).map(pair));
    });
}
