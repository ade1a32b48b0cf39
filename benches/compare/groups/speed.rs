//! The main table: each kind of work that has a target of its own.

use super::Group;
use super::races::{in_place, over, over_numbers, sorting_pairs};
use crate::libraries::peers::{self, CHILI, VORACIOUS};
use crate::libraries::{fj, rayon, sides};
use crate::workloads::{Node, is_even};
use fj_benches::harness::Side::{DropIn, Fj, Peer, Serial};
use fj_benches::harness::{Close, Effort, Race, Row, Sides, Target};
use fj_benches::inputs::{self, steps_lasting};
use fj_benches::report::{charts, comparison};
use std::hint::black_box;
use std::time::Duration;

const MILLION: usize = 1_000_000;

pub const EFFORT: Effort =
    Effort { sample: Duration::from_millis(10), min_rounds: 5, budget: Duration::from_secs(2) };

pub fn group() -> Group {
    let sections = [("tasks", tasks()), ("loops", loops()), ("sorts", sorts()), ("algos", algos())];
    let rows = sections.into_iter().flat_map(|(section, rows)| {
        rows.into_iter().map(move |row| Row { name: format!("{section}/{}", row.name), ..row })
    });
    Group {
        name: "speed",
        title: "Tasks, loops, sorts and reductions",
        about: "Each kind of work that has a target of its own. Where memory bandwidth or the work \
            itself is the limit, as in `map.sum` of 30 million and the 500 equal items, a tie is \
            all that any library can reach. In the `algos` rows, rayon and the drop-in run the \
            idiom that rayon's users write, and fj calls fj-algos.",
        rows: rows.collect(),
        effort: EFFORT,
        tabulate: comparison,
        chart: Some(charts::speedups),
    }
}

fn tasks() -> Vec<Row> {
    let tree_sum = |build: fn(u64) -> Option<Box<Node>>| {
        move || {
            // Leaked, or the next tree would be laid out in the order that this one was freed.
            let root: &Node = Box::leak(build(22).expect("the tree has levels"));
            Race::reading(sides!(tasks::tree_sum).with(CHILI, peers::chili_tree_sum), |f| f(root))
        }
    };
    let detached = |threads| {
        move || Race::reading(sides!(tasks::detached), move |f| f(MILLION as u64, threads))
    };
    vec![
        Row::new("fib(32) with join", Target::times(3.5).level_with(CHILI), || {
            Race::reading(sides!(tasks::fib).with(CHILI, peers::chili_fib), |fib| fib(32))
        }),
        Row::new("4M-node tree, parents first", Target::times(2.0), tree_sum(Node::parents_first)),
        Row::new(
            "4M-node tree, children first",
            Target::times(2.0),
            tree_sum(Node::children_first),
        ),
        Row::new("11 queens", Target::times(3.0), || {
            Race::reading(sides!(tasks::queens), |queens| queens(11))
        }),
        Row::new("300,000 tasks in a scope", Target::times(4.0), || {
            in_place(sides!(tasks::task_for_each_slot), 300_000, inputs::numbers)
        }),
        Row::new("invoke of a tiny closure", Target::times(10.0), || {
            Race::reading(sides!(tasks::enter_pool), |enter| enter(1))
        }),
        Row::new("1M detached, from 1 thread", Target::times(1.2), detached(1)),
        Row::new("1M detached, from 8 threads", Target::times(1.2), detached(8)),
        Row::new("Fib(32) as a RecursiveTask", Target::times(0.5), || {
            let sides = sides!(tasks::fib).with(Fj, fj::fib_as_recursive_task).without(DropIn);
            Race::reading(sides, |fib| fib(32))
        }),
    ]
}

