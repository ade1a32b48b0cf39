//! Skew is balanced.
//!
//! Time is simulated, so that load on the machine changes nothing: a heavy item lasts until the
//! next tick, and the clock ticks once no thread has anything left to do.

use crate::rig::*;
use fj_core::Pool;
use fj_tests::{POOL_SIZES, pool};
use std::sync::Mutex;
use std::time::Duration;
use std::{fs, mem, thread};

/// Whether every other thread of the process sleeps, rather than runs or waits for a core.
fn others_sleep() -> bool {
    let threads = fs::read_dir("/proc/self/task").unwrap();
    let states = threads.flat_map(|it| fs::read_to_string(it.unwrap().path().join("stat")));
    states.filter(|state| !state.contains(") S ")).count() <= 1
}

/// How many ticks a loop over `len` items takes.
fn ticks(pool: &Pool, len: usize, is_heavy: impl Fn(usize) -> bool + Sync) -> usize {
    // The gate that the next tick opens, and how many wait at it.
    let tick = Mutex::new((Gate::default(), 0));
    let await_tick = || {
        let mut tick = tick.lock().unwrap();
        tick.1 += 1;
        tick.0.passer()
    };
    let item = |at| _ = is_heavy(at).then(|| await_tick()());
    thread::scope(|s| {
        let caller = s.spawn(|| pool.invoke(|| by_loop(len, &item)));
        let (mut ticks, mut quiet_looks) = (0, 0);
        while !caller.is_finished() {
            thread::sleep(Duration::from_millis(1));
            let waiting = tick.lock().unwrap().1;
            // A thread on a short nap sleeps too, so one look is not enough.
            quiet_looks = if others_sleep() { quiet_looks + 1 } else { 0 };
            if waiting == pool.threads() || waiting > 0 && quiet_looks > 10 {
                mem::take(&mut *tick.lock().unwrap()).0.open();
                (ticks, quiet_looks) = (ticks + 1, 0);
            }
        }
        ticks
    })
}

#[test]
fn a_run_of_heavy_items_takes_little_more_than_the_ideal() {
    const IDEAL: usize = 10;
    alone(|| {
        for pool in POOL_SIZES.map(pool) {
            let heavy = IDEAL * pool.threads();
            for start in [0, 50 * heavy - 1, 99 * heavy] {
                let ticks = ticks(&pool, 100 * heavy, |at| (start..start + heavy).contains(&at));
                assert!(ticks <= IDEAL * 13 / 10 + 1, "{ticks} ticks from {start} in {pool:?}");
            }
        }
    });
}
