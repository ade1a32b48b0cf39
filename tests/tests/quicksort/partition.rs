//! `partition`.

use std::cell::Cell;

use fj_algos::partition;
use fj_tests::{Ledger, fail, in_each_pool, panic_message};

use crate::patterns::{pattern, patterns, sorted};

fn assert_partitions<T: Ord + Clone + Send>(mut items: Vec<T>, is_low: impl Fn(&T) -> bool + Sync) {
    let (low, high): (Vec<T>, Vec<T>) = items.iter().cloned().partition(&is_low);
    let low_len = partition(&mut items, is_low);
    assert!(sorted(&items[..low_len]) == sorted(&low));
    assert!(sorted(&items[low_len..]) == sorted(&high));
}

#[test]
fn each_pattern_splits_as_in_std() {
    for (_, items) in [0, 1, 2, 100, 4095, 4096, 10_001].into_iter().flat_map(patterns) {
        let middle = items.get(items.len() / 3).copied().unwrap_or_default();
        assert_partitions(items, |&item| item < middle);
    }
}

#[test]
fn pools_of_each_size_agree_at_any_balance() {
    in_each_pool(|_| {
        for limit in [0, 1, 8, 16] {
            assert_partitions(pattern("few", 33_333), |&item| item < limit);
        }
    });
}

#[test]
fn large_and_zero_sized_items_split() {
    let large = pattern("random", 9000).into_iter().map(|value| [value; 20]);
    assert_partitions(large.collect(), |item| item[0] % 3 == 0);
    assert_eq!(partition(&mut [(); 9000], |()| true), 9000);
}

#[test]
fn the_predicate_sees_each_item_once() {
    fn check<const PADDING: usize>() {
        let item = |value| (value, Cell::new(0), [0u8; PADDING]);
        let mut items: Vec<_> = pattern("few", 20_000).into_iter().map(item).collect();
        partition(&mut items, |item| {
            item.1.update(|calls| calls + 1);
            item.0 < 5
        });
        assert!(items.iter().all(|item| item.1.get() == 1));
    }
    check::<0>();
    check::<100>();
}

#[test]
fn a_panicking_predicate_loses_nothing() {
    for fatal in [0, 7777, 19_999] {
        let ledger = Ledger::default();
        let mut items: Vec<_> = (0..20_000).map(|value| ledger.track(value)).collect();
        let message = panic_message(|| {
            partition(&mut items, |item| {
                if item.value == fatal { fail("predicate") } else { item.value % 2 == 1 }
            })
        });
        assert_eq!(message, "predicate");
        drop(items);
        ledger.assert_each_dropped_once();
    }
}
