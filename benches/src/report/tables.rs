//! Markdown tables, padded so that they also read well in a terminal.

use super::units::{ratio, times};
use crate::harness::Outcome;
use crate::harness::Side::{self, DropIn, Fj, Rayon, Serial};
use comfy_table::{CellAlignment, Table, presets};

const LEGEND: &str = "Times are medians for one call: wall time, then CPU time on all threads in \
    brackets. A speed-up is rayon's time over fj's, unless the target names another side; ± is \
    half the interquartile range of the rounds' own speed-ups.";

/// A table whose first column is text and whose others are figures. Empty columns are left out.
pub fn table(header: &[&str], rows: &[Vec<String>]) -> String {
    let is_used = |&column: &usize| rows.iter().any(|row| !row[column].is_empty());
    let used: Vec<_> = (0..header.len()).filter(is_used).collect();
    let mut table = Table::new();
    table.load_style(presets::ASCII_MARKDOWN);
    table.set_header(used.iter().map(|&column| header[column]));
    table.add_rows(rows.iter().map(|row| used.iter().map(|&column| &row[column])));
    table.column_iter_mut().skip(1).for_each(|it| it.set_cell_alignment(CellAlignment::Right));
    table.to_string()
}

/// Every row, then the ones that missed their targets, then the means.
pub fn comparison(outcomes: &[Outcome]) -> String {
    let mut missed: Vec<_> = outcomes.iter().filter(|row| !row.misses().is_empty()).collect();
    missed.sort_by(|a, b| worst_speedup(a).total_cmp(&worst_speedup(b)));

    let mut parts = vec![LEGEND.to_owned(), rows(outcomes.iter())];
    let tally = format!("{} of {} rows met", outcomes.len() - missed.len(), outcomes.len());
    if missed.is_empty() {
        parts.push(format!("{tally} their targets."));
    } else {
        parts.push(format!("{tally} their targets. These did not, the slowest first:"));
        parts.push(rows(missed.into_iter()));
    }
    parts.extend([Fj, DropIn].into_iter().filter_map(|side| geometric_mean(outcomes, side)));
    parts.join("\n\n")
}

fn rows<'a>(outcomes: impl Iterator<Item = &'a Outcome>) -> String {
    #[rustfmt::skip]
    let header = [
        "work", "serial", "rayon", "fj", "drop-in", "other",
        "fj speed-up", "drop-in speed-up", "target", "result",
    ];
    table(&header, &outcomes.map(cells).collect::<Vec<_>>())
}

fn cells(row: &Outcome) -> Vec<String> {
    let time = |side| row.median(side).map(times).unwrap_or_default();
    let speedup = |side| match row.speedup(side).zip(row.noise(side)) {
        Some((speedup, noise)) => format!("{} ±{:.0}%", ratio(speedup), noise * 100.0),
        None => String::new(),
    };
    let peers = row.sides().filter(|side| matches!(side, Side::Peer(_)));
    let result = match row.misses()[..] {
        [] => "met".to_owned(),
        [side] if row.median(DropIn).is_some() => format!("MISSED by {side}"),
        _ => "MISSED".to_owned(),
    };
    let mut cells = vec![row.name.clone()];
    cells.extend([Serial, Rayon, Fj, DropIn].map(time));
    cells.push(peers.map(|peer| format!("{peer} {}", time(peer))).collect::<Vec<_>>().join(", "));
    cells.extend([speedup(Fj), speedup(DropIn), row.target.to_string(), result]);
    cells
}

fn worst_speedup(row: &Outcome) -> f64 {
    row.misses().into_iter().filter_map(|side| row.speedup(side)).fold(f64::INFINITY, f64::min)
}

fn geometric_mean(outcomes: &[Outcome], side: Side) -> Option<String> {
    let against_rayon = outcomes.iter().filter(|row| row.target.baseline() == Rayon);
    let logs: Vec<_> = against_rayon.filter_map(|row| row.speedup(side)).map(f64::ln).collect();
    let mean = ratio((logs.iter().sum::<f64>() / logs.len() as f64).exp());
    (!logs.is_empty())
        .then(|| format!("Geometric mean against rayon, {side}: {mean} over {} rows.", logs.len()))
}
