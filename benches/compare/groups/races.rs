//! The shapes of race that several groups use.

use fj_benches::harness::{Race, Sides};
use fj_benches::inputs::{self, Pair};
use std::hint::black_box;

pub type InPlace<T> = Sides<fn(&mut [T])>;

pub fn over<T: Send + Sync + 'static, Output: PartialEq + 'static>(
    sides: Sides<fn(&[T]) -> Output>,
    items: Vec<T>,
) -> Race {
    Race::reading(sides, move |work| work(black_box(&items)))
}

pub fn over_numbers<Output: PartialEq + 'static>(
    sides: Sides<fn(&[u64]) -> Output>,
    len: usize,
) -> Race {
    over(sides, inputs::numbers(len, 0))
}

/// The sides must leave the same items in the same order.
pub fn in_place<T: PartialEq + 'static>(
    sides: InPlace<T>,
    len: usize,
    make: fn(usize, u64) -> Vec<T>,
) -> Race {
    Race::changing(sides, len, make, |work, items| work(items), |items, ()| items)
}

/// Pairs with equal keys may end in any order, unless the sort `is_stable`.
pub fn sorting_pairs(
    sides: InPlace<Pair>,
    is_stable: bool,
    len: usize,
    keys: fn(usize, u64) -> Vec<i32>,
) -> Race {
    let answer = move |mut pairs: Vec<Pair>, ()| {
        if !is_stable {
            pairs.chunk_by_mut(|a, b| a.0 == b.0).for_each(<[Pair]>::sort_unstable);
        }
        pairs
    };
    let make = move |len, seed| inputs::pairs(keys(len, seed));
    Race::changing(sides, len, make, |sort, pairs| sort(pairs), answer)
}
