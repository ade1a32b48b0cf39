//! Real workers, which are on their way to sleep just as work arrives.

use super::harness::{Stage, models, pool_of, spawn, wind_up};
use super::probes::{Gate, Plain};
use super::waiting::join_that_needs_help;
use crate::call::in_place_scope;
use crate::task::spawn_detached;
use crate::thread::{Admission, Presence};
use crate::{Order, Pool, blocking, join, scope};
use std::sync::Arc;
use std::time::Duration;

models! {
    a_submission_wakes_a_worker: Missing 3;
    a_join_wakes_a_worker: Missing 2, Working 2;
    a_join_on_a_new_lane_wakes_a_worker: Missing 2;
    a_spawn_wakes_a_worker: Missing 2, Working 1;
    a_freed_seat_wakes_a_worker: Missing 1;
    a_blocked_caller_is_stood_in_for: Missing 1;
    a_lent_seat_serves_a_call: Missing 2;
    a_lent_seat_that_is_given_up_serves_a_task: Missing 2;
    a_worker_that_finds_work_wakes_the_next: Missing 1;
    a_seat_freed_as_the_searcher_finds_work_wakes_the_next: Missing 2;
    quiescence_shows_what_tasks_did: Missing 2;
    a_task_that_its_thread_leaves_behind_prevents_quiescence: Missing 2;
    a_scope_that_only_waits_wakes_a_worker: Missing 2;
    shutdown_runs_what_was_accepted_and_ends_the_workers: Missing 3;
    the_last_caller_out_ends_the_workers: Missing 1;
}

/// Has a worker run a task, and returns while that worker is becoming idle.
fn stir(pool: &Pool) {
    let ran = Gate::default();
    pool.execute(ran.opener()).unwrap();
    ran.wait();
}

fn with_drowsy_worker(pool: Pool, work: impl FnOnce(&Pool)) -> bool {
    loom::stop_exploring();
    let (started, resumed) = (Gate::default(), Gate::default());
    let (start, resume) = (started.opener(), resumed.clone());
    pool.execute(move || (start(), resume.wait()).1).unwrap();
    started.wait();
    loom::explore();
    resumed.open();
    work(&pool);
    wind_up(pool);
    true
}

fn dedicated_pool_of(threads: usize) -> Pool {
    Pool::builder().threads(threads).max_spare_threads(0).on_start(|_| ()).build().unwrap()
}

fn a_submission_wakes_a_worker() -> bool {
    with_drowsy_worker(pool_of(1), stir)
}

/// Runs `work` inside a pool of two, on a lane that is fence-free if it can be.
fn beside_drowsy_worker(work: impl FnOnce() + Send) -> bool {
    let (pool, started, resumed) = (pool_of(2), Gate::default(), Gate::default());
    loom::stop_exploring();
    pool.invoke(|| {
        let (start, resume) = (started.opener(), resumed.clone());
        spawn_detached(move || (start(), resume.wait()).1);
        started.wait();
        join(|| (), || ());
        loom::explore();
        resumed.open();
        work();
        loom::skip_branch();
    });
    true
}

fn a_join_wakes_a_worker() -> bool {
    beside_drowsy_worker(join_that_needs_help)
}

fn a_join_on_a_new_lane_wakes_a_worker() -> bool {
    let pool = pool_of(2);
    // With the other seat taken, the first task starts only one worker.
    let seat = pool.with(|pool| pool.seats.try_take(1)).unwrap();
    with_drowsy_worker(pool, |pool| {
        pool.with(|pool| {
            Presence::enter(pool, Admission::Seated(seat), |_| {
                join_that_needs_help();
                loom::skip_branch();
            });
        });
    })
}

fn a_spawn_wakes_a_worker() -> bool {
    beside_drowsy_worker(|| {
        let ran = Gate::default();
        spawn_detached(ran.opener());
        ran.wait();
    })
}

fn a_freed_seat_wakes_a_worker() -> bool {
    with_drowsy_worker(pool_of(1), |pool| {
        let ran = Gate::default();
        pool.invoke(|| spawn_detached(ran.opener()));
        ran.wait();
    })
}

