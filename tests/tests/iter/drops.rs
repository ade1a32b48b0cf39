//! Every value is dropped exactly once, wherever a loop panics or ends early.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fj_iter::prelude::*;
use fj_iter::sources::vec::IntoIter;
use fj_tests::{Ledger, Tracked, fail, in_each_pool};

use crate::thefts::stall;

type Item = Tracked<usize>;

/// Runs `pipeline` with a `trip` that panics at each position in turn, and then at none.
fn assert_balanced<R>(pipeline: impl Fn(IntoIter<Item>, &(dyn Fn(&Item) + Sync)) -> R + Sync) {
    in_each_pool(|_| {
        let short = (0..=13).map(|position| (13, position));
        for (len, position) in short.chain([(12_000, 7001), (12_000, 12_000)]) {
            let ledger = Ledger::default();
            let items: Vec<Item> = (0..len).map(|index| ledger.track(index)).collect();
            let trip = |item: &Item| match item.value {
                index if index == position => fail("tripped"),
                0 | 7 => stall(),
                _ => {}
            };
            let outcome =
                catch_unwind(AssertUnwindSafe(|| drop(pipeline(items.into_fj_par_iter(), &trip))));
            assert!(outcome.is_ok() || position < len);
            ledger.assert_each_dropped_once();
        }
    });
}

fn is_odd(item: &Item) -> bool {
    item.value % 2 == 1
}

#[test]
fn half_built_vectors_are_dropped() {
    assert_balanced(|items, trip| items.inspect(trip).collect::<Vec<_>>());
    assert_balanced(|items, trip| items.inspect(trip).with_max_len(3).collect::<Vec<_>>());
    assert_balanced(|items, trip| items.inspect(trip).filter(is_odd).collect::<Vec<_>>());
    assert_balanced(|items, trip| -> (Vec<_>, Vec<_>) {
        items.inspect(trip).map(|x| (x.clone(), x)).unzip()
    });
    assert_balanced(|items, trip| -> (Vec<_>, Vec<_>) { items.inspect(trip).partition(is_odd) });
}

#[test]
fn items_that_adaptors_leave_out_are_dropped() {
    assert_balanced(|items, trip| items.inspect(trip).skip(2).step_by(2).rev().take(4).count());
    assert_balanced(|items, trip| items.zip(0..9).inspect(|(x, _)| trip(x)).chunks(2).count());
    assert_balanced(|items, trip| {
        items.clone().interleave(items).inspect(trip).take_any(9).count()
    });
    assert_balanced(|items, trip| items.clone().inspect(trip).chain(items).collect_vec_list());
    assert_balanced(|items, trip| items.flat_map(|x| vec![x.clone(), x]).for_each(|x| trip(&x)));
    assert_balanced(|items, _| items.rev());
}

#[test]
fn partial_results_are_dropped() {
    assert_balanced(|items, trip| items.inspect(trip).find_first(|x| x.value > 8));
    assert_balanced(|items, trip| {
        items
            .inspect(trip)
            .map(|x| if x.value > 8 { Err(x) } else { Ok(x) })
            .collect::<Result<Vec<_>, _>>()
    });
    assert_balanced(|items, trip| items.inspect(trip).fold(|| None, |_, x| Some(x)).max());
    assert_balanced(|items, trip| items.for_each_ordered(|x| trip(&x)));
    assert_balanced(|items, trip| items.inspect(trip).for_each_ordered(drop));
}

#[test]
fn the_operands_of_a_panicking_operator_are_dropped() {
    let later = |trip: &(dyn Fn(&Item) + Sync), _: Item, b: Item| {
        trip(&b);
        b
    };
    assert_balanced(|items, trip| items.reduce_with(|a, b| later(trip, a, b)));
    assert_balanced(|items, trip| {
        items.map(|x| (x.value % 3, x)).reduce_by_key(|a, b| later(trip, a, b))
    });
    assert_balanced(|items, trip| {
        items.map(Some).prefix_scan(|| None, |a, b| Some(later(trip, a.or(b.clone())?, b?)))
    });
}

#[test]
fn a_vector_is_unchanged_by_an_extension_that_panics() {
    let mut numbers = vec![1, 2];
    let items = (0..99).into_fj_par_iter().map(|x| if x == 50 { fail("fifty") } else { x });
    assert!(catch_unwind(AssertUnwindSafe(|| numbers.fj_par_extend(items))).is_err());
    assert_eq!(numbers, [1, 2]);
}
