//! Stable sorts under comparators and keys that panic, lie or mutate.

use std::cell::Cell;
use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fj_algos::{merge_sort_by, merge_sort_by_cached_key, merge_sort_by_key};
use fj_tests::{Ledger, Tracked, fail, in_each_pool, panic_message};

use crate::inputs::{random, shapes};

const LEN: usize = 9000;

/// Not `Sync`, and a stale copy of it shows in its count.
struct Item {
    key: Tracked<u64>,
    looks: Cell<usize>,
}

/// Counts looks at items, and panics at the chosen one.
struct Watcher {
    looks: AtomicUsize,
    fatal_look: usize,
}

impl Watcher {
    fn key(&self, item: &Item) -> u64 {
        item.looks.set(item.looks.get() + 1);
        if self.looks.fetch_add(1, Relaxed) == self.fatal_look {
            fail("fatal look");
        }
        item.key.value
    }
}

/// Runs `sort`, checks that every item and every look at one survived, and returns the looks.
fn survive(keys: &[u64], fatal_look: usize, sort: impl Fn(&mut [Item], &Watcher)) -> usize {
    let ledger = Ledger::default();
    let item = |&key| Item { key: ledger.track(key), looks: Cell::new(0) };
    let mut items: Vec<Item> = keys.iter().map(item).collect();
    let watcher = Watcher { looks: AtomicUsize::new(0), fatal_look };
    sort(&mut items, &watcher);
    let looks = watcher.looks.into_inner();
    assert_eq!(items.iter().map(|item| item.looks.get()).sum::<usize>(), looks);
    assert_eq!(ledger.alive(), keys.len());
    drop(items);
    ledger.assert_each_dropped_once();
    looks
}

/// Panics at looks that are spread over the sort, more thickly among the merges at its end.
fn survive_panics(shape: &str, sort: impl Fn(&mut [Item], &Watcher)) {
    let (_, keys) = shapes(LEN).into_iter().find(|(name, _)| *name == shape).unwrap();
    let looks = survive(&keys, usize::MAX, &sort);
    for permille in [0, 300, 700, 850, 930, 980] {
        survive(&keys, looks * permille / 1000, |items, watcher| {
            assert_eq!(panic_message(|| sort(items, watcher)), "fatal look");
        });
    }
}

fn by_comparator(items: &mut [Item], watcher: &Watcher) {
    merge_sort_by(items, |a, b| watcher.key(a).cmp(&watcher.key(b)));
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
    survive_panics("random", |v, watcher| merge_sort_by_key(v, |item| watcher.key(item) as u32));
    survive_panics("random", |v, watcher| merge_sort_by_key(v, |i| watcher.key(i).to_string()));
    let keys = Ledger::default();
    survive_panics("random", |v, watcher| {
        merge_sort_by_cached_key(v, |item| keys.track(watcher.key(item)));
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
            let looks = survive(&keys, usize::MAX, |items, watcher| {
                let compare = |a: &Item, b: &Item| {
                    lie(watcher.key(a).cmp(&watcher.key(b)), watcher.looks.load(Relaxed))
                };
                // std's sort of a leaf may notice the lie, and panic.
                let _ = catch_unwind(AssertUnwindSafe(|| merge_sort_by(items, compare)));
            });
            assert!(looks / 2 < 4 * LEN * LEN.ilog2() as usize);
        }
    }
}

#[test]
fn a_key_that_panics_or_lies_while_items_are_in_buckets_loses_nothing() {
    let keys = random(40_000);
    let by_key = |items: &mut [Item], watcher: &Watcher| {
        merge_sort_by_key(items, |item| watcher.key(item));
    };
    let looks = survive(&keys, usize::MAX, by_key);
    for fatal_look in [looks / 4, looks * 3 / 4] {
        survive(&keys, fatal_look, |items, watcher| {
            assert_eq!(panic_message(|| by_key(items, watcher)), "fatal look");
        });
    }
    survive(&keys, usize::MAX, |items, watcher| {
        merge_sort_by_key(items, |item| watcher.key(item) >> (watcher.looks.load(Relaxed) % 64));
    });
}
