//! Each adaptor yields what the same pipeline does on std's iterators.

use std::fmt::Debug;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use fj_iter::prelude::*;
use fj_iter::{IndexedParallelIterator, ParallelIterator, adaptors, sources};
use fj_tests::{check, in_each_pool, panic_message};

use crate::thefts::{Case, Unmeasured, stall_sometimes};

#[track_caller]
fn assert_yields<T: Send + PartialEq + Debug>(
    parallel: impl ParallelIterator<Item = T>,
    serial: impl IntoIterator<Item = T>,
) {
    assert_eq!(parallel.collect::<Vec<T>>(), Vec::from_iter(serial));
}

/// Runs `parallel` forwards into a consumer, and backwards as a feed cut at an odd place.
#[track_caller]
fn assert_indexed<T: Send + PartialEq + Debug + Clone>(
    parallel: impl IndexedParallelIterator<Item = T> + Clone,
    serial: impl IntoIterator<Item = T>,
) {
    let serial = Vec::from_iter(serial);
    assert_eq!(parallel.len(), serial.len());
    assert_yields(parallel.clone().filter(always), serial.clone());
    assert_yields(parallel.skip(1).rev(), serial.into_iter().skip(1).rev());
}

fn always<T>(_: &T) -> bool {
    true
}

fn take_turns(a: Vec<u32>, b: Vec<u32>) -> Vec<Option<u32>> {
    (0..a.len().max(b.len())).flat_map(|i| [a.get(i).copied(), b.get(i).copied()]).collect()
}

#[test]
fn one_to_one_adaptors_match_std() {
    fn property(case: Case) {
        case.run(|| {
            let (values, plus_one) = (case.values(), || case.serial().map(|x| x + 1));
            assert_indexed(case.parallel().update(|x| *x += 1).panic_fuse(), plus_one());
            assert_indexed(case.parallel().map_with(1, |one, x| x + *one), plus_one());
            assert_yields(case.parallel().map_init(|| 1, |one, x| x + *one), plus_one());
            assert_yields(case.parallel().map_scratch(|| 1, |one, x| x + *one), plus_one());
            assert_yields(values.fj_par_iter().cloned().inspect(|_| ()), case.serial());
            assert_indexed(case.parallel().enumerate(), case.serial().enumerate());
        });
    }
    check(property as fn(_));
}

#[test]
fn cutting_adaptors_match_std() {
    fn property(case: Case, choice: usize) {
        case.run(|| {
            let (n, values) = (case.count(choice), case.values());
            let size = if choice.is_multiple_of(2) { n + 1 } else { n % 5 + 1 };
            assert_indexed(case.parallel().skip(n), case.serial().skip(n));
            assert_indexed(case.parallel().take(n), case.serial().take(n));
            assert_indexed(case.parallel().step_by(size), case.serial().step_by(size));
            assert_indexed(case.parallel().chunks(size), values.chunks(size).map(Vec::from));
            let sums = || values.chunks(size).map(|chunk| chunk.iter().sum::<u32>());
            assert_yields(case.parallel().fold_chunks(size, || 0, |a, b| a + b), sums());
            assert_yields(case.parallel().fold_chunks_with(size, 0, |a, b| a + b), sums());
        });
    }
    check(property as fn(_, _));
}

#[test]
fn adaptors_of_two_iterators_match_std() {
    fn property(a: Case, b: Case) {
        a.run(|| {
            let turns = take_turns(a.values(), b.values());
            assert_indexed(a.parallel().chain(b.parallel()), a.serial().chain(b.serial()));
            assert_indexed(a.parallel().zip(b.parallel()), a.serial().zip(b.serial()));
            assert_indexed(a.parallel().interleave(b.values()), turns.iter().flatten().copied());
            let shortest = turns.iter().map_while(|&turn| turn);
            assert_yields(a.parallel().interleave_shortest(b.values()), shortest);
        });
    }
    check(property as fn(_, _));
}

#[test]
fn separators_lie_between_items_even_where_a_filter_empties_a_run() {
    fn property(case: Case, threshold: u32) {
        case.run(|| {
            let keep = |x: &u32| *x < threshold % 1000 / 10;
            let separated = |items: Vec<u32>| items.into_iter().flat_map(|x| [7777, x]).skip(1);
            assert_indexed(case.parallel().intersperse(7777), separated(case.values()));
            assert_yields(
                (0..2).into_fj_par_iter().chain(case.parallel().filter(keep).intersperse(7777)),
                (0..2).chain(separated(case.serial().filter(keep).collect())),
            );
        });
    }
    check(property as fn(_, _));
}

