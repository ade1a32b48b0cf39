//! Stable sorts under comparators and keys that panic, lie or mutate.

use std::cell::Cell;
use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::panic::{AssertUnwindSafe, catch_unwind};

use fj_algos::{merge_sort_by, merge_sort_by_cached_key, merge_sort_by_key};
use fj_tests::{Ledger, Tracked, Tripwire, in_each_pool};

use crate::inputs::{random, shapes};

const LEN: usize = 9000;

/// Not `Sync`, and a stale copy of it shows in its count.
struct Item {
    key: Tracked<u64>,
    looks: Cell<usize>,
}

impl Item {
    fn key(&self, wire: &Tripwire) -> u64 {
        self.looks.set(self.looks.get() + 1);
        wire.step();
        self.key.value
    }
}

/// Runs `sort`, and checks that every item and every look at one survived.
fn survive(keys: &[u64], wire: &Tripwire, sort: impl Fn(&mut [Item])) {
    let ledger = Ledger::default();
    let item = |&key| Item { key: ledger.track(key), looks: Cell::new(0) };
    let mut items: Vec<Item> = keys.iter().map(item).collect();
    sort(&mut items);
    assert_eq!(items.iter().map(|item| item.looks.get()).sum::<usize>(), wire.calls());
    assert_eq!(ledger.alive(), keys.len());
    drop(items);
    ledger.assert_each_dropped_once();
}

/// Panics at looks that are spread over the sort, more thickly among the merges at its end.
fn survive_panics(shape: &str, sort: impl Fn(&mut [Item], &Tripwire)) {
    let (_, keys) = shapes(LEN).into_iter().find(|(name, _)| *name == shape).unwrap();
    Tripwire::at_stages(&[0, 300, 700, 850, 930, 980], |wire| {
        survive(&keys, wire, |items| wire.expect_around(|| sort(items, wire)));
    });
}

fn by_comparator(items: &mut [Item], wire: &Tripwire) {
    merge_sort_by(items, |a, b| a.key(wire).cmp(&b.key(wire)));
}

#[test]
fn a_panicking_comparator_loses_no_item_and_no_mutation() {
    in_each_pool(|_| survive_panics("random", by_comparator));
    for shape in ["few distinct", "nearly sorted", "random tail", "saw"] {
        survive_panics(shape, by_comparator);
    }
}

#[test]
fn a_panicking_key_loses_no_item_and_no_mutation() {
    survive_panics("random", |v, wire| merge_sort_by_key(v, |item| item.key(wire) as u32));
    survive_panics("random", |v, wire| merge_sort_by_key(v, |i| i.key(wire).to_string()));
    let keys = Ledger::default();
    survive_panics("random", |v, wire| {
        merge_sort_by_cached_key(v, |item| keys.track(item.key(wire)));
    });
    keys.assert_each_dropped_once();
}

#[test]
fn a_lying_comparator_loses_no_item_and_takes_n_log_n_comparisons() {
    // Each lie sees the true order and the number of looks so far.
    let lies: [fn(Ordering, usize) -> Ordering; 6] = [
        |_, _| Less,
        |_, _| Greater,
        |_, looks| [Less, Equal, Greater][looks.wrapping_mul(0x9e37_79b9) % 65_521 % 3],
        |truth, looks| if looks % 1009 == 0 { truth.reverse() } else { truth },
        |truth, looks| if looks / 40_000 % 2 == 0 { truth } else { truth.reverse() },
        // Honest while the leaves are sorted, so that the lies reach the merges.
        |truth, looks| if looks > 22 * LEN && looks % 7 < 3 { truth.reverse() } else { truth },
    ];
    for (_, keys) in shapes(LEN).into_iter().step_by(6) {
        for lie in lies {
            let wire = &Tripwire::disarmed();
            survive(&keys, wire, |items| {
                let compare = |a: &Item, b: &Item| lie(a.key(wire).cmp(&b.key(wire)), wire.calls());
                // std's sort of a leaf may notice the lie, and panic.
                let _ = catch_unwind(AssertUnwindSafe(|| merge_sort_by(items, compare)));
            });
            assert!(wire.calls() / 2 < 4 * LEN * LEN.ilog2() as usize);
        }
    }
}

#[test]
fn a_key_that_panics_or_lies_while_items_are_in_buckets_loses_nothing() {
    let keys = random(40_000);
    let by_key = |items: &mut [Item], wire: &Tripwire| {
        merge_sort_by_key(items, |item| item.key(wire));
    };
    Tripwire::at_stages(&[250, 750], |wire| {
        survive(&keys, wire, |items| wire.expect_around(|| by_key(items, wire)));
    });
    let wire = &Tripwire::disarmed();
    survive(&keys, wire, |items| {
        merge_sort_by_key(items, |item| item.key(wire) >> (wire.calls() % 64));
    });
}
