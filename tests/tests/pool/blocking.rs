//! Declared blocking keeps the pool at strength.

use crate::rig::*;
use fj_core::{Pool, blocking, limit};
use fj_tests::{PATIENCE, fail, panic_message, wait_until, watchdog};
use std::sync::{Arc, Barrier, Mutex};
use std::time::{Duration, Instant};

/// Submits `count` tasks that meet inside `blocking`, and waits for them without helping.
fn meet_in_tasks(pool: &Pool, count: usize) {
    let all = std::iter::repeat_n(Arc::new(Barrier::new(count)), count);
    let meet = |all: Arc<Barrier>| pool.submit(move || _ = blocking(|| all.wait())).unwrap();
    let tasks: Vec<_> = all.map(meet).collect();
    assert!(tasks.iter().all(|task| task.wait_timeout(PATIENCE)), "stuck: {pool:?}");
}

#[test]
fn more_tasks_than_threads_may_meet() {
    on_each_kind(|pool, threads| {
        meet_in_tasks(pool, threads + 1);
        meet_in_tasks(pool, threads + 20);
    });
}

#[test]
fn more_halves_and_scoped_tasks_than_threads_may_meet() {
    on_each_kind(|pool, threads| {
        for call in [by_joins, by_scope] {
            let (all, met) = (Barrier::new(threads + 1), Counter::default());
            pool.invoke(|| call(threads + 1, &|_| _ = (blocking(|| all.wait()), met.bump())));
            assert_eq!(met.get(), threads + 1);
        }
    });
}

#[test]
fn a_blocked_thread_leaves_its_place_under_a_limit() {
    on_each_kind(|pool, _| {
        let (all, met) = (Barrier::new(5), Counter::default());
        pool.invoke(|| limit(2, || by_scope(5, &|_| _ = (blocking(|| all.wait()), met.bump()))));
        assert_eq!(met.get(), 5);
    });
}

#[test]
fn the_pool_has_its_whole_strength_while_every_thread_blocks() {
    on_each_kind(|pool, threads| {
        let blocked = Gate::default();
        for pass in (0..threads).map(|_| blocked.passer()) {
            pool.execute(|| blocking(pass)).unwrap();
        }
        blocked.await_arrivals(threads);
        occupy(pool).open();
        blocked.open();
    });
}

#[test]
fn a_blocked_thread_resumes_without_waiting_for_a_turn() {
    on_each_kind(|pool, _| {
        let blocked = Gate::default();
        let pass = blocked.passer();
        let task = pool
            .submit(|| {
                blocking(pass);
                fib(10)
            })
            .unwrap();
        blocked.await_arrivals(1);
        let busy = occupy(pool);
        blocked.open();
        assert_eq!(task.join(), 55);
        busy.open();
    });
}

#[test]
fn at_the_cap_on_spares_blocking_just_blocks() {
    with_each_builder(|builder, threads| {
        for spares in [0, 3] {
            let (pool, gate) =
                (builder().max_spare_threads(spares).build().unwrap(), Gate::default());
            for pass in (0..threads + 10).map(|_| gate.passer()) {
                pool.execute(|| blocking(pass)).unwrap();
            }
            gate.await_arrivals(threads + spares);
            linger();
            assert_eq!(pool.stats().threads, threads + spares);
            gate.open();
            gate.await_arrivals(threads + 10);
        }
    });
}

#[test]
fn the_default_cap_is_256_spares() {
    watchdog("300 blocked tasks", || {
        let (pool, gate) = (fj_tests::pool(2), Gate::default());
        (0..300).map(|_| gate.passer()).for_each(|pass| pool.execute(|| blocking(pass)).unwrap());
        gate.await_arrivals(258);
        linger();
        assert_eq!((pool.stats().threads, pool.stats().blocked), (258, 258));
        gate.open();
    });
}

#[test]
fn idle_spares_stay_a_second_and_then_retire() {
    watchdog("retiring", || {
        let exits = Arc::new(Mutex::new(Vec::new()));
        let log = exits.clone();
        let on_exit = move |_| log.lock().unwrap().push(Instant::now());
        let (pool, began) =
            (Pool::builder().threads(2).on_exit(on_exit).build().unwrap(), Instant::now());
        meet_in_tasks(&pool, 10);
        wait_until("the spares have retired", || pool.stats().threads <= 2);
        let exits = exits.lock().unwrap().clone();
        assert!(exits.len() >= 8 && exits.iter().all(|&at| at - began >= Duration::from_secs(1)));
        meet_in_tasks(&pool, 10);
    });
}

#[test]
fn blocking_nests_forks_and_unwinds_without_changing_the_pools_strength() {
    on_each_kind(|pool, threads| {
        assert_eq!(pool.invoke(|| blocking(|| blocking(|| fib(10)))), 55);
        assert_eq!(panic_message(|| pool.invoke(|| blocking(|| fail("inside")))), "inside");
        assert!(pool.await_quiescence(PATIENCE));
        let (busy, extra) = (occupy(pool), pool.submit(|| ()).unwrap());
        linger();
        assert!(!extra.is_done(), "more than {threads} tasks ran at once");
        busy.open();
    });
}

#[test]
fn blocking_outside_a_pool_is_a_plain_call() {
    let not_send = std::rc::Rc::new(7);
    assert_eq!(*blocking(|| not_send.clone()), 7);
}

#[test]
fn a_thread_that_waits_without_a_seat_gets_a_stand_in_too() {
    let (pool, stolen) = (named(1).build().unwrap(), Counter::default());
    let lose_the_seat = || blocking(|| stolen.await_count(1));
    let need_a_third_thread = || {
        (stolen.bump(), linger(), linger()).0 == 0 && fj_core::spawn(|| ()).wait_timeout(PATIENCE)
    };
    assert!(pool.invoke(|| fj_core::join(lose_the_seat, need_a_third_thread)).1);
}
