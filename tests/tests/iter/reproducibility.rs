//! Reductions of plain values have the same bits however the loop is cut.

use fj_iter::prelude::*;
use fj_tests::{in_each_pool, pool};

use crate::thefts::stall_sometimes;

/// Values of such different sizes that any regrouping changes their sum.
fn floats(len: usize) -> Vec<f64> {
    let mut rng = fastrand::Rng::with_seed(len as u64);
    (0..len).map(|_| (rng.f64() - 0.5) * 10_f64.powi(rng.i32(-8..8))).collect()
}

/// Pairs neighbours, then pairs of those, and so on.
fn in_tree<T: Copy>(values: &[T], op: fn(T, T) -> T) -> Option<T> {
    if values.len() < 2 {
        return values.first().copied();
    }
    let (left, right) = values.split_at(values.len().next_power_of_two() / 2);
    Some(op(in_tree(left, op)?, in_tree(right, op)?))
}

fn pairwise(values: &[f64]) -> f64 {
    in_tree(values, |a, b| a + b).unwrap_or(-0.0)
}

/// Folds the back half onto the front, until one value is left.
fn halved(values: &[f64]) -> f64 {
    let every_other = |first| values.iter().copied().skip(first).step_by(2).collect::<Vec<_>>();
    if values.len() > 1 {
        halved(&every_other(0)) + halved(&every_other(1))
    } else {
        pairwise(values)
    }
}

/// Deals each group of 64 into eight lanes, which are summed pairwise over the groups.
fn grouped(values: &[f64]) -> f64 {
    let lane = |lane| {
        let of_group =
            |group: &[f64]| group.iter().copied().skip(lane).step_by(8).collect::<Vec<_>>();
        pairwise(&values.chunks(64).map(|group| halved(&of_group(group))).collect::<Vec<_>>())
    };
    halved(&(0..8).map(lane).collect::<Vec<_>>())
}

#[test]
fn float_sums_are_pairwise_over_the_positions_of_the_source() {
    for len in [0, 1, 7, 100, 1000, 12_345, 100_003] {
        let values = floats(len);
        let positive: Vec<_> = values.iter().map(|&x| if x > 0.0 { x } else { -0.0 }).collect();
        let reversed: Vec<_> = values.iter().rev().copied().collect();
        let (all, kept) = (grouped(&values).to_bits(), grouped(&positive).to_bits());
        let (paired, kept_paired) = (pairwise(&values).to_bits(), pairwise(&positive).to_bits());
        in_each_pool(|_| {
            let items = |from: usize, to| {
                (from..to).into_fj_par_iter().map(|index| {
                    stall_sometimes(index, len / 4);
                    values[index]
                })
            };
            let (whole, cut) = (|| items(0, len), len / 3);
            assert_eq!(whole().sum::<f64>().to_bits(), all);
            assert_eq!(whole().reduce(|| -0.0, |a, b| a + b).to_bits(), paired);
            assert_eq!(whole().with_min_len(77).sum::<f64>().to_bits(), all);
            assert_eq!(whole().with_max_len(300).sum::<f64>().to_bits(), all);
            assert_eq!(items(0, cut).chain(items(cut, len)).sum::<f64>().to_bits(), all);
            assert_eq!(whole().rev().sum::<f64>().to_bits(), grouped(&reversed).to_bits());
            let filtered = |from, to| items(from, to).filter(|&x| x > 0.0);
            assert_eq!(filtered(0, cut).chain(filtered(cut, len)).sum::<f64>().to_bits(), kept);
            assert_eq!(filtered(0, len).reduce(|| -0.0, |a, b| a + b).to_bits(), kept_paired);
            let large = whole().map(|x| [x; 9]).reduce(|| [-0.0; 9], |a, b| [a[0] + b[0]; 9]);
            assert_eq!(large[0].to_bits(), paired);
        });
    }
}

#[test]
fn integers_are_reduced_in_the_same_tree_even_if_the_operator_is_not_associative() {
    let scramble = |a: u32, b: u32| (a.rotate_left(5) ^ b).wrapping_mul(0x9E37_79B9);
    for len in [63, 64, 65, 4096, 4097, 100_003, 400_000] {
        let values = Vec::from_iter(0..len as u32);
        let expected = in_tree(&values, scramble);
        in_each_pool(|_| {
            let items = |from: usize, to| {
                let stall = |&value: &u32| stall_sometimes(value as usize, len / 4);
                values[from..to].fj_par_iter().copied().inspect(stall)
            };
            for cut in [0, len / 3, len / 128 * 64] {
                assert_eq!(items(0, cut).chain(items(cut, len)).reduce_with(scramble), expected);
            }
            assert_eq!(items(0, len).with_max_len(300).reduce_with(scramble), expected);
        });
    }
}

#[test]
fn running_totals_of_floats_do_not_depend_on_the_pool() {
    let values = floats(30_000);
    let totals = || -> Vec<u64> {
        values.fj_par_iter().copied().prefix_scan(|| 0.0, |a, b| a + b).map(f64::to_bits).collect()
    };
    let expected = pool(1).invoke(totals);
    in_each_pool(|_| assert_eq!(totals(), expected));
}

#[test]
fn the_error_of_a_long_sum_stays_small() {
    let sum: f32 = (0..1_000_000).into_fj_par_iter().map(|_| 0.1_f32).sum();
    assert!((sum - 100_000.0).abs() < 0.05, "{sum}");
}
