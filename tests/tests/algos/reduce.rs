//! Reductions and `histogram`.

use std::num::Wrapping;

use fj_algos::{dot, histogram, min_max, product, reduce, sum};
use fj_core::limit;
use fj_tests::{Ledger, check, fail, in_each_pool, panic_message};

use crate::inputs::{LENGTHS, LONG, random};

/// Floats of both signs and many magnitudes, whose sum shows any change of grouping.
pub fn rough_floats(len: usize) -> Vec<f32> {
    random(len).iter().map(|&r| f32::from(r as i16) / ((r >> 50) + 1) as f32).collect()
}

/// Composes two maps `x -> a * x + b`, which is associative but not commutative.
pub fn compose(first: (u64, u64), then: (u64, u64)) -> (u64, u64) {
    (first.0.wrapping_mul(then.0), first.1.wrapping_mul(then.0).wrapping_add(then.1))
}

#[test]
fn reduce_keeps_the_order_of_its_items() {
    in_each_pool(|_| {
        for len in LENGTHS {
            let maps: Vec<_> = random(len).iter().map(|&r| (r | 1, r >> 7)).collect();
            assert_eq!(reduce(&maps, (1, 0), compose), maps.iter().copied().fold((1, 0), compose));
        }
        let words: Vec<String> = (0..9000).map(|i| i.to_string()).collect();
        assert_eq!(reduce(&words, String::new(), |a, b| a + &b), words.concat());
    });
}

#[test]
fn a_panicking_operator_drops_each_value_once() {
    in_each_pool(|_| {
        let ledger = Ledger::default();
        let items: Vec<_> = (0..9000).map(|i| ledger.track(i)).collect();
        let message = panic_message(|| {
            reduce(&items, ledger.track(0), |a, b| if b.value == 6000 { fail("op") } else { a })
        });
        assert_eq!(message, "op");
        drop(items);
        ledger.assert_each_dropped_once();
    });
}

#[test]
fn exact_arithmetic_matches_the_serial_loop() {
    for len in LENGTHS.into_iter().chain([63, 64, 65, LONG]) {
        let odd: Vec<_> = random(len).iter().map(|r| Wrapping(r | 1)).collect();
        assert_eq!(sum(&odd), odd.iter().sum());
        assert_eq!(product(&odd), odd.iter().product());
        assert_eq!(dot(&odd, &odd), odd.iter().map(|x| x * x).sum());

        let small: Vec<i32> = odd.iter().map(|r| r.0 as i32 % 10).collect();
        let floats: Vec<f32> = small.iter().map(|&x| x as f32).collect();
        assert_eq!(sum(&small), small.iter().sum());
        assert_eq!(sum(&floats), floats.iter().sum::<f32>());
        assert_eq!(dot(&floats, &floats), dot(&small, &small) as f32);
        let signs: Vec<f64> = small.iter().map(|&x| f64::from(x.signum())).collect();
        assert_eq!(product(&signs), signs.iter().product::<f64>());
    }
}

#[test]
fn float_results_have_the_same_bits_at_every_thread_count() {
    let floats = rough_floats(LONG);
    let near_one: Vec<f32> = floats.iter().map(|x| 1.0 + x / 1e6).collect();
    let bits = || {
        [
            sum(&floats),
            dot(&floats, &near_one),
            product(&near_one),
            reduce(&floats, 0.0, |a, b| a + b),
        ]
        .map(f32::to_bits)
    };
    let serial = limit(1, bits);
    in_each_pool(|_| assert_eq!(bits(), serial));
}

#[test]
fn a_float_sum_has_the_error_of_pairwise_summation() {
    // A serial loop is off by one percent here.
    let tenths = vec![0.1f32; 1_000_000];
    assert!((f64::from(sum(&tenths)) / (f64::from(0.1f32) * 1e6) - 1.0).abs() < 1e-6);
}

#[test]
fn integers_overflow_only_where_the_serial_loop_does() {
    let mut items = vec![0; LONG];
    (items[0], items[LONG - 2], items[LONG - 1]) = (-i32::MAX, i32::MAX, i32::MAX);
    assert_eq!(sum(&items), i32::MAX);
    assert_eq!(dot(&items, &vec![1; LONG]), i32::MAX);
    let factors: Vec<u32> = (0..LONG as u32).collect();
    assert_eq!(product(&factors), 0);

    (items[0], items[LONG - 2], items[LONG - 1]) = (i32::MAX, 1, -1);
    if cfg!(debug_assertions) {
        assert!(panic_message(|| sum(&items)).contains("overflow"));
    } else {
        assert_eq!(sum(&items), i32::MAX);
    }
}

#[test]
fn dot_names_unequal_lengths() {
    assert_eq!(panic_message(|| dot(&[1, 2, 3], &[1])), "dot: the lengths differ: 3 and 1");
}

#[test]
fn min_max_matches_std() {
    fn agrees<T: Ord + Clone + Send + Sync>(items: Vec<T>) -> bool {
        min_max(&items) == items.iter().min().cloned().zip(items.iter().max().cloned())
    }
    for len in LENGTHS.into_iter().chain([LONG]) {
        let numbers = random(len);
        assert!(agrees(numbers.iter().map(|&r| r as i32).collect()));
        assert!(agrees(numbers.iter().map(|&r| (r as u8, r)).collect()));
        let floats = rough_floats(len);
        let by = |pick: fn(f32, f32) -> f32| floats.iter().copied().reduce(pick);
        assert_eq!(min_max(&floats), by(f32::min).zip(by(f32::max)));
    }
    check(agrees::<i64> as fn(_) -> _);
}

#[test]
fn min_max_skips_nans_and_breaks_ties_like_std() {
    assert_eq!(min_max(&vec![f64::NAN; LONG]), None);
    for (first, last) in [(0.0, -0.0), (-0.0, 0.0f64)] {
        for (first_at, last_at) in [(15, 32), (9007, 9008), (3, LONG - 1)] {
            let mut floats = vec![f64::NAN; LONG];
            (floats[first_at], floats[last_at]) = (first, last);
            let (least, greatest) = min_max(&floats).unwrap();
            assert_eq!([least, greatest].map(f64::to_bits), [first, last].map(f64::to_bits));

            let wrapped: Vec<[f64; 1]> = floats.into_iter().map(|float| [float]).collect();
            let ([least], [greatest]) = min_max(&wrapped).unwrap();
            assert_eq!([least, greatest].map(f64::to_bits), [first, last].map(f64::to_bits));
        }
    }
}

#[test]
fn histogram_counts_like_a_loop_with_few_buckets_or_many() {
    in_each_pool(|_| {
        for len in [0, 1, 1000, 30_001] {
            let items = random(len);
            for buckets in [1, 7, 256, 4097, 100_000] {
                let bucket_of = |item: &u64| (item % buckets as u64) as usize;
                let mut expected = vec![0; buckets];
                items.iter().for_each(|item| expected[bucket_of(item)] += 1);
                assert!(histogram(&items, buckets, bucket_of) == expected, "{len} in {buckets}");
            }
        }
    });
    assert_eq!(histogram(&[0; 0], 0, |&item| item), []);
}

#[test]
fn histogram_names_a_bucket_out_of_range() {
    for buckets in [0, 10, 100_000] {
        for len in [1, 9000] {
            let items: Vec<usize> =
                (0..len).map(|i| if i == len / 2 { buckets } else { 0 }).collect();
            assert_eq!(
                panic_message(|| histogram(&items, buckets, |&item| item)),
                format!("histogram: bucket {buckets} is out of range for {buckets} buckets"),
            );
        }
    }
}