fn a_blocked_caller_is_stood_in_for() -> bool {
    with_drowsy_worker(pool_of(1), |pool| {
        let helped = Gate::default();
        let wait = || {
            blocking(|| helped.wait());
            loom::skip_branch();
        };
        pool.invoke(|| join(wait, || helped.open()));
    })
}

fn a_lent_seat_serves_a_call() -> bool {
    let pool = Arc::new(dedicated_pool_of(1));
    let registry = pool.with(Arc::clone);
    let called = Gate::default();
    loom::stop_exploring();
    let seat = registry.await_seat();
    Presence::enter(&registry, Admission::Seated(seat), |_| {
        loom::thread::yield_now();
        loom::explore();
        let (pool, call) = (Arc::clone(&pool), called.opener());
        spawn(move || pool.invoke(|| (loom::skip_branch(), call())));
        Presence::lending_seat(|| called.wait());
    });
    true
}

fn a_lent_seat_that_is_given_up_serves_a_task() -> bool {
    let (pool, ran) = (Arc::new(pool_of(1)), Gate::default());
    let (shared, run) = (Arc::clone(&pool), ran.opener());
    pool.invoke(|| {
        Presence::lending_seat(|| {
            spawn(move || shared.execute(|| (loom::skip_branch(), run()).1).unwrap());
            Presence::blocked(|| ran.wait());
        });
    });
    true
}

fn a_worker_that_finds_work_wakes_the_next() -> bool {
    let (pool, met, done) = (pool_of(2), Gate::default(), Gate::default());
    let (meet, finish) = (met.opener(), done.opener());
    pool.execute(move || (met.wait(), finish()).1).unwrap();
    pool.execute(meet).unwrap();
    done.wait();
    wind_up(pool);
    true
}

fn a_seat_freed_as_the_searcher_finds_work_wakes_the_next() -> bool {
    let (pool, met, done) = (pool_of(2), Gate::default(), Gate::default());
    let (meet, finish) = (met.opener(), done.opener());
    pool.invoke(|| {
        spawn_detached(move || (met.wait(), finish()).1);
        spawn_detached(|| (loom::skip_branch(), meet()).1);
    });
    done.wait();
    true
}

fn quiescence_shows_what_tasks_did() -> bool {
    let (pool, runs) = (pool_of(1), Plain::new());
    let counter = runs.clone();
    pool.execute(move || counter.bump()).unwrap();
    loom::thread::yield_now();
    let is_quiescent = pool.await_quiescence(Duration::ZERO);
    assert!(!is_quiescent || runs.get() == 1);
    wind_up(pool);
    is_quiescent
}

fn a_task_that_its_thread_leaves_behind_prevents_quiescence() -> bool {
    let (stage, entered) = (Stage::new(), Gate::default());
    let looking = Gate::default();
    let (enter, resume) = (entered.opener(), looking.clone());
    let spawner = stage.spawn(move || {
        enter();
        resume.wait();
        spawn_detached(|| ());
    });
    entered.wait();
    looking.open();
    assert!(!stage.pool.await_quiescence(Duration::ZERO));
    spawner.join().unwrap();
    true
}

fn a_scope_that_only_waits_wakes_a_worker() -> bool {
    with_drowsy_worker(dedicated_pool_of(1), |pool| {
        in_place_scope(Some(pool), Order::Lifo, |scope| scope.spawn(|_| loom::skip_branch()));
    })
}

/// Loom reports a worker that never exits as a deadlock.
fn shutdown_runs_what_was_accepted_and_ends_the_workers() -> bool {
    let (pool, ran) = (pool_of(1), Gate::default());
    pool.execute(ran.opener()).unwrap();
    drop(pool);
    ran.wait();
    true
}

fn the_last_caller_out_ends_the_workers() -> bool {
    let pool = Arc::new(pool_of(1));
    loom::stop_exploring();
    stir(&pool);
    loom::thread::yield_now();
    loom::explore();
    let shared = Arc::clone(&pool);
    let caller = spawn(move || shared.invoke(|| scope(|_| ())));
    pool.shutdown();
    caller.join().unwrap();
    // Dropping the pool would shut it down again, and so hide a missed end.
    let has_ended = pool.with(|pool| pool.is_abandoned());
    assert!(has_ended);
    true
}