#[test]
fn a_filter_keeps_its_order_at_every_density() {
    let mut rng = fastrand::Rng::with_seed(1);
    let items: Vec<u32> = (0..150_011).map(|_| rng.u32(..)).collect();
    for one_in in [1, 2, 3, 4, 16, 40, 1000] {
        let keeps = |item: &u32| item.is_multiple_of(one_in);
        let expected: Vec<u32> = items.iter().copied().filter(keeps).collect();
        in_each_pool(|_| {
            assert!(items.fj_par_iter().copied().filter(keeps).collect::<Vec<_>>() == expected);
        });
    }
}

#[test]
fn filtering_and_flattening_match_std() {
    fn property(case: Case) {
        case.run(|| {
            let halve = |x: u32| x.is_multiple_of(2).then_some(x / 2);
            let inner = |x: u32| x..x + if x < 10 { 100 } else { x % 4 };
            let flat = || case.serial().flat_map(inner);
            assert_yields(
                case.parallel().filter_map(halve).filter(|x| x % 3 > 0).map(|x| x.to_string()),
                case.serial().filter_map(halve).filter(|x| x % 3 > 0).map(|x| x.to_string()),
            );
            assert_yields(case.parallel().flat_map(inner), flat());
            assert_yields(case.parallel().flat_map_iter(inner), flat());
            assert_yields(case.parallel().map(inner).flatten(), flat());
            assert_yields(case.parallel().map(inner).flatten_iter(), flat());
            assert_yields(
                case.parallel().positions(|x| x < 300),
                case.serial().enumerate().filter(|&(_, x)| x < 300).map(|(index, _)| index),
            );
        });
    }
    check(property as fn(_));
}

#[test]
fn scheduling_hints_change_no_result() {
    fn property(case: Case, min: usize, max: usize) {
        case.run(|| {
            let (min, max) = (case.count(min), case.count(max));
            assert_yields(case.parallel().with_min_len(min).with_max_len(max), case.serial());
            assert_indexed(case.parallel().with_max_len(max % 9), case.serial());
            assert_yields(case.parallel().by_uniform_blocks(min + 1), case.serial());
            assert_yields(case.parallel().by_exponential_blocks(), case.serial());
        });
    }
    check(property as fn(_, _, _));
}

#[test]
fn any_adaptors_keep_the_right_number_in_order() {
    fn property(case: Case, choice: usize) {
        case.run(|| {
            let (n, len) = (case.count(choice), case.values().len());
            let indices = || case.parallel().enumerate().map(|(index, _)| index);
            let assert_kept = |kept: Vec<usize>, count| {
                assert!(kept.is_sorted_by(|a, b| a < b));
                assert_eq!(kept.len(), count);
            };
            assert_kept(indices().take_any(n).collect(), n.min(len));
            assert_kept(indices().filter(always).take_any(n).collect(), n.min(len));
            assert_kept(indices().skip_any(n).collect(), len.saturating_sub(n));
            assert_kept(indices().filter(always).skip_any(n).collect(), len.saturating_sub(n));
            assert!(indices().take_any_while(|&index| index != n).all(|index| index != n));
            let from_n = indices().skip_any_while(|&index| index < n).filter(|&index| index >= n);
            assert_yields(from_n, n..len);
        });
    }
    check(property as fn(_, _));
}

#[test]
fn running_totals_are_in_order() {
    fn property(case: Case) {
        case.run(|| {
            // Composing maps `x -> a * x + b` is associative, but not commutative.
            let then = |(a, b): (u32, u32), (c, d): (u32, u32)| {
                (a.wrapping_mul(c), b.wrapping_mul(c).wrapping_add(d))
            };
            let serial = case.serial().scan((1, 0), |total, x| {
                *total = then(*total, (x | 1, x));
                Some(*total)
            });
            assert_yields(case.parallel().map(|x| (x | 1, x)).prefix_scan(|| (1, 0), then), serial);
        });
    }
    check(property as fn(_));
}

