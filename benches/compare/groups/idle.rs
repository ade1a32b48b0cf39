//! What a pool costs a program that hardly uses it.

use super::Group;
use crate::libraries::sides;
use fj_benches::harness::Side::{DropIn, Fj, Rayon, Serial};
use fj_benches::harness::{Effort, Outcome, Race, Row, Target};
use fj_benches::{inputs, report};
use std::thread;
use std::time::Duration;

/// fj may spend this share of the CPU time that rayon spends beyond the serial loop's.
const ALLOWED_SHARE: f64 = 1.0 / 3.0;

pub fn group() -> Group {
    let then_sleep = |result: u64| {
        thread::sleep(Duration::from_millis(1));
        result
    };
    let map_sum = move |len| {
        let items = inputs::numbers(len, 0);
        Race::reading(sides!(loops::map_sum), move |sum| then_sleep(sum(&items)))
    };
    Group {
        name: "idle",
        title: "CPU time with one tiny call every millisecond",
        about: "The median CPU time of one call and one sleep, on all threads: the serial loop's, \
            and what each library spends beyond it. The target is under a third of rayon's.",
        rows: vec![
            Row::new("one join", Target::LEVEL, move || {
                Race::reading(sides!(tasks::fib), move |fib| then_sleep(fib(2)))
            }),
            Row::sized("map.sum", 100, Target::LEVEL, map_sum),
            Row::sized("map.sum", 10_000, Target::LEVEL, map_sum),
        ],
        effort: Effort {
            sample: Duration::from_millis(200),
            min_rounds: 7,
            budget: Duration::ZERO,
        },
        tabulate,
        chart: None,
    }
}

fn tabulate(outcomes: &[Outcome]) -> String {
    let cells = |row: &Outcome| {
        let cpu = |side| row.median(side).map(|sample| sample.cpu);
        let extra = |side| Some(cpu(side)? - cpu(Serial)?);
        let shares = [Fj, DropIn].map(|side| Some(extra(side)? / extra(Rayon)?));
        let is_met = shares.iter().flatten().all(|&share| share < ALLOWED_SHARE);
        let times = [cpu(Serial), extra(Rayon), extra(Fj), extra(DropIn)];
        let percent = |share| format!("{:.0}%", share * 100.0);
        let mut cells = vec![row.name.clone()];
        cells.extend(times.map(|time| time.map(report::time).unwrap_or_default()));
        cells.extend(shares.map(|share| share.map(percent).unwrap_or_default()));
        cells.push(if is_met { "met" } else { "MISSED" }.into());
        cells
    };
    #[rustfmt::skip]
    let header = [
        "call", "serial", "rayon, extra", "fj, extra", "drop-in, extra",
        "fj of rayon's", "drop-in of rayon's", "result",
    ];
    report::table(&header, &outcomes.iter().map(cells).collect::<Vec<_>>())
}
