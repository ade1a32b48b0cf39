//! Each consumer gives what std's does.

use std::collections::HashMap;
use std::iter::Sum;
use std::num::Wrapping;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use fj_iter::Either;
use fj_iter::prelude::*;
use fj_tests::{check, in_each_pool};

use crate::thefts::{Case, stall_sometimes};

#[test]
fn reductions_keep_the_serial_order() {
    fn property(case: Case) {
        case.run(|| {
            let text: String = case.serial().map(|x| x.to_string()).collect();
            let words = || case.parallel().map(|x| x.to_string());
            assert_eq!(words().reduce(String::new, |a, b| a + &b), text);
            let folded = words().fold_with(String::new(), |a, b| a + &b);
            assert_eq!(folded.reduce_with(|a, b| a + &b), Some(text));

            let then = |(a, b): (u32, u32), (c, d): (u32, u32)| {
                (a.wrapping_mul(c), b.wrapping_mul(c).wrapping_add(d))
            };
            let (affine, inner) = (|x| (x | 1, x), |x| 0..x % 50);
            assert_eq!(
                case.parallel().filter(|x| x % 3 > 0).map(affine).reduce_with(then),
                case.serial().filter(|x| x % 3 > 0).map(affine).reduce(then)
            );
            assert_eq!(
                case.parallel().take(3000).flat_map(inner).map(affine).reduce_with(then),
                case.serial().take(3000).flat_map(inner).map(affine).reduce(then)
            );
        });
    }
    check(property as fn(_));
}

#[test]
fn sums_products_and_counts_match_std() {
    fn property(case: Case) {
        case.run(|| {
            let (sum, sign) = (case.serial().sum::<u32>(), |x| if x < 500 { -1.0 } else { 1.0 });
            assert_eq!(case.parallel().sum::<u32>(), sum);
            assert_eq!(case.parallel().map(f64::from).sum::<f64>(), f64::from(sum));
            assert_eq!(case.parallel().map(Some).sum::<Option<u32>>(), Some(sum));
            assert_eq!(
                case.parallel().map(sign).product::<f32>(),
                case.serial().map(sign).product()
            );
            let is_small = |x: &u32| *x < 100;
            assert_eq!(
                case.parallel().filter(is_small).count(),
                case.serial().filter(is_small).count()
            );
        });
    }
    check(property as fn(_));
}

#[test]
fn ties_go_to_the_first_minimum_and_the_last_maximum() {
    fn property(case: Case) {
        case.run(|| {
            let key = |&(_, x): &(usize, u32)| x % 3;
            let (ours, theirs) = (|| case.parallel().enumerate(), || case.serial().enumerate());
            assert_eq!(ours().min_by_key(key), theirs().min_by_key(key));
            assert_eq!(ours().max_by_key(key), theirs().max_by_key(key));
            assert_eq!(case.parallel().min(), case.serial().min());
            assert_eq!(case.parallel().max(), case.serial().max());
        });
    }
    check(property as fn(_));
}

#[test]
fn searches_match_std() {
    fn property(case: Case, threshold: u32) {
        case.run(|| {
            let is_hit = |x: u32| x < threshold % 40;
            let hit = |&(_, x): &(usize, u32)| is_hit(x);
            let (ours, theirs) = (|| case.parallel().enumerate(), || case.serial().enumerate());
            assert_eq!(ours().find_first(hit), theirs().find(hit));
            assert_eq!(ours().by_exponential_blocks().find_first(hit), theirs().find(hit));
            assert_eq!(ours().find_last(hit), theirs().rfind(hit));
            assert_eq!(ours().filter(|_| true).find_last(hit), theirs().rfind(hit));
            assert_eq!(
                ours().find_any(hit).map(|it| hit(&it)),
                theirs().any(|it| hit(&it)).then_some(true)
            );
            assert_eq!(case.parallel().position_first(is_hit), case.serial().position(is_hit));
            assert_eq!(case.parallel().position_last(is_hit), case.serial().rposition(is_hit));
            assert_eq!(case.parallel().all(|x| !is_hit(x)), !case.serial().any(is_hit));
        });
    }
    check(property as fn(_, _));
}

