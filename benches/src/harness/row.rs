//! A named race, and how it is measured.

use super::{Outcome, Race, Side, Target};
use anyhow::{Context, Result};
use std::time::{Duration, Instant};

/// Medians move little beyond this many rounds.
const MAX_ROUNDS: usize = 31;

/// How long a row is measured.
#[derive(Clone, Copy)]
pub struct Effort {
    /// Short calls are repeated for about this long to make one sample.
    pub sample: Duration,
    /// In a round each side gives one sample. There are at least this many rounds,
    pub min_rounds: usize,
    /// and more while the row has taken less than this.
    pub budget: Duration,
}

/// One line of a comparison.
pub struct Row {
    /// What is timed.
    pub name: String,
    /// What fj must reach.
    pub target: Target,
    /// The series of input sizes that the row belongs to, and its own size.
    pub point: Option<(String, usize)>,
    /// Makes the input, which is only done for a row that runs.
    pub race: Box<dyn Fn() -> Race>,
}

impl Row {
    /// A row that stands alone.
    pub fn new(name: impl Into<String>, target: Target, race: impl Fn() -> Race + 'static) -> Self {
        Self { name: name.into(), target, point: None, race: Box::new(race) }
    }

    /// One size in a series.
    pub fn sized(
        series: &str,
        len: usize,
        target: Target,
        race: impl Fn(usize) -> Race + 'static,
    ) -> Self {
        let name = format!("{series}, {} items", crate::report::count(len));
        Self { point: Some((series.into(), len)), ..Self::new(name, target, move || race(len)) }
    }

    /// Checks that the sides agree, then times them in turns.
    pub fn run(&self, effort: Effort) -> Result<Outcome> {
        let race = (self.race)();
        let first_times = race.check().with_context(|| self.name.clone())?;
        let sides = race.sides();
        let calls: Vec<_> = (sides.iter().zip(first_times))
            .map(|(&side, first_time)| calls_per_sample(&race, side, first_time, effort.sample))
            .collect();

        let mut samples: Vec<_> = sides.iter().map(|&side| (side, Vec::new())).collect();
        let mut order: Vec<_> = (0..sides.len()).collect();
        let mut random = fastrand::Rng::with_seed(0);
        let start = Instant::now();
        for round in 0..MAX_ROUNDS {
            if round >= effort.min_rounds && start.elapsed() > effort.budget {
                break;
            }
            // No side always inherits the same neighbour's caches and heap.
            random.shuffle(&mut order);
            for &turn in &order {
                samples[turn].1.push(race.sample(sides[turn], calls[turn]));
            }
        }
        let (name, point) = (self.name.clone(), self.point.clone());
        Ok(Outcome { name, point, target: self.target, samples })
    }
}

/// Tries ever more calls until they fill most of a sample, which also warms the side up.
fn calls_per_sample(race: &Race, side: Side, first_time: Duration, sample: Duration) -> usize {
    if first_time > 4 * sample {
        return 1;
    }
    let mut calls = 1;
    loop {
        let fitting = (sample.as_secs_f64() / race.sample(side, calls).wall).ceil() as usize;
        if fitting <= 4 * calls {
            return fitting;
        }
        calls = fitting.min(100 * calls);
    }
}
