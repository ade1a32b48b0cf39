//! `merge`.

use std::cmp::Ordering;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use fj_algos::merge;
use fj_tests::{Ledger, Tracked, check, fail, in_each_pool, panic_message};

use crate::inputs::{LENGTHS, random, shapes};

/// Ordered by `key` alone.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Labelled {
    key: u64,
    label: usize,
}

impl Ord for Labelled {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl PartialOrd for Labelled {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

fn merges_like_a_stable_sort(keys: &[u64], middle: usize) -> bool {
    let mut items: Vec<_> =
        keys.iter().zip(0..).map(|(&key, label)| Labelled { key, label }).collect();
    let (left, right) = items.split_at_mut(middle);
    left.sort();
    right.sort();
    let merged = merge(left, right);
    items.sort();
    merged == items
}

#[test]
fn ties_come_from_the_left_first_at_any_balance() {
    for len in LENGTHS.into_iter().filter(|&len| len < 5000) {
        for (name, keys) in shapes(len) {
            for middle in [0, len / 50, len / 2, len.saturating_sub(1)] {
                assert!(merges_like_a_stable_sort(&keys, middle), "{name}, {middle} of {len}");
            }
        }
    }
    in_each_pool(|_| assert!(merges_like_a_stable_sort(&random(30_000), 11_000)));
    check(
        (|a: Vec<u64>, b: Vec<u64>| merges_like_a_stable_sort(&[&a[..], &b].concat(), a.len()))
            as fn(_, _) -> _,
    );
}

#[test]
fn unsorted_input_keeps_every_item() {
    let mut items = random(20_000);
    let mut merged = merge(&items[..7000], &items[7000..]);
    merged.sort();
    items.sort();
    assert!(merged == items);
}

#[test]
fn empty_items_merge() {
    assert_eq!(merge(&[(); 9000], &[(); 5]).len(), 9005);
}

/// Panics in one of its clones or comparisons, once their shared count runs out.
struct Fragile<'a>(Tracked<u64>, &'a AtomicIsize);

impl Fragile<'_> {
    fn touch(&self) -> &Tracked<u64> {
        if self.1.fetch_sub(1, Relaxed) == 0 {
            fail("worn out");
        }
        &self.0
    }
}

impl Clone for Fragile<'_> {
    fn clone(&self) -> Self {
        Self(self.touch().clone(), self.1)
    }
}

impl Ord for Fragile<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.touch().cmp(&other.0)
    }
}

impl PartialOrd for Fragile<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Fragile<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Fragile<'_> {}

#[test]
fn a_panic_in_merge_or_concat_drops_each_clone_once() {
    in_each_pool(|_| {
        let (ledger, touches) = (Ledger::default(), AtomicIsize::new(0));
        let run =
            |step: u64| (0..5000).map(|i| Fragile(ledger.track(i * step), &touches)).collect();
        let runs: [Vec<_>; 2] = [run(2), run(3)];
        for fatal in [0, 20, 3000, 4000, 6000, 9999] {
            touches.store(fatal, Relaxed);
            assert_eq!(panic_message(|| merge(&runs[0], &runs[1])), "worn out");
            touches.store(fatal, Relaxed);
            assert_eq!(panic_message(|| fj_algos::concat(&runs)), "worn out");
        }
        drop(runs);
        ledger.assert_each_dropped_once();
    });
}
