//! A task's state: its runner races with its handle, which joins, cancels, detaches or polls.

use super::harness::{Stage, models, pool_of, wind_up};
use super::probes::{Gate, Plain, Token};
use crate::pool::run_any_job;
use crate::{RecursiveTask, Task, TaskError};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

models! {
    a_task_is_run_by_its_joiner_or_a_worker: Missing 2;
    a_cancelled_task_runs_or_is_dropped: Missing 3;
    a_detached_result_is_dropped_once: Missing 3;
    a_pending_poll_is_woken: Missing 2;
    the_latest_waker_is_woken: Missing 2;
    a_fork_is_run_in_place_or_stolen: Missing 2;
}

/// Gives `handle` a task that returns a token, while another thread tries to run it. Checks that
/// its closure is consumed once, and its result too. Returns what `handle` does.
fn race(handle: impl FnOnce(&Stage, Task<Token>, &Plain) -> bool) -> bool {
    let (stage, runs, closures, results) = (Stage::new(), Plain::new(), Plain::new(), Plain::new());
    let (counter, captured, result) = (runs.clone(), closures.token(), results.clone());
    let task = stage.pool.submit(move || {
        counter.bump();
        drop(captured);
        result.token()
    });
    let runner = stage.spawn(|| run_any_job(false));
    let is_on_target = handle(&stage, task.unwrap(), &runs);
    runner.join().unwrap();
    assert_eq!((closures.get(), results.get()), (1, runs.get()));
    is_on_target
}

fn a_task_is_run_by_its_joiner_or_a_worker() -> bool {
    race(|stage, task, runs| {
        stage.enter(|| task.join());
        assert_eq!(runs.get(), 1);
        true
    })
}

fn a_cancelled_task_runs_or_is_dropped() -> bool {
    race(|stage, task, runs| {
        let never_starts = task.cancel();
        let outcome = stage.enter(|| task.try_join());
        assert_eq!(matches!(outcome, Err(TaskError::Cancelled)), never_starts);
        assert_eq!(runs.get(), usize::from(!never_starts));
        !never_starts
    })
}

fn a_detached_result_is_dropped_once() -> bool {
    race(|_, task, _| {
        drop(task);
        true
    })
}

/// Polls with a new waker. Returns the gate that it opens, unless the task is ready.
fn poll(task: &mut Task<()>) -> Option<Gate> {
    let woken = Gate::default();
    let waker = Waker::from(Arc::new(woken.clone()));
    match Pin::new(task).poll(&mut Context::from_waker(&waker)) {
        Poll::Ready(outcome) => outcome.map(|()| None).unwrap(),
        Poll::Pending => Some(woken),
    }
}

fn a_pending_poll_is_woken() -> bool {
    let (pool, runs) = (pool_of(1), Plain::new());
    let counter = runs.clone();
    let mut task = pool.submit(move || counter.bump()).unwrap();
    let woken = poll(&mut task).inspect(Gate::wait);
    assert!(woken.is_none() || poll(&mut task).is_none());
    assert_eq!(runs.get(), 1);
    wind_up(pool);
    woken.is_some()
}

fn the_latest_waker_is_woken() -> bool {
    let pool = pool_of(1);
    let mut task = pool.submit(|| ()).unwrap();
    let woken = poll(&mut task).and_then(|_| poll(&mut task)).inspect(Gate::wait);
    wind_up(pool);
    woken.is_some()
}

struct Bump(Plain);

impl RecursiveTask for Bump {
    type Output = ();

    fn compute(self) {
        self.0.bump();
    }
}

fn a_fork_is_run_in_place_or_stolen() -> bool {
    let (stage, runs) = (Stage::new(), Plain::new());
    stage.enter(|| {
        let thief = stage.spawn(|| run_any_job(false));
        Bump(runs.clone()).fork().join();
        assert_eq!(runs.get(), 1);
        thief.join().unwrap() == Some(true)
    })
}
