//! Pools that are not the default one.

use super::api::*;
use fj_benches::harness::Sample;
use fj_benches::report::cores;
use std::sync::LazyLock;

pub fn work_through_in_named_pool(costs: &[u64]) -> u64 {
    static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
        let builder = ThreadPoolBuilder::new().thread_name(|index| format!("worker-{index}"));
        builder.build().expect("a pool can be built")
    });
    POOL.install(|| super::loops::work_through(costs))
}

pub fn in_crowded_pool(sample: &(dyn Fn() -> Sample + Sync)) -> Sample {
    static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
        ThreadPoolBuilder::new().num_threads(8 * cores()).build().expect("a pool can be built")
    });
    POOL.install(sample)
}
