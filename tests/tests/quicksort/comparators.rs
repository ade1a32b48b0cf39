//! Comparators that panic, lie, or work against the algorithm.

use std::cmp::Ordering;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use fj_algos::{quicksort_by, select_nth_by};
use fj_tests::{Tripwire, pool};

use crate::patterns::{pattern, patterns};

/// Long enough for a partition in several pieces.
const LEN: usize = 40_000;

/// Among the values that the adversary is free to choose.
const WANTED: usize = LEN / 4 * 3;

/// For each item: a small multiple of log n.
const MAX_SORT_COMPARISONS: usize = 8 * LEN.ilog2() as usize;

/// A value and its first position. The box makes a duplicated item a double free.
type Item = (u64, Box<usize>);

type Compare<'a, T> = &'a (dyn Fn(&T, &T) -> Ordering + Sync);

fn sort<T: Send + Sync>(items: &mut [T], compare: Compare<'_, T>) {
    quicksort_by(items, compare);
}

fn select<T: Send + Sync>(items: &mut [T], compare: Compare<'_, T>) {
    select_nth_by(items, WANTED, compare);
}

/// Runs `work` on items of a pattern, and checks that each is still there afterwards.
fn assert_keeps_items(name: &str, work: impl FnOnce(&mut [Item]) + Send) {
    let mut items: Vec<Item> = pattern(name, LEN).into_iter().zip((0..).map(Box::new)).collect();
    pool(4).invoke(|| work(&mut items));
    let mut seen = vec![false; LEN];
    items.iter().for_each(|item| seen[*item.1] = true);
    assert!(!seen.contains(&false), "{name}");
}

#[test]
fn a_panic_at_any_stage_reaches_the_caller_and_loses_nothing() {
    for (name, algorithm) in
        [("random", sort as fn(&mut _, Compare<'_, _>)), ("strays", sort), ("few", select)]
    {
        Tripwire::at_stages(&[0, 1, 5, 50, 333, 667, 998], |wire| {
            let compare = |a: &Item, b: &Item| {
                wire.step();
                a.0.cmp(&b.0)
            };
            assert_keeps_items(name, |items| wire.expect_around(|| algorithm(items, &compare)));
        });
    }
}

#[test]
fn a_comparator_that_lies_loses_nothing_and_takes_n_log_n_comparisons() {
    let liars: [Compare<'_, Item>; 5] = [
        &|_, _| Ordering::Less,
        &|_, _| Ordering::Greater,
        &|a, b| if a.0 <= b.0 { Ordering::Less } else { Ordering::Greater },
        &|a, b| ((*a.1 * 31 + *b.1 * 17) % 3).cmp(&1),
        &|a, b| if (*a.1 + *b.1).is_multiple_of(61) { b.0.cmp(&a.0) } else { a.0.cmp(&b.0) },
    ];
    for liar in liars {
        for (name, algorithm) in
            [("few", sort as fn(&mut _, Compare<'_, _>)), ("strays", sort), ("random", select)]
        {
            let calls = AtomicUsize::new(0);
            let counted = |a: &Item, b: &Item| {
                assert!(calls.fetch_add(1, Relaxed) < MAX_SORT_COMPARISONS * LEN);
                liar(a, b)
            };
            // std's algorithms may notice, and panic.
            assert_keeps_items(name, |items| {
                _ = catch_unwind(AssertUnwindSafe(|| algorithm(items, &counted)));
            });
            assert!(calls.into_inner() < MAX_SORT_COMPARISONS * LEN, "{name}");
        }
    }
}

/// McIlroy's adversary: an item has no value until it must, and then the one that looks like a pivot
/// gets the least value left. After `patience` comparisons, the items still without one are all equal.
struct Adversary {
    values: Vec<usize>,
    next_value: usize,
    suspect: usize,
    comparisons: usize,
    patience: usize,
}

impl Adversary {
    const UNDECIDED: usize = usize::MAX;

    fn new(patience: usize) -> Self {
        // Values that are decided beforehand keep the input from looking sorted.
        let value = |random: u64| {
            if random.is_multiple_of(2) { random as usize % 101 } else { Self::UNDECIDED }
        };
        let values = pattern("random", LEN).into_iter().map(value).collect();
        Self { values, next_value: 101, suspect: 0, comparisons: 0, patience }
    }

    fn compare(&mut self, a: usize, b: usize) -> Ordering {
        self.comparisons += 1;
        assert!(self.comparisons < MAX_SORT_COMPARISONS * LEN, "too many comparisons");
        let are_undecided = self.values[a] == Self::UNDECIDED && self.values[b] == Self::UNDECIDED;
        if are_undecided && self.comparisons < self.patience {
            self.values[if a == self.suspect { a } else { b }] = self.next_value;
            self.next_value += 1;
        }
        if let Some(undecided) =
            [a, b].into_iter().find(|&item| self.values[item] == Self::UNDECIDED)
        {
            self.suspect = undecided;
        }
        self.values[a].cmp(&self.values[b])
    }
}

/// The values that the adversary gave out, in their final order, and the comparisons for each item.
fn against_adversary(
    algorithm: fn(&mut [usize], Compare<'_, usize>),
    patience: usize,
) -> (Vec<usize>, usize) {
    let (mut items, adversary) = (Vec::from_iter(0..LEN), Mutex::new(Adversary::new(patience)));
    pool(4).invoke(|| algorithm(&mut items, &|&a, &b| adversary.lock().unwrap().compare(a, b)));
    let Adversary { values, comparisons, .. } = adversary.into_inner().unwrap();
    (items.into_iter().map(|item| values[item]).collect(), comparisons / LEN)
}

#[test]
fn an_adversary_cannot_make_sorting_quadratic() {
    let (values, comparisons) = against_adversary(sort, usize::MAX);
    assert!(values.is_sorted());
    assert!((10..MAX_SORT_COMPARISONS).contains(&comparisons), "{comparisons} for each item");
}

#[test]
fn an_adversary_cannot_make_selection_quadratic() {
    for patience in [3 * LEN, 10 * LEN, usize::MAX] {
        let (values, _) = against_adversary(select, patience);
        assert_eq!(values[WANTED], crate::patterns::sorted(&values)[WANTED]);
    }
}

#[test]
fn selection_in_ordinary_input_takes_few_comparisons_for_each_item() {
    for len in [300, 3000, LEN] {
        for (name, mut items) in patterns(len) {
            let calls = AtomicUsize::new(0);
            select_nth_by(&mut items, len / 2, |a, b| {
                calls.fetch_add(1, Relaxed);
                a.cmp(b)
            });
            assert!(calls.into_inner() < 8 * len, "{len} items: {name}");
        }
    }
}
