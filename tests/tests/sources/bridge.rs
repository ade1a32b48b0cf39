use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Barrier, mpsc};
use std::time::Duration;

use fj_iter::prelude::*;
use fj_tests::{fail, in_each_pool, panic_message, pool};

use crate::harness::*;

#[test]
fn items_keep_their_order() {
    for len in LENGTHS {
        assert_yields(|| (0..len).fj_par_bridge(), 0..len);
        let between = || fj_iter::once(0).chain((1..len).fj_par_bridge()).chain([len]);
        assert_yields(between, (0..len.max(1)).chain([len]));
    }
}

#[test]
fn items_keep_their_order_when_every_turn_changes_hands() {
    let slow = || (0..2000).fj_par_bridge().inspect(|_| std::thread::yield_now());
    assert_yields(slow, 0..2000);
}

#[test]
fn bridges_nest() {
    let inner = |n: usize| (0..n % 9).fj_par_bridge();
    assert_yields(|| (0..300).fj_par_bridge().flat_map(inner), (0..300).flat_map(|n| 0..n % 9));
}

#[test]
fn the_first_hit_wins_in_an_endless_source() {
    in_shared_pools(|| {
        let first = stalling((0_u64..).fj_par_bridge()).find_first(|&x| x >= 300);
        assert_eq!(first, Some(300));
        let pairs = (0_u32..)
            .fj_par_bridge()
            .flat_map(|a| (0..900).into_fj_par_iter().map(move |b| (a, b)));
        assert_eq!(stalling(pairs).find_first(|&(a, b)| a > 0 || b == 899), Some((0, 899)));
    });
}

#[test]
fn a_source_is_not_read_after_its_end_or_its_panic() {
    in_shared_pools(|| {
        for panics in [false, true] {
            let mut calls = 0;
            let source = std::iter::from_fn(|| {
                calls += 1;
                if calls == 500 && panics { fail("planned") } else { (calls != 500).then_some(()) }
            });
            let count = || stalling(source.fj_par_bridge()).count();
            match panics {
                true => assert_eq!(panic_message(count), "planned"),
                false => assert_eq!(count(), 499),
            }
            assert_eq!(calls, 500);
        }
    });
}

#[test]
fn a_failure_stops_an_endless_source() {
    in_shared_pools(|| {
        let endless = || stalling((0_u64..).fj_par_bridge());
        let fail_at = |x| {
            if x == 1000 {
                fail("planned")
            }
        };
        assert_eq!(endless().try_for_each(|x| if x == 1000 { Err(x) } else { Ok(()) }), Err(1000));
        assert_eq!(panic_message(|| endless().for_each(fail_at)), "planned");
        assert_eq!(panic_message(|| endless().for_each_ordered(fail_at)), "planned");
        assert_eq!(panic_message(|| endless().map(fail_at).for_each_ordered(drop)), "planned");
    });
}

#[test]
fn a_source_may_wait_for_the_output_of_the_loop() {
    in_each_pool(|_| {
        for is_ordered in [false, true] {
            let (sender, receiver) = mpsc::channel();
            sender.send(0).unwrap();
            let last = AtomicUsize::new(0);
            let answer = |x| (last.store(x, SeqCst), sender.send(x + 1).unwrap()).1;
            let items = receiver.into_iter().take(200).fj_par_bridge();
            if is_ordered {
                items.for_each_ordered(answer)
            } else {
                items.for_each(answer)
            }
            assert_eq!(last.into_inner(), 199);
        }
    });
}

#[test]
fn no_item_is_pulled_before_a_thread_is_ready() {
    in_each_pool(|threads| {
        let in_hand = AtomicUsize::new(0);
        let source = (0..20_000).inspect(|_| assert!(in_hand.fetch_add(1, SeqCst) < threads));
        stalling(source.fj_par_bridge()).for_each(|_| _ = in_hand.fetch_sub(1, SeqCst));
    });
}

#[test]
fn ordered_output_holds_the_source_back() {
    in_each_pool(|threads| {
        let pulled = AtomicUsize::new(0);
        let source = (0..3000).inspect(|_| _ = pulled.fetch_add(1, SeqCst));
        source.fj_par_bridge().for_each_ordered(|index| {
            if index % 1000 == 0 {
                std::thread::sleep(Duration::from_millis(10));
            }
            assert!(pulled.load(SeqCst) <= index + 10 * threads);
        });
    });
}

#[test]
fn state_is_made_once_a_thread() {
    in_each_pool(|threads| {
        let made = AtomicUsize::new(0);
        let items = stalling((0..5000).fj_par_bridge());
        assert_eq!(items.map_init(|| made.fetch_add(1, SeqCst), |_, x| x).count(), 5000);
        assert!(made.into_inner() <= threads);
    });
    let folds = pool(1).invoke(|| (0..5000).fj_par_bridge().fold(|| 0, |sum, x| sum + x).count());
    assert_eq!(folds, 1);
}

#[test]
fn helpers_come_back_for_slow_items_after_cheap_ones() {
    assert_four_items_overlap((0..200_000).fj_par_bridge().filter(|&x| x >= 199_996));
    let all = Barrier::new(64);
    assert_eq!(pool(64).invoke(|| (0..64).fj_par_bridge().map(|_| all.wait()).count()), 64);
}
