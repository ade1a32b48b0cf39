//! The stable sorts and `argsort`.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fj_algos::{argsort, merge_sort, merge_sort_by, merge_sort_by_cached_key, merge_sort_by_key};
use fj_tests::{Ledger, check, in_each_pool};

use crate::inputs::{LENGTHS, LONG, random, shapes};

/// Each key beside its position, which shows whether ties kept their order.
fn numbered<K>(keys: impl IntoIterator<Item = K>) -> Vec<(K, usize)> {
    keys.into_iter().zip(0..).collect()
}

#[track_caller]
fn assert_sorts_like_std<T: Clone + Ord + Send>(input: &[T], sort: impl Fn(&mut [T]), name: &str) {
    let (mut actual, mut expected) = (input.to_vec(), input.to_vec());
    sort(&mut actual);
    expected.sort();
    assert!(actual == expected, "{name}, {} items", input.len());
}

/// Sorts by `keys` through each call that has a fast path for their type.
#[track_caller]
fn assert_keys_sort_like_std<K: Clone + Ord + Send + Sync>(keys: &[K], name: &str) {
    let mut expected: Vec<usize> = (0..keys.len()).collect();
    let mut indices = expected.clone();
    expected.sort_by_key(|&index| &keys[index]);
    assert!(argsort(keys) == expected, "argsort: {name}, {} items", keys.len());
    merge_sort_by_key(&mut indices, |&index| keys[index].clone());
    assert!(indices == expected, "by key: {name}, {} items", keys.len());
}

#[test]
fn every_shape_and_length_sorts_stably_by_comparator() {
    for len in LENGTHS {
        for (name, keys) in shapes(len) {
            assert_sorts_like_std(
                &numbered(keys),
                |v| merge_sort_by(v, |a, b| a.0.cmp(&b.0)),
                name,
            );
        }
    }
}

#[test]
fn every_shape_and_length_sorts_stably_by_integer_key() {
    for len in LENGTHS.into_iter().chain([32_768, 32_769, 49_999]) {
        for (name, keys) in shapes(len) {
            assert_sorts_like_std(&numbered(keys), |v| merge_sort_by_key(v, |item| item.0), name);
        }
    }
}

#[test]
fn integers_sort_whether_or_not_they_lie_in_runs() {
    for len in [2049, 20_011, LONG] {
        for (name, keys) in shapes(len) {
            assert_sorts_like_std(&keys, merge_sort, name);
        }
    }
}

#[test]
fn every_pool_gives_the_same_order() {
    let numbers = numbered(random(LONG / 2).into_iter().map(|key| key as u16));
    let texts: Vec<String> = numbers[..20_000].iter().map(|item| item.0.to_string()).collect();
    in_each_pool(|_| {
        assert_sorts_like_std(&numbers, merge_sort, "pairs");
        assert_sorts_like_std(&numbers, |v| merge_sort_by_key(v, |item| item.0), "keys");
        assert_sorts_like_std(&texts, merge_sort, "texts");
    });
}

#[test]
fn keys_of_every_integer_type_sort_by_value_up_to_their_extremes() {
    let mut bits = random(5000);
    bits.extend([7, 15, 31, 63].iter().flat_map(|bit| [1 << bit, (1 << bit) - 1, 0, u64::MAX]));
    macro_rules! check_types {
        ($($integer:ty),*) => {$(
            let keys: Vec<$integer> = bits.iter().map(|&key| key as $integer).collect();
            assert_keys_sort_like_std(&keys, stringify!($integer));
            assert_sorts_like_std(&keys, merge_sort, stringify!($integer));
            let reversed: Vec<_> = keys.into_iter().map(Reverse).collect();
            assert_keys_sort_like_std(&reversed, concat!("reversed ", stringify!($integer)));
        )*};
    }
    check_types!(u8, i8, u16, i16, u32, i32, u64, i64, isize, i128);
    let flags: Vec<_> = bits.iter().map(|key| Reverse(key % 2 == 0)).collect();
    assert_keys_sort_like_std(&flags, "bool");
    let chars: Vec<_> = bits.iter().filter_map(|&key| char::from_u32(key as u32 >> 12)).collect();
    assert_keys_sort_like_std(&chars, "char");
    let near_zero: Vec<_> = bits.iter().map(|&key| key as i64 % 100).collect();
    assert_keys_sort_like_std(&near_zero, "near zero");
}

