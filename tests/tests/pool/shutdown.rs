//! Pools end cleanly.

use crate::cancel::assert_nested_work_runs_cancelled;
use crate::rig::*;
use crate::stealing::meet_by;
use fj_core::{TaskError, blocking, spawn};
use fj_tests::{PATIENCE, wait_until};
use std::cell::OnceCell;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

const MOMENT: Duration = Duration::from_millis(5);

#[test]
fn dropping_a_pool_lets_its_tasks_finish_and_does_not_wait() {
    with_each_builder(|builder, threads| {
        let (exits, runs) = (Counter::default(), Counter::default());
        let bump = exits.bumper();
        let pool = builder().on_exit(move |_| bump()).build().unwrap();
        let (busy, task) = (occupy(&pool), pool.submit(|| fib(10)).unwrap());
        (0..100).for_each(|_| pool.execute(runs.bumper()).unwrap());
        drop(pool);
        busy.open();
        runs.await_count(100);
        exits.await_count(threads);
        assert_eq!(task.join(), 55);
    });
}

#[test]
fn a_pool_may_be_dropped_by_its_own_task() {
    with_each_builder(|builder, _| {
        let (pool, gate) = (Arc::new(builder().build().unwrap()), Gate::default());
        let (last, pass) = (Arc::clone(&pool), gate.passer());
        let task = pool
            .submit(move || {
                pass();
                drop(last);
                fib(10)
            })
            .unwrap();
        drop(pool);
        gate.open();
        assert_eq!(task.join(), 55);
    });
}

#[test]
fn after_shutdown_work_is_handed_back_or_run_by_the_caller() {
    on_each_kind(|pool, _| {
        pool.invoke(use_every_call);
        pool.shutdown();
        for _ in ["shut down", "terminated"] {
            let runs = Counter::default();
            assert_eq!(pool.submit(|| 7).unwrap_err().into_inner()(), 7);
            pool.execute(runs.bumper()).unwrap_err().into_inner()();
            assert_eq!(runs.get(), 1);
            let runner = pool.invoke(|| {
                use_every_call();
                thread::current().id()
            });
            assert_eq!(runner, thread::current().id());
            assert!(pool.is_shutdown() && pool.await_termination(PATIENCE));
        }
    });
}

#[test]
fn accepted_work_still_forks_and_blocks_at_full_strength() {
    on_each_kind(|pool, threads| {
        let (gate, runs) = (Gate::default(), Counter::default());
        let (pass, bump) = (gate.passer(), runs.bumper());
        let work = move || {
            pass();
            EVERY_CALL.into_iter().for_each(|call| meet_by(call, threads));
            let all = std::sync::Barrier::new(threads + 1);
            by_scope(threads + 1, &|_| _ = blocking(|| all.wait()));
            use_every_call();
            drop(spawn(bump));
        };
        let task = pool.submit(work).unwrap();
        pool.shutdown();
        gate.open();
        assert!(pool.await_termination(PATIENCE) && task.is_done());
        assert_eq!((task.join(), runs.get()), ((), 1));
    });
}

#[test]
fn shutting_down_now_cancels_only_detached_tasks_that_have_not_started() {
    on_each_kind(|pool, threads| {
        let (started, stopped, runs) = (Gate::default(), Gate::default(), Counter::default());
        let (wait_to_spawn, wait_for_stop, bump) =
            (started.passer(), stopped.passer(), runs.bumper());
        let work = move || {
            wait_to_spawn();
            let spawned = spawn(bump);
            wait_for_stop();
            assert!(matches!(spawned.try_join(), Err(TaskError::Cancelled)));
            assert_nested_work_runs_cancelled(threads);
        };
        let running = pool.submit(work).unwrap();
        started.await_arrivals(1);
        (1..threads).for_each(|_| pool.execute(stopped.passer()).unwrap());
        stopped.await_arrivals(threads - 1);
        started.open();
        stopped.await_arrivals(threads);
        let queued = pool.submit(runs.bumper()).unwrap();
        pool.execute(runs.bumper()).unwrap();

        pool.shutdown_now();
        assert!(matches!(queued.try_join(), Err(TaskError::Cancelled)));
        stopped.open();
        running.join();
        assert!(pool.await_termination(PATIENCE));
        assert_eq!(runs.get(), 0);
    });
}

