//! Rows of the other groups, on a machine that has too few cores for its threads.

use super::{Group, programs, speed};
use crate::hog::Hog;
use crate::libraries::sides;
use fj_benches::harness::{Effort, Race, Row, Side, Target};
use fj_benches::report::{charts, comparison};
use std::time::Duration;

const CHOSEN: [&str; 9] = [
    "tasks/fib(32) with join",
    "tasks/300,000 tasks in a scope",
    "loops/map.sum, 1,000,000 items",
    "loops/filter.collect, 1,000,000 items",
    "loops/1% adjacent heavy items",
    "sorts/quicksort_by, 3M pairs",
    "algos/prefix_sum of 20M u64",
    "breadth-first search, 1M nodes",
    "call of 100 µs, then 20 µs serial",
];

pub fn group() -> Group {
    Group {
        name: "shared",
        title: "Shared machines",
        about: "A crowded row runs inside a pool with eight threads for each core. A hogged row \
            runs on the default pool, beside a process that spins on every core.",
        rows: chosen("crowded", crowded).chain(chosen("hogged", hogged)).collect(),
        // A sample spans many of the kernel's time slices.
        effort: Effort {
            sample: Duration::from_millis(40),
            min_rounds: 5,
            budget: Duration::from_secs(2),
        },
        tabulate: comparison,
        chart: Some(charts::speedups),
    }
}

fn chosen(condition: &str, hinder: fn(Race) -> Race) -> impl Iterator<Item = Row> {
    let mut rows: Vec<_> = speed::group().rows.into_iter().chain(programs::group().rows).collect();
    CHOSEN.into_iter().map(move |name| {
        let index = rows.iter().position(|row| row.name == name).expect("the row exists");
        let race = rows.swap_remove(index).race;
        Row::new(format!("{condition}: {name}"), Target::LEVEL, move || hinder(race()))
    })
}

fn crowded(race: Race) -> Race {
    race.within(|side, sample| match side {
        Side::Serial | Side::Peer(_) => sample(),
        side => sides!(parallel pools::in_crowded_pool).of(side)(sample),
    })
}

fn hogged(race: Race) -> Race {
    let hog = Hog::start().expect("this program can start itself");
    race.within(move |_, sample| {
        let _kept_alive = &hog;
        sample()
    })
}