#[test]
fn strings_sort_by_bytes_whatever_they_share() {
    type Family = (&'static str, fn(u64) -> String);
    let families: [Family; 9] = [
        ("decimal", |r| r.to_string()),
        ("short", |r| format!("{r:x}")[..r as usize % 9].to_string()),
        ("long prefix", |r| format!("{}{}", "https://example.org/".repeat(10), r % 4000)),
        ("paths", |r| format!("/usr/{}/share/doc/{}/changes/{}", r % 3, r % 7, r % 1001)),
        ("prefixes of each other", |r| "a".repeat(r as usize % 300)),
        ("trailing zeros", |r| format!("{}{}", r % 3, "\0".repeat(r as usize % 20))),
        ("few distinct", |r| ["", "north by north-west", "north by north"][r as usize % 3].into()),
        ("one outlier", |r| if r % 5000 == 0 { "a".into() } else { format!("the same start {r}") }),
        ("not ascii", |r| {
            (0..4).map(|i| ['é', 'z', '\u{10ffff}', '語'][(r >> (2 * i)) as usize % 4]).collect()
        }),
    ];
    for (name, text) in families {
        for len in [0, 1, 300, 9000] {
            let texts: Vec<String> = random(len).into_iter().map(text).collect();
            assert_keys_sort_like_std(&texts, name);
            assert_sorts_like_std(&texts, merge_sort, name);
        }
    }
}

#[test]
fn every_type_of_string_sorts_alike() {
    let owned: Vec<String> = random(3000).iter().map(|key| (key % 999).to_string()).collect();
    fn check_type<'a, K: Clone + Ord + Send + Sync>(
        owned: &'a [String],
        convert: fn(&'a String) -> K,
    ) {
        let texts: Vec<K> = owned.iter().map(convert).collect();
        assert_keys_sort_like_std(&texts, std::any::type_name::<K>());
        assert_sorts_like_std(&texts, merge_sort, std::any::type_name::<K>());
    }
    check_type(&owned, |text| text);
    check_type(&owned, |text| text.as_str());
    check_type(&owned, |text| text.as_bytes());
    check_type(&owned, |text| text.as_bytes().to_vec());
    check_type(&owned, |text| Box::<str>::from(text.as_str()));
    check_type(&owned, |text| Box::<[u8]>::from(text.as_bytes()));
    check_type(&owned, |text| Arc::<str>::from(text.as_str()));
    check_type(&owned, |text| Cow::from(text.as_str()));
}

#[test]
fn a_cached_key_is_computed_once_and_dropped_once() {
    fn check_key<K: Ord + Send>(len: usize, key: impl Fn(u16) -> K + Sync) {
        let calls = AtomicUsize::new(0);
        let input = numbered(random(len).into_iter().map(|key| (key % 500) as u16));
        let counted = |item: &(u16, usize)| {
            calls.fetch_add(1, Relaxed);
            key(item.0)
        };
        assert_sorts_like_std(&input, |v| merge_sort_by_cached_key(v, counted), "cached");
        assert_eq!(calls.into_inner(), len);
    }
    for len in [0, 2, 100, 1000, 9000] {
        let ledger = Ledger::default();
        check_key(len, |key| key);
        check_key(len, |key| format!("{key:03}"));
        check_key(len, |key| ledger.track(key));
        ledger.assert_each_dropped_once();
    }
}

#[test]
fn keys_need_not_be_sendable() {
    let input = numbered(random(5000).into_iter().map(|key| key as u8));
    assert_sorts_like_std(&input, |v| merge_sort_by_key(v, |item| std::rc::Rc::new(item.0)), "Rc");
}

#[test]
fn items_may_be_empty_or_huge() {
    let mut units = vec![(); 10_000];
    merge_sort(&mut units);
    merge_sort_by(&mut units, |(), ()| std::cmp::Ordering::Less);
    let next = AtomicUsize::new(0);
    merge_sort_by_key(&mut units, |()| next.fetch_add(7919, Relaxed) as u8);
    assert_eq!(argsort(&units), (0..10_000).collect::<Vec<_>>());

    let huge: Vec<_> = numbered(random(5000)).iter().map(|&(r, i)| (r as u8, [i; 200])).collect();
    assert_sorts_like_std(&huge, merge_sort, "huge");
    assert_sorts_like_std(&huge, |v| merge_sort_by_key(v, |item| item.0), "huge by key");
}

#[test]
fn presorted_input_takes_about_one_comparison_an_item() {
    for (name, mut keys) in shapes(LONG) {
        if ["sorted", "reversed", "equal"].contains(&name) {
            let comparisons = AtomicUsize::new(0);
            merge_sort_by(&mut keys, |a, b| {
                comparisons.fetch_add(1, Relaxed);
                a.cmp(b)
            });
            assert!(keys.is_sorted() && comparisons.into_inner() < LONG + LONG / 10, "{name}");
        }
    }
}

#[test]
fn arbitrary_input_sorts_like_std() {
    // Repeating the input makes it long enough for the parallel paths, and full of ties.
    fn stretched<T: Clone>(items: &[T]) -> Vec<T> {
        items.iter().cycle().take(2500).cloned().collect()
    }
    check((|keys: Vec<i64>| assert_keys_sort_like_std(&stretched(&keys), "i64")) as fn(_));
    check(
        (|keys: Vec<Vec<u8>>| assert_sorts_like_std(&stretched(&keys), merge_sort, "bytes"))
            as fn(_),
    );
    check(
        (|keys: Vec<(u8, i8)>| assert_sorts_like_std(&stretched(&keys), merge_sort, "pairs"))
            as fn(_),
    );
}