#[test]
fn work_that_races_with_shutdown_is_either_run_or_handed_back() {
    with_each_builder(|builder, _| {
        for round in 0..20 {
            let (pool, runs, accepted) =
                (builder().build().unwrap(), Counter::default(), Counter::default());
            let offer = || {
                while accepted.get() < 500 && pool.execute(runs.bumper()).is_ok() {
                    accepted.bump();
                    assert_eq!(pool.invoke(|| fib(3)), 2);
                }
            };
            thread::scope(|s| {
                (0..3).for_each(|_| _ = s.spawn(offer));
                thread::sleep(Duration::from_micros(50 * round));
                pool.shutdown();
            });
            assert!(pool.await_termination(PATIENCE));
            assert_eq!(runs.get(), accepted.get());
        }
    });
}

#[test]
fn waits_time_out_while_a_task_runs_or_blocks() {
    on_each_kind(|pool, _| {
        assert!(pool.await_quiescence(PATIENCE) && !pool.await_termination(MOMENT));
        let gate = Gate::default();
        let pass = gate.passer();
        pool.execute(|| blocking(pass)).unwrap();
        assert!(!pool.await_quiescence(MOMENT));
        pool.shutdown();
        assert!(!pool.await_quiescence(MOMENT) && !pool.await_termination(MOMENT));
        gate.open();
        assert!(pool.await_quiescence(Duration::MAX) && pool.await_termination(Duration::MAX));
    });
}

#[test]
fn termination_waits_for_a_running_invoke() {
    on_each_kind(|pool, _| {
        let gate = Gate::default();
        thread::scope(|s| {
            s.spawn(|| pool.invoke(gate.passer()));
            gate.await_arrivals(1);
            pool.shutdown();
            let ended_early = pool.await_termination(MOMENT);
            gate.open();
            assert!(!ended_early && pool.await_termination(PATIENCE));
        });
    });
}

/// Runs a closure when its thread exits.
pub struct AtExit(Option<Box<dyn FnOnce()>>);

impl AtExit {
    pub fn set(work: impl FnOnce() + 'static) {
        thread_local!(static AT_EXIT: OnceCell<AtExit> = const { OnceCell::new() });
        AT_EXIT.with(|slot| _ = slot.get_or_init(|| Self(Some(Box::new(work)))));
    }
}

impl Drop for AtExit {
    fn drop(&mut self) {
        self.0.take().unwrap()();
    }
}

#[test]
fn termination_means_that_thread_locals_are_dropped() {
    with_each_builder(|builder, threads| {
        let (pool, gate, drops) = (builder().build().unwrap(), Gate::default(), Counter::default());
        for (pass, bump) in (0..threads + 2).map(|_| (gate.passer(), drops.bumper())) {
            pool.execute(|| {
                AtExit::set(move || {
                    linger();
                    bump()
                });
                blocking(pass)
            })
            .unwrap();
        }
        gate.await_arrivals(threads + 2);
        gate.open();
        pool.shutdown();
        thread::scope(|s| {
            let wait =
                || assert_eq!((pool.await_termination(PATIENCE), drops.get()), (true, threads + 2));
            (0..3).for_each(|_| _ = s.spawn(wait));
        });
    });
}

#[test]
fn waiting_for_termination_keeps_its_deadline_while_a_destructor_runs() {
    with_each_builder(|builder, _| {
        let (pool, gate) = (builder().build().unwrap(), Gate::default());
        let pass = gate.passer();
        pool.execute(|| AtExit::set(pass)).unwrap();
        pool.shutdown();
        gate.await_arrivals(1);
        assert!(!pool.await_termination(MOMENT));
        gate.open();
        wait_until("the pool has ended", || pool.await_termination(MOMENT));
    });
}