fn loops() -> Vec<Row> {
    let map_sum = |len| over_numbers(sides!(loops::map_sum), len);
    let map_collect = |len| over_numbers(sides!(loops::map_collect), len);
    let filter_collect = |len| over_numbers(sides!(loops::filter_collect), len);
    vec![
        Row::sized("map.sum", 100, Target::times(20.0), map_sum),
        Row::sized("map.sum", 10_000, Target::times(4.0), map_sum),
        Row::sized("map.sum", MILLION, Target::times(2.5), map_sum),
        Row::sized("map.sum", 30 * MILLION, Target::times(1.0), map_sum),
        Row::new("map.sum of 1M f64", Target::times(4.0), || {
            let items = inputs::random(MILLION, 0, fastrand::Rng::f64);
            let close = |value| Close { value, tolerance: 1e-10 };
            Race::reading(sides!(loops::map_sum_floats), move |sum| close(sum(&items)))
        }),
        Row::sized("map.collect", 10_000, Target::times(4.0), map_collect),
        Row::sized("map.collect", 30 * MILLION, Target::times(3.0), map_collect),
        Row::sized("filter.collect", MILLION, Target::times(4.0), filter_collect),
        Row::sized("filter.collect", 30 * MILLION, Target::times(3.0), filter_collect),
        Row::new("flat_map.sum, 100,000 short ranges", Target::times(10.0), || {
            let advised = Peer("rayon's flat_map_iter");
            let sides = sides!(loops::flat_map_sum).with(advised, rayon::loops::flat_map_iter_sum);
            over_numbers(sides, 100_000)
        }),
        Row::new("collect of 1M into a Result", Target::times(3.0), || {
            over_numbers(sides!(loops::collect_results), MILLION)
        }),
        Row::new("find_first, no hit in 1M", Target::times(1.5), || {
            searching(sides!(loops::find_first))
        }),
        Row::new("position_first, no hit in 1M", Target::times(10.0), || {
            searching(sides!(loops::position_first))
        }),
        Row::new("bridge over 1M cheap items", Target::times(3.0), || {
            over_numbers(sides!(loops::bridge_sum), MILLION)
        }),
        Row::new("20,000 rows of 8 to 56, nested", Target::times(2.0), || {
            let row = |random: &mut fastrand::Rng| inputs::numbers(random.usize(8..=56), 0);
            over(sides!(loops::nested_sum), inputs::random(20_000, 0, row))
        }),
        Row::new("1% adjacent heavy items", Target::times(1.8), || {
            let mut costs = vec![1; 10_000];
            costs[3_000..3_100].fill(steps_lasting(Duration::from_micros(200)));
            over(sides!(loops::work_through), costs)
        }),
        Row::new("500 equal items of 100 µs", Target::LEVEL, || {
            over(sides!(loops::work_through), vec![steps_lasting(Duration::from_micros(100)); 500])
        }),
    ]
}

fn searching<Hit: PartialEq + 'static>(sides: Sides<fn(&[u64], u64) -> Hit>) -> Race {
    let items = inputs::numbers(MILLION, 0);
    Race::reading(sides, move |search| search(&items, black_box(u64::MAX)))
}

fn sorts() -> Vec<Row> {
    const LEN: usize = 10 * MILLION;
    vec![
        Row::new("merge_sort, 10M i32", Target::times(10.0), || {
            let sides = sides!(slices::merge_sort).with(VORACIOUS, peers::voracious_sort);
            in_place(sides, LEN, inputs::i32s)
        }),
        Row::new("quicksort, 10M i32", Target::times(6.0).level_with(VORACIOUS), || {
            let sides = sides!(slices::quicksort).with(VORACIOUS, peers::voracious_sort);
            in_place(sides, LEN, inputs::i32s)
        }),
        Row::new("quicksort, 10M u64", Target::times(4.5).level_with(VORACIOUS), || {
            let sides = sides!(slices::quicksort).with(VORACIOUS, peers::voracious_sort);
            in_place(sides, LEN, inputs::u64s)
        }),
        Row::new("quicksort, 10M with 16 values", Target::times(2.0), || {
            in_place(sides!(slices::quicksort), LEN, inputs::few_distinct)
        }),
        Row::new("merge_sort_by_key, 3M records", Target::times(3.0), || {
            in_place(sides!(slices::merge_sort_by_key), 3 * MILLION, inputs::records)
        }),
        Row::new("merge_sort, 1M strings", Target::times(3.0), || {
            in_place(sides!(slices::merge_sort), MILLION, inputs::words)
        }),
        Row::new("merge_sort_by, 3M pairs", Target::times(2.0), || {
            sorting_pairs(sides!(slices::merge_sort_by), true, 3 * MILLION, inputs::i32s)
        }),
        Row::new("quicksort_by, 3M pairs", Target::times(1.2), || {
            sorting_pairs(sides!(slices::quicksort_by), false, 3 * MILLION, inputs::i32s)
        }),
        Row::new("select_nth, 10M i32", Target::times(2.5).against(Serial), || {
            let sides = sides!(Serial: serial, Fj: fj => slices::select_median);
            let answer = |mut items: Vec<i32>, ()| {
                items[..LEN / 2].sort_unstable();
                items[LEN / 2 + 1..].sort_unstable();
                items
            };
            Race::changing(sides, LEN, inputs::i32s, |select, items| select(items), answer)
        }),
    ]
}

