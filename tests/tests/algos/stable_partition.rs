//! `stable_partition`.

use std::cell::Cell;

use fj_algos::stable_partition;
use fj_tests::{Ledger, check, fail, in_each_pool, panic_message};

use crate::inputs::{LENGTHS, LONG, random};

fn partitions_like_std(mut items: Vec<u64>, bound: u64) -> bool {
    let (accepted, rejected): (Vec<u64>, Vec<u64>) = items.iter().partition(|&&item| item < bound);
    let count = stable_partition(&mut items, |&item| item < bound);
    items.split_at(count) == (&accepted, &rejected)
}

#[test]
fn both_sides_keep_their_order() {
    for len in LENGTHS {
        for bound in [0, u64::MAX / 5000, u64::MAX / 2, u64::MAX] {
            assert!(partitions_like_std(random(len), bound), "{len} items below {bound}");
        }
        assert!(partitions_like_std((0..len as u64).rev().collect(), len as u64 / 3));
    }
    in_each_pool(|_| assert!(partitions_like_std(random(LONG), u64::MAX / 3)));
    check(partitions_like_std as fn(_, _) -> _);
    assert_eq!(stable_partition(&mut [(); 5000], |()| true), 5000);
}

#[test]
fn the_predicate_sees_each_item_once_and_its_changes_last() {
    let mut items: Vec<_> = (0..10_000).map(|i| (i, Cell::new(0))).collect();
    stable_partition(&mut items, |(i, calls)| (calls.replace(calls.get() + 1) + i) % 3 == 0);
    assert!(items.iter().all(|(_, calls)| calls.get() == 1));
}

#[test]
fn a_panicking_predicate_moves_nothing() {
    in_each_pool(|_| {
        let ledger = Ledger::default();
        let mut items: Vec<_> = (0..10_000).map(|i| ledger.track(i)).collect();
        for fatal in [0, 5000, 9999] {
            let message = panic_message(|| {
                stable_partition(&mut items, |i| {
                    if i.value == fatal { fail("no") } else { i.value % 2 == 0 }
                })
            });
            assert_eq!(message, "no");
            assert!(items.iter().map(|item| item.value).eq(0..10_000));
        }
        stable_partition(&mut items, |item| item.value % 2 == 0);
        drop(items);
        ledger.assert_each_dropped_once();
    });
}
