//! Predicts how fj's algorithms and loops scale to more cores than this machine has.

use anyhow::Result;
use clap::Parser;
use fj_algos as algos;
use fj_benches::inputs::{self, f32s, i32s, numbers, records, sorted, u64s, words};
use fj_benches::report::charts::{self, Prediction};
use fj_benches::report::{self, Page};
use fj_core::profile::{self, Profile};
use fj_iter::prelude::*;
use std::hint::black_box;
use std::path::PathBuf;

const LEN: usize = 10_000_000;

/// The work is cut up for each of these in a run of its own.
const CORES: [usize; 4] = [4, 16, 64, 256];

/// The speed-up to reach, and on how many cores.
const TARGET: (f64, usize) = (40.0, 64);

/// An interruption lengthens the span by all of its length, so the best of these runs counts.
const RUNS: usize = 4;

const ABOUT: &str = "These are predictions, not measurements. Each call runs on one thread, cut up \
    as it would be for that many cores, and its work and span give Brent's bound on the speed-up \
    over one thread. Memory bandwidth is ignored, and will hold the cheapest loops well below it. \
    Inputs have ten million items. Work, span and parallelism are \
    those for 64 cores, where the target is 40x.";

/// Predicts the speed-up of fj's algorithms on many cores.
#[derive(Parser)]
struct Options {
    /// Keep the rows whose names contain this
    #[arg(default_value = "", conflicts_with = "save")]
    filter: String,
    /// Also write the table and chart to this folder
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
}

/// A name, and what profiles it for a number of cores.
type Subject = (&'static str, Box<dyn Fn(usize) -> Profile>);

fn subject<T: Send, Output: Send>(
    name: &'static str,
    make: impl Fn(usize, u64) -> Vec<T> + 'static,
    work: impl Fn(&mut [T]) -> Output + Sync + 'static,
) -> Subject {
    let profile = move |cores| {
        let mut items = make(LEN, 0);
        black_box(profile::measure(cores, || work(&mut items))).1
    };
    (name, Box::new(profile))
}

fn subjects() -> Vec<Subject> {
    let pairs = |len, seed| inputs::pairs(i32s(len, seed));
    let two_runs = |len: usize, seed| [sorted(len / 2, seed), sorted(len / 2, seed + 1)].concat();
    let parts = |len: usize, seed| vec![numbers(10_000, seed); len / 10_000];
    let is_even = |x: &u64| x.is_multiple_of(2);
    vec![
        subject("merge_sort, i32", i32s, algos::merge_sort),
        subject("merge_sort_by", pairs, |v| algos::merge_sort_by(v, |a, b| a.0.cmp(&b.0))),
        subject("merge_sort_by_key", records, |v| algos::merge_sort_by_key(v, |it| it.key)),
        subject("merge_sort_by_cached_key", i32s, |v| algos::merge_sort_by_cached_key(v, |x| !x)),
        subject("argsort", i32s, |v| algos::argsort(v)),
        subject("quicksort, i32", i32s, algos::quicksort),
        subject("quicksort, u64", u64s, algos::quicksort),
        subject("quicksort_by", pairs, |v| algos::quicksort_by(v, |a, b| a.0.cmp(&b.0))),
        subject("sort_floats", f32s, algos::sort_floats),
        subject("select_nth", i32s, |v| *algos::select_nth(v, LEN / 2).1),
        subject("merge", two_runs, |v| algos::merge(&v[..LEN / 2], &v[LEN / 2..])),
        subject("partition", numbers, move |v| algos::partition(v, is_even)),
        subject("stable_partition", numbers, move |v| algos::stable_partition(v, is_even)),
        subject("concat", parts, |v| algos::concat::<u64, _>(v)),
        subject("reduce", numbers, |v| algos::reduce(v, 0, u64::max)),
        subject("sum", numbers, |v| algos::sum(v)),
        subject("product", |len, _| vec![1.0_f64; len], |v| algos::product(v)),
        subject("dot", f32s, |v| algos::dot(v, v)),
        subject("min_max", numbers, |v| algos::min_max(v)),
        subject("histogram", numbers, |v| algos::histogram(v, 256, |&x| x as usize % 256)),
        subject("prefix_sum", numbers, algos::prefix_sum),
        subject("exclusive_prefix_sum", numbers, algos::exclusive_prefix_sum),
        subject("scan", numbers, |v| algos::scan(v, u64::max)),
        subject("map.sum", numbers, |v| v.fj_par_iter().map(|x| x * x).sum::<u64>()),
        subject("map.collect", numbers, |v| v.fj_par_iter().map(|x| x + 1).collect::<Vec<_>>()),
        subject("filter.collect", numbers, move |v| {
            v.fj_par_iter().copied().filter(is_even).collect::<Vec<_>>()
        }),
        subject("for_each", numbers, |v| v.fj_par_iter_mut().for_each(|x| *x += 1)),
        // Last, because the heap that the strings leave would spare later rows their page faults.
        subject("merge_sort, strings", words, algos::merge_sort),
    ]
}

fn main() -> Result<()> {
    let options = Options::parse();
    let mut subjects = subjects();
    subjects.retain(|(name, _)| name.contains(&options.filter));
    anyhow::ensure!(!subjects.is_empty(), "no row's name contains {:?}", options.filter);

    let (mut rows, mut predictions) = (Vec::new(), Vec::new());
    for (number, (name, profile)) in (1..).zip(&subjects) {
        eprintln!("[scaling {number}/{}] {name}", subjects.len());
        let profiles = CORES.map(|cores| {
            let runs = (0..RUNS).map(|_| profile(cores));
            (cores, runs.min_by_key(|run| run.burdened_span).expect("there is a run"))
        });
        rows.push(cells(name, &profiles));
        let speedups = profiles.map(|(cores, profile)| (cores, profile.predicted_speedup(cores)));
        let speedups = [(1, 1.0)].into_iter().chain(speedups).collect();
        predictions.push(Prediction { name: (*name).into(), speedups });
    }

    let on_cores = CORES.map(|cores| format!("predicted on {cores}"));
    let mut header = vec!["call", "work", "span", "parallelism"];
    header.extend(on_cores.iter().map(String::as_str).chain(["result"]));
    let page = Page {
        name: "scaling",
        title: "Predicted scaling",
        command: "cargo run --release -p fj-benches --features profile --bin scaling".into(),
        body: format!("{ABOUT}\n\n{}", report::table(&header, &rows)),
        chart: Some(charts::predicted_scaling(&predictions)?),
    };
    page.publish(options.save.as_deref())
}

fn cells(name: &str, profiles: &[(usize, Profile)]) -> Vec<String> {
    let (least, cores) = TARGET;
    let (_, judged) = profiles.iter().find(|it| it.0 == cores).expect("the target is profiled");
    let mut cells = vec![name.to_owned()];
    cells.extend([judged.work, judged.span].map(|time| report::time(time.as_secs_f64())));
    cells.push(report::count(judged.parallelism() as usize));
    cells.extend(profiles.iter().map(|(cores, it)| report::ratio(it.predicted_speedup(*cores))));
    cells.push(if judged.predicted_speedup(cores) >= least { "met" } else { "MISSED" }.into());
    cells
}
