//! Prefix sums and scans.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fj_algos::{exclusive_prefix_sum, exclusive_scan, prefix_sum, scan};
use fj_core::limit;
use fj_tests::{Ledger, check, fail, in_each_pool, panic_message};

use crate::inputs::{LENGTHS, LONG, random};
use crate::reduce::{compose, rough_floats};

/// `identity`, then the combination of each prefix of `items`.
fn running<T: Copy>(items: &[T], identity: T, op: impl Fn(T, T) -> T) -> Vec<T> {
    let mut totals = vec![identity];
    items.iter().for_each(|&item| totals.push(op(totals[totals.len() - 1], item)));
    totals
}

fn sums_like_a_loop(items: Vec<i64>) -> bool {
    let expected = running(&items, 0, |a, b| a + b);
    let (mut inclusive, mut exclusive) = (items.clone(), items);
    prefix_sum(&mut inclusive);
    let total = exclusive_prefix_sum(&mut exclusive);
    exclusive.push(total);
    inclusive == expected[1..] && exclusive == expected
}

#[test]
fn prefix_sums_match_the_serial_loop() {
    in_each_pool(|_| {
        for len in [0, 1, 1000, 65_536, 65_537, 81_920, LONG] {
            assert!(
                sums_like_a_loop(random(len).iter().map(|&r| r as i64 >> 20).collect()),
                "{len}"
            );
        }
    });
    check(
        (|items: Vec<i32>| sums_like_a_loop(items.into_iter().map(i64::from).collect()))
            as fn(_) -> _,
    );
}

#[test]
fn scans_keep_the_order_of_their_items() {
    in_each_pool(|_| {
        for len in LENGTHS {
            let mut inclusive: Vec<_> = random(len).iter().map(|&r| (r | 1, r >> 7)).collect();
            let (mut exclusive, expected) =
                (inclusive.clone(), running(&inclusive, (1, 0), compose));
            scan(&mut inclusive, compose);
            let total = exclusive_scan(&mut exclusive, (1, 0), compose);
            exclusive.push(total);
            assert!(inclusive == expected[1..] && exclusive == expected, "{len}");
        }
    });
    assert_eq!(exclusive_scan(&mut [(); LONG], (), |(), ()| ()), ());
}

#[test]
fn float_sums_have_the_same_bits_at_every_thread_count_and_never_step_back() {
    let weights: Vec<f32> = rough_floats(2 * LONG).into_iter().map(f32::abs).collect();
    let sums = || {
        let (mut inclusive, mut exclusive) = (weights.clone(), weights.clone());
        prefix_sum(&mut inclusive);
        let total = exclusive_prefix_sum(&mut exclusive);
        exclusive.push(total);
        assert!(exclusive.is_sorted() && inclusive == exclusive[1..]);
        inclusive
    };
    let serial = limit(1, sums);
    in_each_pool(|_| assert!(sums() == serial));
}

#[test]
fn integers_overflow_only_where_the_serial_loop_does() {
    in_each_pool(|_| {
        let mut items = vec![0; LONG];
        (items[0], items[LONG - 2], items[LONG - 1]) = (-i64::MAX, i64::MAX, i64::MAX);
        assert!(sums_like_a_loop(items.clone()));

        (items[0], items[LONG - 2], items[LONG - 1]) = (i64::MAX, 1, -1);
        if cfg!(debug_assertions) {
            assert!(panic_message(|| prefix_sum(&mut items)).contains("overflow"));
        } else {
            prefix_sum(&mut items);
            assert_eq!(items[LONG - 2..], [i64::MIN, i64::MAX]);
        }
    });
}

#[test]
#[cfg(not(target_family = "wasm"))]
fn a_stalled_block_does_not_hold_up_the_others() {
    // The first block stalls until the last item is reached, which another thread has to do.
    let reached_the_end = std::sync::atomic::AtomicBool::new(false);
    let mut items: Vec<(usize, usize)> = (0..LONG).map(|index| (index, 1)).collect();
    fj_tests::pool(2).invoke(|| {
        scan(&mut items, |a, b| {
            reached_the_end.fetch_or(b.0 == LONG - 1, Relaxed);
            while b.0 == 1 && !reached_the_end.load(Relaxed) {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            (b.0, a.1 + b.1)
        });
    });
    assert!(items.into_iter().eq((0..LONG).zip(1..)));
}

#[test]
fn a_panicking_operator_drops_each_value_once() {
    in_each_pool(|_| {
        for fatal in [0, 5000, 12_000] {
            let (ledger, calls) = (Ledger::default(), AtomicUsize::new(0));
            let mut items: Vec<_> = (0..9000).map(|i| ledger.track(i)).collect();
            let op = |_, b| if calls.fetch_add(1, Relaxed) == fatal { fail("op") } else { b };
            assert_eq!(panic_message(|| exclusive_scan(&mut items, ledger.track(0), op)), "op");
            assert_eq!(ledger.alive(), items.len());
            drop(items);
            ledger.assert_each_dropped_once();
        }
    });
}
