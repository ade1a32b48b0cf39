//! A panic, a failure or a hit stops loops that would otherwise never end.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use fj_iter::ParallelIterator;
use fj_iter::prelude::*;
use fj_tests::{fail, panic_message, pool};

use crate::thefts::{Unmeasured, wait_until};

/// `endless` starts at 0. Its first item waits until another thread is busy with the rest.
fn assert_stops(endless: impl ParallelIterator<Item = u64> + Clone + Sync) {
    let is_shared = AtomicBool::new(false);
    let items = || {
        is_shared.store(false, SeqCst);
        endless.clone().inspect(|&x| match x {
            0 => wait_until(|| is_shared.load(SeqCst)),
            _ => is_shared.store(true, SeqCst),
        })
    };
    let test = |x| if x == 5 { Err(x) } else { Ok(()) };
    for threads in [2, 8] {
        pool(threads).invoke(|| {
            assert_eq!(items().find_first(|&x| x >= 5), Some(5));
            assert_eq!(items().try_for_each(test), Err(5));
            assert_eq!(items().map(test).collect::<Result<Vec<()>, _>>(), Err(5));
            let totals = items().try_fold(|| (), |(), x| test(x));
            assert_eq!(totals.try_reduce(|| (), |(), ()| Ok(())), Err(5));
            let panicking = || items().for_each(|x| test(x).unwrap_or_else(|_| fail("five")));
            assert_eq!(panic_message(panicking), "five");
            assert_eq!(items().take_any(99_999).count(), 99_999);
        });
    }
}

#[test]
fn a_range_stops() {
    assert_stops((0..=u64::MAX).into_fj_par_iter());
}

#[test]
fn long_pieces_stop() {
    assert_stops((0..usize::MAX).into_fj_par_iter().with_min_len(1 << 20).map(|x| x as u64));
}

#[test]
fn a_source_without_a_length_stops() {
    assert_stops(Unmeasured(0..u64::MAX));
}

#[test]
fn both_sides_of_a_chain_stop() {
    assert_stops((0..9).into_fj_par_iter().chain(9..u64::MAX));
}

#[test]
fn inner_loops_stop() {
    assert_stops((0..3).into_fj_par_iter().flat_map(|x| x * 9..u64::MAX));
}

#[test]
fn inner_serial_iterators_stop() {
    assert_stops((0..3).into_fj_par_iter().flat_map_iter(|x| x * 9..));
}

#[test]
fn a_search_from_the_end_stops() {
    assert_eq!(
        (0..usize::MAX).into_fj_par_iter().position_last(|x| x % 2 == 0),
        Some(usize::MAX - 1)
    );
}