#[test]
fn the_first_hit_wins_among_chained_and_nested_loops() {
    in_each_pool(|_| {
        for first in (0..600_usize).step_by(13) {
            let inner = |tens: usize| {
                (tens * 10..tens * 10 + 3).into_fj_par_iter().chain(tens * 10 + 3..tens * 10 + 10)
            };
            let numbers = (0..100)
                .into_fj_par_iter()
                .chain((1..6).into_fj_par_iter().flat_map(|i| i * 10..i * 10 + 10).flat_map(inner));
            let found =
                numbers.inspect(|&x| stall_sometimes(x + first, 60)).find_first(|&x| x >= first);
            assert_eq!(found, Some(first));
        }
    });
}

#[test]
fn comparisons_match_std() {
    fn property(case: Case, cut: usize, changed: usize) {
        case.run(|| {
            let mut other: Vec<u32> = case.serial().take(case.count(cut) * 2).collect();
            if let Some(value) = other.get_mut(case.count(changed) * 2) {
                *value = 500;
            }
            assert_eq!(case.parallel().cmp(other.clone()), case.serial().cmp(other.clone()));
            assert_eq!(case.parallel().eq(other.clone()), case.serial().eq(other.clone()));
            assert_eq!(case.parallel().le(other.clone()), case.serial().le(other));
        });
    }
    check(property as fn(_, _, _));
}

#[test]
fn fallible_consumers_fail_exactly_when_std_does() {
    fn property(case: Case, bad: u32) {
        case.run(|| {
            let test = |x: u32| if x == bad % 1000 { Err(x) } else { Ok(x) };
            let expected: Result<Vec<u32>, u32> = case.serial().map(test).collect();
            let sum = expected.clone().map(|values| values.iter().sum());
            assert_eq!(case.parallel().map(test).collect::<Result<Vec<_>, _>>(), expected);
            assert_eq!(case.parallel().map(|x| test(x).ok()).collect::<Option<_>>(), expected.ok());
            assert_eq!(case.parallel().map(test).try_reduce(|| 0, |a, b| Ok(a + b)), sum);
            let totals = case.parallel().try_fold(|| 0, |total, x| Ok(total + test(x)?));
            assert_eq!(totals.try_reduce_with(|a, b| Ok(a + b)), Some(sum));
            let flow = |x| test(x).map_or_else(ControlFlow::Break, |_| ControlFlow::Continue(()));
            assert_eq!(case.parallel().try_for_each(flow), case.serial().try_for_each(flow));
        });
    }
    check(property as fn(_, _));
}

#[test]
fn two_sided_collections_keep_the_serial_order() {
    fn property(case: Case) {
        case.run(|| {
            type Sides = (Vec<u32>, Vec<String>);
            let (pair, is_odd) = (|x: u32| (x, x.to_string()), |x: &u32| x % 2 == 1);
            let expected: Sides = case.serial().map(pair).unzip();
            assert_eq!(case.parallel().map(pair).unzip(), expected);
            assert_eq!(case.parallel().filter(|_| true).map(pair).collect::<Sides>(), expected);
            let (odd, even): (Vec<_>, Vec<_>) = case.serial().partition(is_odd);
            assert_eq!(case.parallel().partition(is_odd), (odd.clone(), even.clone()));
            let side = |x| if is_odd(&x) { Either::Left(x) } else { Either::Right(x.to_string()) };
            let even = even.iter().map(u32::to_string).collect();
            assert_eq!(case.parallel().map(side).collect::<Sides>(), (odd, even));
        });
    }
    check(property as fn(_));
}

#[test]
fn extending_keeps_what_was_there() {
    in_each_pool(|_| {
        let numbers = || {
            (0..200_000_u64).into_fj_par_iter().inspect(|&x| stall_sometimes(x as usize, 20_000))
        };
        let mut all = vec![7];
        all.fj_par_extend(numbers());
        all.fj_par_extend(numbers().filter(|x| x % 2 == 0));
        all.fj_par_extend(vec![8; 50_000]);
        let expected = [7].into_iter().chain(0..200_000).chain((0..200_000).step_by(2));
        assert!(all.into_iter().eq(expected.chain(vec![8; 50_000])));
        assert!(numbers().filter(|_| true).collect_vec_list().into_iter().flatten().eq(0..200_000));
        assert_eq!(numbers().filter(|x| x % 2 == 0).map(drop).collect::<Vec<()>>().len(), 100_000);
    });
}

