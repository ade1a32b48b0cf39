//! Pools of every size and kind, under the watchdog.

use super::Gate;
use fj_core::{Pool, PoolBuilder};
use fj_tests::{POOL_SIZES, watchdog};

/// A pool that runs everything on its own threads.
pub fn named(threads: usize) -> PoolBuilder {
    Pool::builder().threads(threads).thread_name(|index| format!("own-{index}"))
}

/// Runs `test` beside a pool of each size whose callers work, and tells it the size.
pub fn on_each_size(test: fn(&Pool, usize)) {
    for threads in POOL_SIZES {
        watchdog(&format!("{threads} threads"), move || test(&fj_tests::pool(threads), threads));
    }
}

/// [`on_each_size`], and then with pools that keep to their own threads.
pub fn on_each_kind(test: fn(&Pool, usize)) {
    with_each_builder(move |builder, threads| test(&builder().build().unwrap(), threads));
}

/// [`on_each_kind`] for tests that set options, or need several pools.
pub fn with_each_builder(test: impl Fn(&dyn Fn() -> PoolBuilder, usize) + Send + Copy + 'static) {
    for threads in POOL_SIZES {
        let plain = move || Pool::builder().threads(threads);
        watchdog(&format!("{threads} threads"), move || test(&plain, threads));
        watchdog(&format!("{threads} named threads"), move || test(&|| named(threads), threads));
    }
}

/// Keeps every thread of `pool` in a task until the gate opens.
pub fn occupy(pool: &Pool) -> Gate {
    let gate = Gate::default();
    for gate in vec![gate.clone(); pool.threads()] {
        pool.execute(move || gate.pass()).unwrap();
    }
    gate.await_arrivals(pool.threads());
    gate
}
