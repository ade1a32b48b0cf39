//! The sorts and `map.sum` from no items to a hundred million, and the sorts on patterned input.

use super::Group;
use super::races::{in_place, over_numbers, sorting_pairs};
use crate::libraries::peers::{VORACIOUS, voracious_sort};
use crate::libraries::sides;
use fj_benches::harness::{Effort, Race, Row, Side, Target};
use fj_benches::inputs;
use fj_benches::report::{charts, comparison};
use std::time::Duration;

/// A short slice may cost a tenth more than std's sort.
const NEAR_STD: Target = Target::times(0.91).against(Side::Serial);
const NEVER_SLOWER: Target = Target::LEVEL.level_with(Side::Serial);

type Keys = fn(usize, u64) -> Vec<i32>;

/// A sort's name, the longest input that it is timed on, and its race.
type Sort = (&'static str, usize, fn(usize, Keys) -> Race);

const SORTS: [Sort; 4] = [
    ("merge_sort of i32", 100_000_000, |len, keys| {
        in_place(sides!(slices::merge_sort).with(VORACIOUS, voracious_sort), len, keys)
    }),
    ("quicksort of i32", 100_000_000, |len, keys| {
        in_place(sides!(slices::quicksort).with(VORACIOUS, voracious_sort), len, keys)
    }),
    ("merge_sort_by of pairs", 10_000_000, |len, keys| {
        sorting_pairs(sides!(slices::merge_sort_by), true, len, keys)
    }),
    ("quicksort_by of pairs", 10_000_000, |len, keys| {
        sorting_pairs(sides!(slices::quicksort_by), false, len, keys)
    }),
];

const PATTERNS: [(&str, Keys); 5] = [
    ("sorted", inputs::sorted),
    ("reversed", inputs::reversed),
    ("nearly sorted", inputs::nearly_sorted),
    ("in two runs", inputs::two_runs),
    ("with 16 values", inputs::few_distinct),
];

pub fn group() -> Group {
    let mut rows = Vec::new();
    for (name, longest, race) in SORTS {
        let lens = [0, 1, 10, 100, 1_000, 100_000, 10_000_000, 100_000_000];
        rows.extend(lens.into_iter().filter(|&len| len <= longest).map(|len| {
            let target = if len <= 1_000 { NEAR_STD } else { NEVER_SLOWER };
            Row::sized(name, len, target, move |len| race(len, inputs::i32s))
        }));
    }
    for (name, _, race) in SORTS {
        rows.extend(PATTERNS.map(|(pattern, keys)| {
            Row::new(format!("{name}, 2M {pattern}"), NEVER_SLOWER, move || race(2_000_000, keys))
        }));
    }
    rows.extend((0..=8).map(|power| {
        let race = |len| over_numbers(sides!(loops::map_sum), len);
        Row::sized("map.sum of u64", 10_usize.pow(power), Target::LEVEL, race)
    }));
    Group {
        name: "sizes",
        title: "Input sizes and patterns",
        about: "Input is random, unless a pattern is named. The serial side is std. \"Nearly \
            sorted\" has one random swap for each hundred items. voracious runs its multithreaded \
            sort at every size.",
        rows,
        effort: Effort {
            sample: Duration::from_millis(4),
            min_rounds: 3,
            budget: Duration::from_millis(400),
        },
        tabulate: comparison,
        chart: Some(charts::time_against_size),
    }
}