#[test]
fn each_key_is_reduced_in_order() {
    fn property(case: Case) {
        case.run(|| {
            let pair = |x: u32| (x % 97, x.to_string());
            let mut expected = HashMap::<u32, String>::new();
            case.serial().map(pair).for_each(|(key, x)| *expected.entry(key).or_default() += &x);
            assert_eq!(case.parallel().map(pair).reduce_by_key(|a, b| a + &b), expected);
        });
    }
    check(property as fn(_));
}

#[test]
fn filtered_values_of_any_width_are_reduced() {
    fn assert_keeps_the_last<T: Send + PartialEq>(make: fn(u32) -> T) {
        let evens = (0..5000).into_fj_par_iter().filter(|x| x % 2 == 0);
        assert!(evens.map(make).reduce_with(|_, last| last) == Some(make(4998)));
    }
    #[derive(PartialEq)]
    #[repr(align(4096))]
    struct Aligned;

    in_each_pool(|_| {
        assert_keeps_the_last(|x| [u64::from(x); 2]);
        assert_keeps_the_last(|x| [u64::from(x); 3]);
        assert_keeps_the_last(|x| [x; 7]);
        assert_keeps_the_last(u128::from);
        assert_keeps_the_last(|_| Aligned);
    });
}

#[test]
fn a_sum_of_large_values_fits_the_stack() {
    struct Large([u64; 512]);

    impl Sum for Large {
        fn sum<I: Iterator<Item = Self>>(items: I) -> Self {
            Self([items.map(|item| item.0[0]).sum(); 512])
        }
    }

    let ones = || (0..400).into_fj_par_iter().map(|_| Large([1; 512]));
    in_each_pool(|_| assert_eq!(ones().sum::<Large>().0[0], 400));
}

#[test]
fn a_filter_collects_the_same_as_its_share_of_kept_items_changes() {
    let mut rng = fastrand::Rng::with_seed(7);
    let stretches = [(90_000, 0.001), (5_003, 0.5), (70_000, 1.0), (90_000, 0.0), (9_001, 0.9)];
    let chances = stretches.into_iter().flat_map(|(len, chance)| std::iter::repeat_n(chance, len));
    let kept: Vec<bool> = chances.map(|chance| rng.f64() < chance).collect();
    let (yes, no): (Vec<_>, Vec<_>) = (0..kept.len()).partition(|&i| kept[i]);
    in_each_pool(|_| {
        let indices = || (0..kept.len()).into_fj_par_iter();
        assert_eq!(indices().filter(|&i| kept[i]).collect::<Vec<_>>(), yes);
        assert_eq!(indices().filter(|&i| kept[i]).map(drop).collect::<Vec<_>>().len(), yes.len());
        assert_eq!(indices().partition(|&i| kept[i]), (yes.clone(), no.clone()));
    });
}

#[test]
fn values_of_no_size_and_wide_alignment_are_reduced() {
    #[derive(Debug, PartialEq)]
    #[repr(align(128))]
    struct Token;
    in_each_pool(|_| {
        for len in [1, 100, 50_000] {
            let calls = AtomicUsize::new(0);
            let total = (0..len).into_fj_par_iter().map(|_| Token).reduce_with(|left, _| {
                calls.fetch_add(1, Relaxed);
                left
            });
            assert_eq!((total, calls.into_inner()), (Some(Token), len - 1));
        }
    });
}

#[test]
fn wrapping_integers_and_durations_add_up() {
    in_each_pool(|_| {
        let odd = |x: u64| Wrapping(x | 1);
        let (parallel, serial) = (|| (0..50_000_u64).into_fj_par_iter(), || 0..50_000_u64);
        assert_eq!(parallel().map(odd).product::<Wrapping<_>>(), serial().map(odd).product());
        let nanos = Duration::from_nanos;
        assert_eq!(parallel().map(nanos).sum::<Duration>(), serial().map(nanos).sum());
    });
}
