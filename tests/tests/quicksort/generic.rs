//! Items that are sorted by comparisons alone.

use std::cell::Cell;
use std::cmp::Reverse;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use fj_algos::{quicksort, quicksort_by, quicksort_by_key};
use fj_tests::{Ledger, in_each_pool, pool};

use crate::patterns::{pattern, patterns, short_lengths, sorted};

fn assert_sorts(name: &str, mut items: Vec<u64>) {
    let expected = sorted(&items);
    quicksort_by(&mut items, u64::cmp);
    assert!(items == expected, "{name}: {} items", items.len());
}

#[test]
fn short_inputs_sort_as_in_std() {
    for (name, items) in short_lengths().chain([5000]).flat_map(patterns) {
        assert_sorts(name, items);
    }
}

#[test]
fn long_inputs_of_each_pattern_sort_as_in_std() {
    pool(8).invoke(|| patterns(70_001).for_each(|(name, items)| assert_sorts(name, items)));
}

#[test]
fn pools_of_each_size_agree() {
    in_each_pool(|_| assert_sorts("random", pattern("random", 100_000)));
}

#[test]
fn keys_decide_the_order_and_every_item_stays() {
    let mut items: Vec<(u64, usize)> = pattern("few", 40_000).into_iter().zip(0..).collect();
    let before = sorted(&items);
    quicksort_by_key(&mut items, |item| Reverse(item.0));
    assert!(items.is_sorted_by_key(|item| Reverse(item.0)));
    assert!(sorted(&items) == before);
}

#[test]
fn borrowed_large_and_zero_sized_items_sort() {
    let texts: Vec<String> = pattern("lopsided", 6000).iter().map(u64::to_string).collect();
    let mut borrowed: Vec<&str> = texts.iter().map(String::as_str).collect();
    quicksort(&mut borrowed);
    assert!(borrowed == sorted(&texts));

    for name in ["random", "strays"] {
        let mut large: Vec<_> = pattern(name, 6000).into_iter().map(|value| [value; 200]).collect();
        let expected = sorted(&large);
        quicksort(&mut large);
        assert!(large == expected);
    }

    let mut nothings = [(); usize::MAX];
    quicksort_by(&mut nothings, |_, _| unreachable!("there is only one order"));
}

#[test]
fn values_with_destructors_are_dropped_once() {
    for name in ["random", "strays", "reversed"] {
        let ledger = Ledger::default();
        let mut items: Vec<_> =
            pattern(name, 20_000).into_iter().map(|v| ledger.track(v)).collect();
        quicksort(&mut items);
        assert!(items.is_sorted());
        drop(items);
        ledger.assert_each_dropped_once();
    }
}

/// A lost update would show that an item was shared between threads, or compared as a copy.
#[test]
fn changes_that_a_comparator_makes_through_a_cell_are_kept() {
    for name in ["random", "strays", "few"] {
        let mut items: Vec<_> =
            pattern(name, 70_000).into_iter().map(|v| (v, Cell::new(0))).collect();
        let comparisons = AtomicUsize::new(0);
        pool(8).invoke(|| {
            quicksort_by(&mut items, |a, b| {
                comparisons.fetch_add(1, Relaxed);
                a.1.update(|count| count + 1);
                b.1.update(|count| count + 1);
                a.0.cmp(&b.0)
            });
        });
        assert!(items.is_sorted_by_key(|item| item.0));
        let touches: usize = items.iter().map(|item| item.1.get()).sum();
        assert_eq!(touches, 2 * comparisons.into_inner(), "{name}");
    }
}

#[test]
fn ordered_and_repetitive_inputs_take_few_comparisons() {
    const LEN: usize = 70_000;
    let limits = [
        ("sorted", 1),
        ("reversed", 1),
        ("equal", 1),
        ("strays", 6),
        ("random tail", 4),
        ("jitter", 13),
        ("few", 9),
    ];
    for (name, comparisons_per_item) in limits {
        let (mut items, comparisons) = (pattern(name, LEN), AtomicUsize::new(0));
        pool(2).invoke(|| {
            quicksort_by(&mut items, |a, b| {
                comparisons.fetch_add(1, Relaxed);
                a.cmp(b)
            });
        });
        let comparisons = comparisons.into_inner();
        assert!(comparisons <= comparisons_per_item * LEN + 100, "{name}: {comparisons}");
    }
}
