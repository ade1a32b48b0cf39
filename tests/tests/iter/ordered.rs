//! `for_each_ordered` keeps the order with a bounded backlog.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use fj_iter::ParallelIterator;
use fj_iter::prelude::*;
use fj_tests::{check, fail, in_each_pool, panic_message, pool};

use crate::thefts::{Case, Unmeasured, stall_sometimes, wait_until};

fn delivered<I: ParallelIterator>(items: I) -> Vec<I::Item> {
    let mut seen = Vec::new();
    items.for_each_ordered(|item| seen.push(item));
    seen
}

#[test]
fn items_arrive_in_the_serial_order() {
    fn property(case: Case) {
        case.run(|| {
            let inner = |x: u32| 0..u64::from(x % 4);
            assert_eq!(delivered(case.parallel()), case.values());
            assert_eq!(
                delivered(Unmeasured(0..99).chain(case.parallel().flat_map(inner)).chain(0..3)),
                Vec::from_iter((0..99).chain(case.serial().flat_map(inner)).chain(0..3))
            );
        });
    }
    check(property as fn(_));
}

#[test]
fn the_stages_run_only_so_far_ahead_of_a_slow_sink() {
    pool(4).invoke(|| {
        let made = AtomicUsize::new(0);
        let items = (0..400_000).into_fj_par_iter().inspect(|_| _ = made.fetch_add(1, SeqCst));
        items.for_each_ordered(|index| {
            stall_sometimes(index, 2000);
            assert!(made.load(SeqCst) - index <= 4 * 1024);
        });
    });
}

#[test]
fn the_stages_run_while_the_sink_is_busy() {
    pool(2).invoke(|| {
        let made = AtomicUsize::new(0);
        let items = (0..4).into_fj_par_iter().inspect(|_| _ = made.fetch_add(1, SeqCst));
        items.for_each_ordered(|_| wait_until(|| made.load(SeqCst) == 4));
    });
}

#[test]
fn a_panic_on_either_side_ends_an_endless_loop() {
    in_each_pool(|_| {
        let trip = |x: u64| {
            if x == 9999 {
                fail("tripped")
            }
        };
        let endless = || (0..u64::MAX).into_fj_par_iter();
        assert_eq!(panic_message(|| endless().for_each_ordered(trip)), "tripped");
        assert_eq!(panic_message(|| endless().map(trip).for_each_ordered(drop)), "tripped");
    });
}