fn algos() -> Vec<Row> {
    const LEN: usize = 10 * MILLION;
    const OVER_THE_IDIOM: Target = Target::times(1.5).beyond_rayon();
    // A serial sum of a million `f32` is itself right to only four digits.
    let close = |value: f32| Close { value: value.into(), tolerance: 1e-3 };
    let prefix_sum = Target::times(1.6).ahead_of(Serial).beyond_rayon();
    vec![
        Row::new("sum of 1M f32", Target::times(6.0).beyond_rayon(), move || {
            let items = inputs::f32s(MILLION, 0);
            Race::reading(sides!(slices::sum), move |sum| close(sum(&items)))
        }),
        Row::new("dot of 1M f32", Target::times(6.0).beyond_rayon(), move || {
            let (left, right) = (inputs::f32s(MILLION, 0), inputs::f32s(MILLION, 1));
            Race::reading(sides!(slices::dot), move |dot| close(dot(&left, &right)))
        }),
        Row::new("prefix_sum of 20M u64", prefix_sum, || {
            in_place(sides!(slices::prefix_sum), 20 * MILLION, inputs::numbers)
        }),
        Row::new("histogram of 10M, 256 buckets", OVER_THE_IDIOM, || {
            over_numbers(sides!(slices::histogram), LEN)
        }),
        Row::new("concat of 1,000 parts, 10M in all", OVER_THE_IDIOM, || {
            let part = |random: &mut fastrand::Rng| inputs::numbers(random.usize(..20_000), 0);
            over(sides!(slices::concat), inputs::random(1_000, 0, part))
        }),
        Row::new("merge of 5M and 5M i32", OVER_THE_IDIOM, || {
            let (left, right) = (inputs::sorted(LEN / 2, 0), inputs::sorted(LEN / 2, 1));
            Race::reading(sides!(slices::merge), move |merge| merge(&left, &right))
        }),
        Row::new("partition of 10M u64", OVER_THE_IDIOM, || {
            partitioning(sides!(slices::partition), LEN, <[u64]>::sort_unstable)
        }),
        Row::new("stable_partition of 10M u64", OVER_THE_IDIOM, || {
            partitioning(sides!(slices::stable_partition), LEN, |_| ())
        }),
    ]
}

/// Works in place, or else returns the two parts.
type Partition = fn(&mut [u64]) -> Option<[Vec<u64>; 2]>;

/// The sides must agree once `normalize` has been over each part.
fn partitioning(sides: Sides<Partition>, len: usize, normalize: fn(&mut [u64])) -> Race {
    let answer = move |items: Vec<u64>, parts: Option<[Vec<u64>; 2]>| {
        let mut items = parts.map_or(items, |parts| parts.concat());
        items.chunk_by_mut(|a, b| is_even(a) == is_even(b)).for_each(normalize);
        items
    };
    Race::changing(sides, len, inputs::numbers, |partition, items| partition(items), answer)
}
