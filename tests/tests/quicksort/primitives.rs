//! Integers, characters and floats, which have sorts of their own.

use fj_algos::{Float, merge_sort, quicksort, sort_floats};
use fj_tests::{check, in_each_pool, pool};

use crate::patterns::{pattern, patterns, short_lengths, sorted};

fn assert_sorts<T: Ord + Clone + Send>(name: &str, values: &[u64], convert: fn(u64) -> T) {
    let mut items: Vec<T> = values.iter().copied().map(convert).collect();
    let expected = sorted(&items);
    quicksort(&mut items);
    assert!(items == expected, "{name}: {} of {}", items.len(), std::any::type_name::<T>());
}

#[test]
fn short_inputs_of_each_type_sort_as_in_std() {
    for (name, values) in short_lengths().flat_map(patterns) {
        assert_sorts(name, &values, |value| value as u8);
        assert_sorts(name, &values, |value| value as i8);
        assert_sorts(name, &values, |value| value as u16);
        assert_sorts(name, &values, |value| value as i16);
        assert_sorts(name, &values, |value| value as u32);
        assert_sorts(name, &values, |value| value as i32);
        assert_sorts(name, &values, |value| value as usize);
        assert_sorts(name, &values, |value| value as isize);
        assert_sorts(name, &values, |value| value % 3 == 1);
        assert_sorts(name, &values, |value| {
            char::from_u32(value as u32 % 0x11_0000).unwrap_or('x')
        });
    }
}

#[test]
fn long_inputs_of_each_pattern_sort_as_in_std() {
    pool(8).invoke(|| {
        for (name, values) in patterns(70_001) {
            assert_sorts(name, &values, |value| value);
            assert_sorts(name, &values[..40_000], |value| value as i32);
            assert_sorts(name, &values[..9000], |value| value as i16);
        }
    });
}

#[test]
fn pools_of_each_size_agree() {
    in_each_pool(|_| {
        assert_sorts("random", &pattern("random", 100_000), |value| value as i64);
        assert_sorts("random", &pattern("random", 140_000), |value| value as i8);
        assert_sorts("strays", &pattern("strays", 70_000), |value| value as u32);
    });
}

#[test]
fn many_threads_split_long_inputs_many_ways() {
    let values = pattern("random", 530_000);
    pool(16).invoke(|| {
        assert_sorts("random", &values, |value| value as i32);
        assert_sorts(
            "outliers",
            &values,
            |value| if value % 999 == 0 { value } else { value >> 30 },
        );
    });
}

#[test]
fn sixteen_bit_values_are_counted_over_their_whole_range() {
    let values = pattern("random", 530_000);
    pool(1).invoke(|| assert_sorts("random", &values, |value| value as i16));
}

#[test]
fn merge_sort_of_integers_agrees_with_std() {
    let mut items = pattern("random", 200_000);
    let expected = sorted(&items);
    pool(2).invoke(|| merge_sort(&mut items));
    assert!(items == expected);
}

#[test]
fn any_integers_sort_as_in_std() {
    fn property(mut items: Vec<i64>) -> bool {
        let expected = sorted(&items);
        quicksort(&mut items);
        items == expected
    }
    check(property as fn(_) -> _);
}

fn assert_sorts_floats<F: Float + Copy>(
    name: &str,
    mut items: Vec<F>,
    total_cmp: fn(&F, &F) -> std::cmp::Ordering,
) {
    let mut expected = items.clone();
    expected.sort_by(total_cmp);
    sort_floats(&mut items);
    // `total_cmp` calls two floats equal only if their bits are.
    let agree = items.iter().zip(&expected).all(|(a, b)| total_cmp(a, b).is_eq());
    assert!(agree, "{name}: {} items", items.len());
}

#[test]
fn floats_sort_in_total_order_and_keep_their_bits() {
    for (name, values) in [0, 1, 2, 16, 17, 300, 9000].into_iter().flat_map(patterns) {
        let centred = |&value: &u64| value as i64 as f64 - (values.len() / 2) as f64;
        let singles = values.iter().map(|&value| f32::from_bits(value as u32));
        assert_sorts_floats(name, singles.collect(), f32::total_cmp);
        assert_sorts_floats(name, values.iter().map(centred).collect(), f64::total_cmp);
    }
    let doubles = pattern("random", 50_000).into_iter().map(f64::from_bits);
    assert_sorts_floats("random", doubles.collect(), f64::total_cmp);
}

#[test]
fn nans_zeros_and_infinities_go_by_their_signs() {
    let ascending = [-f64::NAN, f64::NEG_INFINITY, -5e-324, -0.0, 0.0, f64::INFINITY, f64::NAN];
    let mut items = ascending.repeat(40);
    sort_floats(&mut items);
    for (run, expected) in items.chunks(40).zip(ascending) {
        assert!(run.iter().all(|item| item.total_cmp(&expected).is_eq()), "{run:?}");
    }
}
