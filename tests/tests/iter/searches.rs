//! Searches through long slices, which test many items at once where nobody can tell.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use fj_iter::prelude::*;
use fj_tests::{Ledger, fail, in_each_pool, panic_message, pool};

const LEN: usize = 200_003;

/// At the edges of vectors, of blocks and of the slice's last stretch.
fn places() -> impl Iterator<Item = usize> {
    [0, 64, 2048, LEN / 2, LEN - 2048, LEN - 34]
        .into_iter()
        .flat_map(|edge| [edge.saturating_sub(1), edge, edge + 1, edge + 31, edge + 32])
}

fn assert_finds<T: Copy + PartialEq + Send + Sync>(blank: T, wanted: T) {
    in_each_pool(|_| {
        let mut items = vec![blank; LEN];
        assert!(items.fj_par_iter().all(|&item| item != wanted));
        for place in places() {
            items[place..place + 2].fill(wanted);
            let (iter, hits) = (items.fj_par_iter(), place..place + 2);
            assert_eq!(iter.clone().position_first(|&item| item == wanted), Some(place));
            assert!(hits.contains(&iter.clone().position_any(|&item| item == wanted).unwrap()));
            let found = iter.clone().find_first(|&&item| item == wanted).unwrap();
            assert!(std::ptr::eq(found, &items[place]));
            assert!(iter.copied().any(|item| item == wanted));
            assert!(!items[..place].fj_par_iter().any(|&item| item == wanted));
            items[hits].fill(blank);
        }
    });
}

#[test]
fn a_hit_is_found_wherever_it_lies() {
    assert_finds(0_u8, 7);
    assert_finds(0_i32, -7);
    assert_finds(0_u64, 7);
    assert_finds(f64::NAN, 7.0);
}

#[test]
fn one_thread_tests_nothing_after_its_hit() {
    let items: Vec<usize> = (0..LEN).collect();
    pool(1).invoke(|| {
        for place in places() {
            let calls = AtomicUsize::new(0);
            let counted = items.fj_par_iter().inspect(|_| _ = calls.fetch_add(1, Relaxed));
            assert!(counted.any(|&item| item == place));
            assert_eq!(calls.into_inner(), place + 1);
            let fails_later =
                |&item: &usize| if item > place { fail("late") } else { item == place };
            assert_eq!(items.fj_par_iter().position_first(fails_later), Some(place));
        }
    });
}

#[test]
fn a_search_makes_no_item_that_was_not_taken() {
    let (items, calls) = (vec![0_u32; LEN], AtomicUsize::new(0));
    let counted = items.fj_par_iter().inspect(|_| _ = calls.fetch_add(1, Relaxed));
    assert!(!pool(1).invoke(|| counted.take_any(5).any(|&item| item == 1)));
    assert_eq!(calls.into_inner(), 5);
}

#[test]
fn a_search_keeps_its_scratch_state_and_drops_it_once() {
    let (items, ledger) = (Vec::from_iter(0..LEN), Ledger::default());
    let counts = || {
        let next = |(_, seen): &mut (_, usize), _| std::mem::replace(seen, *seen + 1);
        items.fj_par_iter().map_init(|| (ledger.track(0), 0), next)
    };
    pool(1).invoke(|| {
        assert_eq!(counts().position_first(|seen| seen == LEN - 1), Some(LEN - 1));
        let fails = |seen| seen == 5000 && fail("midway");
        assert_eq!(panic_message(|| counts().position_first(fails)), "midway");
    });
    ledger.assert_each_dropped_once();
}
