//! Per-thread values are made rarely.

use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use fj_iter::ParallelIterator;
use fj_iter::prelude::*;
use fj_tests::{in_each_pool, pool};

use crate::thefts::{Unmeasured, stall_sometimes};

/// How many values `map_init` and `fold` make for `items`.
fn states_made(items: impl ParallelIterator) -> (usize, usize) {
    let made = AtomicUsize::new(0);
    let mapped = items.map_init(|| Rc::new(made.fetch_add(1, Relaxed)), |_, _| ());
    let totals = mapped.fold(|| (), |(), ()| ()).count();
    (made.into_inner(), totals)
}

#[test]
fn one_thread_makes_one_state() {
    pool(1).invoke(|| {
        let numbers = || (0..50_000_u64).into_fj_par_iter();
        assert_eq!(states_made(numbers()), (1, 1));
        assert_eq!(states_made(numbers().with_min_len(10)), (1, 1));
        assert_eq!(states_made(numbers().by_exponential_blocks()), (1, 1));
        assert_eq!(states_made(numbers().chain(Unmeasured(0..9999)).chain(0..9)), (1, 1));
        assert_eq!(states_made(numbers().take(99).flat_map(|x| Unmeasured(0..x))), (1, 1));

        let made = AtomicUsize::new(0);
        let mapped = numbers().map_init(|| made.fetch_add(1, Relaxed), |_, x| x);
        assert_eq!(mapped.rev().zip(numbers()).collect::<Vec<_>>().len(), 50_000);
        assert_eq!(made.into_inner(), 1);
    });
}

#[test]
fn each_further_state_takes_a_theft() {
    let pool = pool(4);
    let items = (0..100_000).into_fj_par_iter().inspect(|&x| stall_sometimes(x, 2000));
    let (made, totals) = pool.invoke(|| states_made(items));
    assert!(made.max(totals) <= pool.stats().steals + 1);
}

#[test]
fn a_fold_of_nothing_yields_its_identity() {
    assert_eq!((0..0).into_fj_par_iter().fold(|| 7, |a, b| a + b).collect::<Vec<_>>(), [7]);
    assert_eq!(Unmeasured(0..0).fold(|| 7, |a, b| a + b).collect::<Vec<_>>(), [7]);
}

#[test]
fn pieces_respect_the_lengths_that_were_asked_for() {
    in_each_pool(|_| {
        let items = || (0..1003).into_fj_par_iter().inspect(|&x| stall_sometimes(x, 100));
        assert!(items().with_min_len(100).fold(|| 0, |len, _| len + 1).all(|len| len >= 100));
        assert!(items().with_max_len(7).fold(|| 0, |len, _| len + 1).all(|len| len <= 7));
        assert_eq!(states_made(items().with_max_len(1)), (1003, 1003));
    });
}

#[test]
fn no_thread_makes_a_second_scratch_value() {
    in_each_pool(|_| {
        let makers = Mutex::new(HashSet::new());
        let make = || assert!(makers.lock().unwrap().insert(thread::current().id()));
        let items = (0..2000).into_fj_par_iter().with_max_len(3);
        assert_eq!(items.map_scratch(make, |(), x| stall_sometimes(x, 20)).count(), 2000);
    });
}
