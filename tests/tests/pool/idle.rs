//! Idle is free, and small is cheap.

use crate::rig::*;
use fj_core::{Pool, join};
use std::time::{Duration, Instant};

#[test]
fn no_thread_starts_before_work_needs_it() {
    on_each_size(|pool, threads| {
        assert_eq!(pool.invoke(fj_core::current_num_threads), threads);
        assert!(pool.await_quiescence(Duration::ZERO));
        assert_eq!(pool.stats().threads_started, 0);
    });
}

#[test]
fn the_global_pool_starts_no_thread_when_it_is_only_asked() {
    alone(|| {
        assert!(fj_core::current_num_threads() > 0);
        assert_eq!(Pool::global().stats().threads_started, 0);
    });
}

#[test]
fn tiny_calls_a_millisecond_apart_rarely_wake_a_thread() {
    on_each_size(|pool, _| {
        let (mut calls, mut wakes, mut last) = (0, 0, Instant::now());
        while calls < 100 {
            let before = pool.stats().wakes;
            std::thread::sleep(Duration::from_millis(1));
            let began = Instant::now();
            pool.invoke(|| join(|| (), || ()));
            // A loaded machine makes some calls long, and some gaps: those say nothing.
            if began.elapsed() < Duration::from_micros(200) && last.elapsed().as_millis() < 2 {
                calls += 1;
                wakes += pool.stats().wakes - before;
            }
            last = began;
        }
        assert!(wakes < calls / 3, "{wakes} wakes in {calls} calls");
    });
}

/// How often each of the pools' threads has left a core, or `None` if one is running.
#[cfg(target_os = "linux")]
fn switches_of_pool_threads() -> Option<Vec<String>> {
    let tasks = std::fs::read_dir("/proc/self/task").unwrap();
    let statuses = tasks.map(|task| std::fs::read_to_string(task.unwrap().path().join("status")));
    let switches = |status: String| {
        let counts = status.lines().filter(|line| line.contains("ctxt_switches"));
        status.contains("(sleeping)").then(|| counts.collect())
    };
    statuses.flatten().filter(|status| status.contains("own-")).map(switches).collect()
}

#[test]
#[cfg(target_os = "linux")]
fn an_idle_pool_never_wakes() {
    alone(|| {
        let _pools = fj_tests::POOL_SIZES.map(|threads| {
            let pool = named(threads).build().unwrap();
            pool.invoke(|| crate::stealing::meet_after_many_joins(threads));
            pool
        });
        fj_tests::wait_until("no pool thread runs for two seconds", || {
            std::thread::sleep(Duration::from_secs(1));
            let before = switches_of_pool_threads();
            std::thread::sleep(Duration::from_secs(2));
            before == switches_of_pool_threads() && before.is_some_and(|it| it.len() >= 75)
        });
    });
}
