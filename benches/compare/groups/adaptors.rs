//! Every adaptor, consumer and main source at three sizes.

use super::Group;
use crate::libraries::{rayon, sides};
use crate::workloads::Sources;
use fj_benches::harness::{Effort, Race, Row, Target};
use fj_benches::inputs;
use fj_benches::report::comparison;
use std::hint::black_box;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

pub fn group() -> Group {
    Group {
        name: "adaptors",
        title: "Every adaptor, consumer and main source",
        about: "One line of code each, with the cheapest closures, and few rounds: run a doubtful \
            row again alone. Each time includes boxing the result. A search has no hit, unless it \
            says so.",
        rows: [100, 10_000, 1_000_000].into_iter().flat_map(rows).collect(),
        effort: Effort {
            sample: Duration::from_millis(2),
            min_rounds: 5,
            budget: Duration::from_millis(80),
        },
        tabulate: comparison,
        chart: None,
    }
}

fn rows(len: usize) -> impl Iterator<Item = Row> {
    let sources = Arc::new(LazyLock::new(move || Sources::new(len)));
    let reading = rayon::adaptors::READING.iter().enumerate().map(move |(index, (name, _))| {
        let sources = sources.clone();
        Row::sized(name, len, Target::LEVEL, move |_| {
            let sides = sides!(parallel adaptors::READING).map(|pipelines| pipelines[index].1);
            let sources = sources.clone();
            Race::reading(sides, move |pipeline| pipeline(black_box((&sources.numbers, &sources))))
        })
    });
    let changing = rayon::adaptors::CHANGING.iter().enumerate().map(move |(index, (name, _))| {
        Row::sized(name, len, Target::LEVEL, move |len| {
            let sides = sides!(parallel adaptors::CHANGING).map(|pipelines| pipelines[index].1);
            Race::changing(
                sides,
                len,
                inputs::numbers,
                |f, items| f(items),
                |left, out| (left, out),
            )
        })
    });
    reading.chain(changing)
}