#[test]
fn random_pipelines_match_std() {
    fn property(case: Case, stages: Vec<(u8, usize)>) {
        case.run(|| {
                let (mut ours, mut theirs) = (case.values(), case.values());
                for &(kind, choice) in stages.iter().take(5) {
                    let (n, period) = (choice % (theirs.len() + 2), theirs.len() / 2);
                    let parallel = ours.into_fj_par_iter().enumerate().map(|(index, x)| {
                        stall_sometimes(index ^ choice, period);
                        x
                    });
                    let serial = theirs.into_iter();
                    macro_rules! both {
                        ($($call:tt)+) => { (parallel$($call)+.collect(), serial$($call)+.collect()) };
                    }
                    (ours, theirs) = match kind % 6 {
                        0 => both!(.rev().skip(n / 2).zip(0..9000_u32).map(|(x, y)| x ^ y)),
                        1 => both!(.chain(3..40).filter(|x| x % 3 > 0).chain(0..2)),
                        2 => both!(.step_by(n % 3 + 1).take(n).rev()),
                        3 => both!(.flat_map(|x| 0..x % 3).flat_map(|x| x..3).filter(|x| x % 2 == 0)),
                        4 => both!(.enumerate().rev().filter_map(|(i, x)| x.checked_sub(i as u32 % 99))),
                        _ => both!(.skip(n).chain(5..9).rev().map(|x| x / 2)),
                    };
                    assert_eq!(ours, theirs);
                }
            });
    }
    check(property as fn(_, _));
}

#[test]
fn sources_without_a_length_keep_their_order() {
    fn property(case: Case) {
        let len = case.values().len();
        let stalling = Unmeasured(0..len as u64).inspect(|&x| stall_sometimes(x as usize, len / 3));
        case.run(|| assert_yields(stalling.chain(Unmeasured(0..9)), (0..len as u64).chain(0..9)));
    }
    check(property as fn(_));
}

#[test]
fn ranges_reach_the_ends_of_their_types() {
    assert_indexed((i8::MIN..=i8::MAX).into_fj_par_iter(), i8::MIN..=i8::MAX);
    assert_indexed((u128::MAX - 9..=u128::MAX).into_fj_par_iter(), u128::MAX - 9..=u128::MAX);
    assert_indexed(('\u{D700}'..'\u{E100}').into_fj_par_iter(), '\u{D700}'..'\u{E100}');
    assert_yields(('\u{10FF00}'..=char::MAX).into_fj_par_iter(), '\u{10FF00}'..=char::MAX);
    let mut spent = 3..=3;
    spent.next();
    assert_yields(spent.into_fj_par_iter(), []);
    assert_eq!(
        (i128::MIN..=i128::MAX).into_fj_par_iter().find_first(|x| x % 7 == 0),
        Some(i128::MIN + 2)
    );
    assert!(panic_message(|| (0..u128::MAX).into_fj_par_iter().len()).contains("usize::MAX"));
}

#[test]
fn skipped_items_pass_through_earlier_closures_as_in_std() {
    let seen = AtomicUsize::new(0);
    let counted = || (0..100).into_fj_par_iter().inspect(|_| _ = seen.fetch_add(1, Relaxed));
    assert_eq!((counted().skip(90).count(), counted().step_by(7).count()), (10, 15));
    assert_eq!(seen.into_inner(), 200);
    let huge = || (0..usize::MAX).into_fj_par_iter();
    assert_yields(huge().skip(usize::MAX - 1), [usize::MAX - 1]);
    assert_yields(huge().step_by(usize::MAX - 1), [0, usize::MAX - 1]);
}

#[test]
fn bad_arguments_panic_at_the_call_with_their_name() {
    let numbers = || (0..9).into_fj_par_iter();
    assert_eq!(panic_message(|| numbers().step_by(0)), "step must not be zero");
    assert_eq!(panic_message(|| numbers().chunks(0)), "chunk_size must not be zero");
    assert_eq!(panic_message(|| numbers().by_uniform_blocks(0)), "block_size must not be zero");
    assert!(panic_message(|| numbers().zip_eq(0..8)).contains("same length"));
}

#[test]
fn adaptors_can_be_named_cloned_and_printed() {
    type Numbers = sources::range::Iter<u8>;
    type Doubled = adaptors::Filter<adaptors::Map<Numbers, fn(u8) -> u8>, fn(&u8) -> bool>;
    let doubled: Doubled = (0..3).into_fj_par_iter().map((|x: u8| x * 2) as _).filter(always as _);
    assert!(
        format!("{:?}", doubled.clone().flat_map(|x| 0..x).fold(|| 0, u8::max)).contains("base")
    );
    assert_yields(doubled, [0, 2, 4]);
}
