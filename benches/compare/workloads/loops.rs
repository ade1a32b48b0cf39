//! The commonest pipelines.

use super::api::*;
use crate::workloads::is_even;
use fj_benches::inputs::churn;

pub fn map_sum(items: &[u64]) -> u64 {
    items.par_iter().map(|x| x * x).sum()
}

pub fn map_sum_floats(items: &[f64]) -> f64 {
    items.par_iter().map(|x| x * x).sum()
}

pub fn map_collect(items: &[u64]) -> Vec<u64> {
    items.par_iter().map(|x| 3 * x + 1).collect()
}

pub fn filter_collect(items: &[u64]) -> Vec<u64> {
    items.par_iter().copied().filter(is_even).collect()
}

pub fn flat_map_sum(items: &[u64]) -> u64 {
    items.par_iter().flat_map(|&x| (0..x % 16).into_par_iter().map(move |y| x ^ y)).sum()
}

/// What rayon's docs advise in place of [`flat_map_sum`] when the inner iterators are cheap.
#[allow(dead_code, reason = "only rayon's copy is raced")]
pub fn flat_map_iter_sum(items: &[u64]) -> u64 {
    items.par_iter().flat_map_iter(|&x| (0..x % 16).map(move |y| x ^ y)).sum()
}

pub fn collect_results(items: &[u64]) -> Result<Vec<u32>, std::num::TryFromIntError> {
    items.par_iter().map(|&x| u32::try_from(x)).collect()
}

pub fn find_first(items: &[u64], wanted: u64) -> Option<u64> {
    items.par_iter().find_first(|&&x| x == wanted).copied()
}

pub fn position_first(items: &[u64], wanted: u64) -> Option<usize> {
    items.par_iter().position_first(|&x| x == wanted)
}

/// `take_while` hides the count.
pub fn bridge_sum(items: &[u64]) -> u64 {
    items.iter().take_while(|&&x| x != u64::MAX).par_bridge().map(|x| x * x).sum()
}

pub fn nested_sum(rows: &[Vec<u64>]) -> u64 {
    rows.par_iter().map(|row| row.par_iter().map(|x| x * x).sum::<u64>()).sum()
}

/// Each item is the number of steps that it takes.
pub fn work_through(costs: &[u64]) -> u64 {
    costs.par_iter().map(|&steps| churn(steps, steps) >> 32).sum()
}
