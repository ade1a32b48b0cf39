//! Cancelling a task.

use crate::rig::*;
use fj_core::{RecursiveTask, TaskError, is_cancelled, spawn};
use fj_tests::{Ledger, PATIENCE, panic_message};

#[test]
fn a_queued_task_that_is_cancelled_never_starts() {
    on_each_kind(|pool, _| {
        let (busy, runs) = (occupy(pool), Counter::default());
        let [tried, joined] = [(); 2].map(|()| pool.submit(runs.bumper()).unwrap());
        assert!(tried.cancel() && tried.cancel() && tried.is_done() && joined.cancel());
        assert!(matches!(tried.try_join(), Err(TaskError::Cancelled)));
        assert!(panic_message(|| joined.join()).contains("cancelled"));
        busy.open();
        assert!(pool.await_quiescence(PATIENCE));
        assert_eq!(runs.get(), 0);
    });
}

#[test]
fn a_finished_task_keeps_its_result() {
    on_each_kind(|pool, _| {
        let task = pool.submit(|| 7).unwrap();
        assert!(task.wait_timeout(PATIENCE) && !task.cancel());
        assert_eq!(task.join(), 7);
    });
}

#[test]
fn a_race_to_cancel_has_one_winner() {
    on_each_kind(|pool, _| {
        let (ledger, runs, mut misses) = (Ledger::default(), Counter::default(), 0);
        for round in 0..1000 {
            let (value, bump) = (ledger.track(()), runs.bumper());
            let task = pool.submit(move || (bump(), value)).unwrap();
            (0..round).for_each(|_| std::hint::spin_loop());
            let never_starts = task.cancel();
            misses += usize::from(!never_starts);
            assert_eq!(task.try_join().is_err(), never_starts);
        }
        assert!(pool.await_quiescence(PATIENCE));
        assert_eq!(runs.get(), misses);
        ledger.assert_each_dropped_once();
    });
}

struct Ask;

impl RecursiveTask for Ask {
    type Output = bool;
    fn compute(self) -> bool {
        is_cancelled()
    }
}

/// Checks that all work nested here runs, and is told of the cancellation, on every thread.
pub fn assert_nested_work_runs_cancelled(threads: usize) {
    for call in EVERY_CALL {
        let (all, told) = (std::sync::Barrier::new(threads), Counter::default());
        call(threads, &|_| {
            all.wait();
            call(3, &|_| _ = is_cancelled().then(|| told.bump()));
        });
        assert_eq!(told.get(), 3 * threads);
    }
    assert_eq!([Ask.fork(), Ask.fork()].map(|fork| fork.join()), [true; 2]);
}

#[test]
fn a_running_task_and_all_its_nested_work_go_on_and_are_told() {
    on_each_kind(|pool, threads| {
        let gate = Gate::default();
        let pass = gate.passer();
        let work = move || {
            assert!(!is_cancelled());
            pass();
            assert_nested_work_runs_cancelled(threads);
            assert!(named(1).build().unwrap().invoke(is_cancelled));
            assert!(!spawn(is_cancelled).join(), "a detached task is its own");
        };
        let task = pool.submit(work).unwrap();
        gate.await_arrivals(1);
        assert!(!task.cancel());
        gate.open();
        task.join();
        assert!(!is_cancelled() && !pool.invoke(is_cancelled));
        assert!(!pool.submit(is_cancelled).unwrap().join());
    });
}

#[test]
fn a_running_fork_is_told_and_its_parent_is_not() {
    struct Wait(Gate);
    impl RecursiveTask for Wait {
        type Output = bool;
        fn compute(self) -> bool {
            self.0.pass();
            is_cancelled()
        }
    }
    on_each_kind(|pool, _| {
        pool.invoke(|| {
            let gate = Gate::default();
            let fork = Wait(gate.clone()).fork();
            fj_core::blocking(|| gate.await_arrivals(1));
            assert!(!fork.cancel());
            gate.open();
            assert!(fork.join() && !is_cancelled() && !Ask.fork().join());
        });
    });
}
