//! Whole programs, and the patterns of calls in which waking and sleeping decide.

use super::races::{in_place, over};
use super::{Group, speed};
use crate::libraries::sides;
use crate::workloads::{Body, Point, Sparse};
use fastrand::Rng;
use fj_benches::harness::{Race, Row, Target};
use fj_benches::inputs::{self, churn, steps_lasting};
use fj_benches::report::{charts, comparison};
use std::thread;
use std::time::Duration;

pub fn group() -> Group {
    Group {
        name: "programs",
        title: "Whole programs",
        about: "Each is written once, in rayon's spelling. Most spend their time in the user's own \
            code, so a tie is the usual result. A call's length is its time on one thread.",
        rows: programs().into_iter().chain(calls()).collect(),
        effort: speed::EFFORT,
        tabulate: comparison,
        chart: Some(charts::speedups),
    }
}

fn point(random: &mut Rng) -> Point {
    [(); 3].map(|()| random.f64())
}

fn programs() -> Vec<Row> {
    vec![
        Row::new("n-body, 4 steps of 1,000 bodies", Target::LEVEL, || {
            in_place(sides!(programs::n_body), 1_000, |len, seed| {
                let body =
                    |it: &mut Rng| Body { position: point(it), velocity: point(it), mass: 1.0 };
                inputs::random(len, seed, body)
            })
        }),
        Row::new("Mandelbrot, 512 x 512", Target::LEVEL, || {
            Race::reading(sides!(programs::mandelbrot), |draw| draw(512))
        }),
        Row::new("blocked matrix product, 512 x 512", Target::LEVEL, || {
            let (a, b) = (inputs::f32s(512 * 512, 0), inputs::f32s(512 * 512, 1));
            Race::reading(sides!(programs::multiply), move |multiply| multiply(&a, &b, 512))
        }),
        Row::new("sparse matrix-vector, power-law rows", Target::LEVEL, || {
            const ROWS: usize = 200_000;
            let matrix = Sparse::random(ROWS, |row| 1 + ROWS / (row + 1));
            let vector = inputs::f32s(ROWS, 0);
            Race::reading(sides!(programs::sparse_times_vector), move |f| f(&matrix, &vector))
        }),
        Row::new("breadth-first search, 1M nodes", Target::LEVEL, || {
            let graph = Sparse::random(1_000_000, |node| 2 + node % 7);
            Race::reading(sides!(programs::breadth_first), move |search| search(&graph))
        }),
        Row::new("word count, 2M words", Target::LEVEL, || {
            // The counts borrow their words, and outlive the call.
            let text: &str = inputs::text(200_000, 0).leak();
            Race::reading(sides!(programs::word_count), |count| count(text))
        }),
        Row::new("unbalanced tree search", Target::LEVEL, || {
            Race::reading(sides!(programs::unbalanced_tree), |count| count(5_000))
        }),
        Row::new("k-d tree of 300,000 points", Target::LEVEL, || {
            let points = |len, seed| inputs::random(len, seed, point);
            in_place(sides!(programs::build_kd_tree), 300_000, points)
        }),
    ]
}

/// A hundred items that together take `micros` on one thread.
fn costs(micros: u64) -> Vec<u64> {
    vec![steps_lasting(Duration::from_micros(micros) / 100); 100]
}

fn calls() -> Vec<Row> {
    let server = Row::new("server: 16 threads, 200 calls of 20 µs", Target::LEVEL, || {
        let costs = costs(20);
        Race::reading(sides!(loops::work_through), move |call| {
            let client = || (0..200).map(|_| call(&costs)).sum::<u64>();
            thread::scope(|threads| {
                [(); 16].map(|()| threads.spawn(client)).map(|it| it.join().expect("no panic"))
            })
        })
    });
    let gaps = [20, 50, 100, 500].into_iter().flat_map(|call| [(call, 20), (call, 500)]);
    let bursts = gaps.map(|(call, gap)| {
        Row::new(format!("call of {call} µs, then {gap} µs serial"), Target::LEVEL, move || {
            let (costs, gap) = (costs(call), steps_lasting(Duration::from_micros(gap)));
            Race::reading(sides!(loops::work_through), move |call| churn(call(&costs), gap))
        })
    });
    let named = [1, 50, 1_000].map(|call| {
        Row::new(format!("named threads, call of {call} µs"), Target::LEVEL, move || {
            over(sides!(parallel pools::work_through_in_named_pool), costs(call))
        })
    });
    [server].into_iter().chain(bursts).chain(named).collect()
}
