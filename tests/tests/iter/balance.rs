//! Slow items are shared out, wherever they lie.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use fj_iter::ParallelIterator;
use fj_iter::prelude::*;
use fj_tests::{POOL_SIZES, in_each_pool, pool};

use crate::thefts::{Unmeasured, wait_until};

/// Returns only if `threads` of the items can be running at once.
fn meet(items: impl ParallelIterator, threads: usize) {
    let arrived = AtomicUsize::new(0);
    items.for_each(|_| {
        arrived.fetch_add(1, SeqCst);
        wait_until(|| arrived.load(SeqCst) >= threads);
    });
}

#[test]
fn as_many_slow_items_as_threads_all_overlap() {
    in_each_pool(|threads| {
        meet((0..threads).into_fj_par_iter(), threads);
        meet((0..1).into_fj_par_iter().chain(1..threads), threads);
        meet((0..1).into_fj_par_iter().flat_map(|_| 0..threads), threads);
    });
}

#[test]
fn every_thread_takes_part_in_a_heavy_hundredth() {
    const LEN: u64 = 100_000;
    for threads in POOL_SIZES.into_iter().filter(|&threads| threads <= 8) {
        for start in [0, LEN / 2 - 333, LEN - LEN / 100] {
            let is_heavy = |x: &u64| (start..start + LEN / 100).contains(x);
            pool(threads).invoke(|| {
                meet((0..LEN).into_fj_par_iter().filter(is_heavy), threads);
                meet(Unmeasured(0..LEN).filter(is_heavy), threads.min(2));
            });
        }
    }
}

#[test]
fn a_stuck_thread_holds_back_under_a_third_of_its_share_of_a_heavy_hundredth() {
    for (threads, len) in [(2, 1000), (2, 100_000), (8, 100_000), (8, 400_000)] {
        let (finished, held) = (AtomicUsize::new(0), len / 100 / threads * 3 / 10 + 1);
        pool(threads).invoke(|| {
            (0..len).into_fj_par_iter().for_each(|index| {
                if index == 0 {
                    wait_until(|| finished.load(SeqCst) >= len - held);
                }
                finished.fetch_add(1, SeqCst);
            });
        });
    }
}

#[test]
fn even_a_single_item_runs_inside_the_pool() {
    let is_inside = |_| fj_core::current_thread_index().is_some();
    assert!((0..1_u64).into_fj_par_iter().all(is_inside));
    assert!(Unmeasured(0..1).all(is_inside));
}
