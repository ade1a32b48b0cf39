//! The same rows under criterion, which times one side at a time and remembers its last run.

use anyhow::{Context, Result};
use criterion::{Criterion, SamplingMode};
use fj_benches::harness::Row;
use std::time::Duration;

pub fn run(rows: &[Row]) -> Result<()> {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2));
    for row in rows {
        let race = (row.race)();
        race.check().with_context(|| row.name.clone())?;
        let mut group = criterion.benchmark_group(&row.name);
        group.sampling_mode(SamplingMode::Flat);
        for &side in race.sides() {
            let time = |calls: u64| race.sample(side, calls as usize).wall * calls as f64;
            group.bench_function(side.to_string(), |bencher| {
                bencher.iter_custom(|calls| Duration::from_secs_f64(time(calls)));
            });
        }
        group.finish();
    }
    criterion.final_summary();
    Ok(())
}
