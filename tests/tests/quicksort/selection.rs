//! `select_nth` and its variants.

use std::cmp::Reverse;

use fj_algos::{select_nth, select_nth_by_key};
use fj_tests::{in_each_pool, panic_message};

use crate::patterns::{pattern, patterns, sorted};

fn assert_selects<T: Ord + Clone + Send + Sync>(name: &str, items: Vec<T>, indices: &[usize]) {
    let expected = sorted(&items);
    for &index in indices {
        let mut items = items.clone();
        let (before, item, after) = select_nth(&mut items, index);
        let context = format!("{name}: {index} of {}", expected.len());
        assert!(before.len() == index && *item == expected[index], "{context}");
        assert!(before.iter().all(|other| other <= item), "{context}");
        assert!(after.iter().all(|other| other >= item), "{context}");
        assert!(sorted(&items) == expected, "{context}");
    }
}

#[test]
fn each_pattern_splits_around_the_wanted_item() {
    for len in [1, 2, 9, 256, 257, 1024, 1025, 4097] {
        let indices = [0, len / 7, len / 2, len - 1];
        for (name, values) in patterns(len) {
            assert_selects(name, values.iter().map(|&value| value as i32).collect(), &indices);
            assert_selects(name, values.iter().map(|&value| value as u8).collect(), &[len / 3]);
            assert_selects(name, values.into_iter().map(Reverse).collect(), &[len / 3]);
        }
    }
}

#[test]
fn long_inputs_of_each_pattern_split_by_comparisons() {
    for (name, values) in patterns(33_000) {
        assert_selects(name, values.into_iter().map(Reverse).collect(), &[3000, 20_000]);
    }
}

#[test]
fn pools_of_each_size_agree() {
    in_each_pool(|_| {
        assert_selects("random", pattern("random", 50_000), &[20_000]);
        assert_selects("few", pattern("few", 40_000), &[30_000]);
        assert_selects("few", pattern("few", 40_000).into_iter().map(Some).collect(), &[9000]);
    });
}

#[test]
fn keys_decide_what_is_selected() {
    let mut items = pattern("sorted", 10_000);
    assert_eq!(*select_nth_by_key(&mut items, 10, |&item| Reverse(item)).1, 9989);
}

#[test]
fn zero_sized_items_need_no_work() {
    let mut nothings = [(); usize::MAX];
    assert_eq!(select_nth(&mut nothings, 5).0.len(), 5);
}

#[test]
fn an_index_out_of_range_is_named_and_moves_nothing() {
    let mut items = [3, 1, 2];
    let message = panic_message(|| *select_nth(&mut items, 3).1);
    assert_eq!(message, "select_nth: index 3 is out of range for 3 items");
    assert_eq!(items, [3, 1, 2]);
    assert!(panic_message(|| select_nth::<String>(&mut [], 0).0.len()).contains("for 0 items"));
}
