//! The tables that can be asked for.

mod adaptors;
mod idle;
mod programs;
mod races;
mod shared;
mod sizes;
mod speed;
mod spread;

use anyhow::Result;
use fj_benches::harness::{Effort, Outcome, Row, Side};
use fj_benches::report::{self, Page};

/// The first is the default.
pub fn all() -> Vec<Group> {
    vec![
        speed::group(),
        programs::group(),
        adaptors::group(),
        sizes::group(),
        shared::group(),
        idle::group(),
        spread::group(),
    ]
}

type Chart = fn(&[Outcome]) -> Result<String>;

/// Rows that are measured alike and reported together.
pub struct Group {
    pub name: &'static str,
    title: &'static str,
    /// What a reader of the table needs to know about its rows.
    about: &'static str,
    pub rows: Vec<Row>,
    effort: Effort,
    tabulate: fn(&[Outcome]) -> String,
    chart: Option<Chart>,
}

impl Group {
    pub fn run(&self) -> Result<Page> {
        let mut outcomes = Vec::new();
        for (number, row) in (1..).zip(&self.rows) {
            eprint!("[{} {number}/{}] {} ... ", self.name, self.rows.len(), row.name);
            let outcome = row.run(self.effort)?;
            eprintln!("{}", outcome.speedup(Side::Fj).map(report::ratio).unwrap_or_default());
            outcomes.push(outcome);
        }
        Ok(Page {
            name: self.name,
            title: self.title,
            command: format!("cargo bench -p fj-benches -- {}", self.name),
            body: format!("{}\n\n{}", self.about, (self.tabulate)(&outcomes)),
            chart: self.chart.map(|chart| chart(&outcomes)).transpose()?,
        })
    }
}
