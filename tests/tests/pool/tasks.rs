//! `Task`: joining, waiting and awaiting.

use crate::rig::*;
use fj_core::{RecursiveTask, Task, TaskError, invoke_all, spawn};
use fj_tests::{PATIENCE, fail, panic_message, wait_until};
use std::pin::Pin;
use std::sync::mpsc::{self, Receiver};
use std::task::{Context, Waker};
use std::thread;
use std::time::{Duration, Instant};

#[test]
fn a_task_is_done_only_once_it_has_ended() {
    on_each_kind(|pool, _| {
        let gate = Gate::default();
        let task = pool.submit(gate.passer()).unwrap();
        let (began, timeout) = (Instant::now(), Duration::from_millis(10));
        assert!(
            !task.is_done() && !task.wait_timeout(Duration::ZERO) && !task.wait_timeout(timeout)
        );
        assert!(began.elapsed() >= timeout);
        gate.open();
        assert!(task.wait_timeout(Duration::MAX) && task.is_done());
    });
}

#[test]
fn a_task_runs_though_nobody_waits_for_it() {
    on_each_kind(|pool, _| {
        let runs = Counter::default();
        drop(pool.submit(runs.bumper()).unwrap());
        runs.await_count(1);
        pool.invoke(|| drop(spawn(runs.bumper())));
        runs.await_count(2);
        let fork = pool.invoke(|| Fib(10).fork());
        wait_until("the fork is done", || fork.is_done());
    });
}

#[test]
fn a_timed_wait_runs_no_work_but_lets_another_thread() {
    on_each_kind(|pool, _| {
        pool.invoke(|| {
            let task = spawn(|| thread::current().id());
            assert!(task.wait_timeout(PATIENCE));
            assert_ne!(task.join(), thread::current().id());
        });
    });
}

#[test]
fn a_panic_is_resumed_by_join_and_returned_by_try_join() {
    on_each_kind(|pool, _| {
        assert_eq!(panic_message(|| pool.submit(|| fail("bad")).unwrap().join()), "bad");
        let error = pool.submit(|| fail("bad")).unwrap().try_join().unwrap_err();
        assert_eq!(error.to_string(), "the task panicked: bad");
        assert!(matches!(error, TaskError::Panicked(it) if it.downcast_ref() == Some(&"bad")));
    });
}

#[test]
fn a_joiner_runs_an_unstarted_task_wherever_it_is_queued() {
    with_each_builder(|builder, _| {
        let pool = builder().threads(1).max_spare_threads(0).build().unwrap();
        pool.invoke(|| {
            let id = || thread::current().id();
            let submitted = thread::scope(|s| s.spawn(|| pool.submit(id).unwrap()).join().unwrap());
            for task in [spawn(id), submitted, spawn(id), spawn(id)] {
                assert_eq!(task.join(), id());
            }
        });
    });
}

#[test]
fn a_task_is_a_future_of_its_outcome() {
    on_each_kind(|pool, _| {
        let busy = occupy(pool);
        let [good, bad, cancelled] = [false, true, false].map(|is_bad| {
            pool.submit(move || {
                if is_bad {
                    fail("bad")
                } else {
                    {
                        linger();
                        7
                    }
                }
            })
            .unwrap()
        });
        cancelled.cancel();
        busy.open();
        block_on(async {
            assert_eq!(good.await.unwrap(), 7);
            assert!(matches!(bad.await, Err(TaskError::Panicked(_))));
            assert!(matches!(cancelled.await, Err(TaskError::Cancelled)));
            for n in 0..300 {
                assert_eq!(pool.submit(move || n).unwrap().await.unwrap(), n);
            }
        });
    });
}

#[test]
fn polling_runs_no_work_and_the_latest_waker_is_woken() {
    on_each_kind(|pool, _| {
        let gate = Gate::default();
        let mut task = pool.submit(gate.passer()).unwrap();
        assert!(Pin::new(&mut task).poll(&mut Context::from_waker(Waker::noop())).is_pending());
        let executor = thread::spawn(|| block_on(task));
        linger();
        gate.open();
        assert!(executor.join().unwrap().is_ok());
    });
}

#[test]
fn shutting_down_now_wakes_the_future_of_a_queued_task() {
    on_each_kind(|pool, _| {
        let (busy, task) = (occupy(pool), pool.submit(|| ()).unwrap());
        let executor = thread::spawn(|| block_on(task));
        linger();
        pool.shutdown_now();
        assert!(matches!(executor.join().unwrap(), Err(TaskError::Cancelled)));
        busy.open();
    });
}

#[test]
fn many_threads_may_submit_at_once() {
    on_each_kind(|pool, _| {
        let runs = Counter::default();
        let submit_many = || {
            let tasks: Vec<_> = (0..300).map(|n| pool.submit(move || n).unwrap()).collect();
            (0..300).for_each(|_| pool.execute(runs.bumper()).unwrap());
            assert!(tasks.into_iter().map(Task::join).eq(0..300));
        };
        thread::scope(|s| (0..16).for_each(|_| _ = s.spawn(submit_many)));
        assert!(pool.await_quiescence(PATIENCE));
        assert_eq!(runs.get(), 16 * 300);
    });
}

#[test]
fn recursive_tasks_compute_and_are_joined_in_any_order_and_anywhere() {
    on_each_kind(|pool, _| {
        assert_eq!(pool.invoke(|| Fib(20).compute()), 6765);
        assert_eq!(pool.invoke(|| invoke_all((0..8).map(Fib))), [0, 1, 1, 2, 3, 5, 8, 13]);
        assert_eq!(pool.invoke(|| invoke_all(Vec::<Fib>::new())), [0; 0]);
        let forks = || [5, 6, 7].map(|n| Fib(n).fork());
        assert_eq!(pool.invoke(|| forks().map(Task::join)), [5, 8, 13]);
        assert_eq!(pool.invoke(forks).map(Task::join), [5, 8, 13]);
    });
}

/// A task that is sent the handles of others, and counts itself and them.
struct Node(Receiver<Task<usize>>);

impl RecursiveTask for Node {
    type Output = usize;

    fn compute(self) -> usize {
        let joined: Vec<_> = fj_core::blocking(|| self.0.iter().collect());
        1 + joined.into_iter().map(Task::join).sum::<usize>()
    }
}

/// A handle has one owner, so the graphs are trees. They have nothing to do with who made whom.
#[test]
fn any_acyclic_graph_of_joins_finishes() {
    with_each_builder(|builder, _| {
        for seed in 0..12 {
            let mut random = fastrand::Rng::with_seed(seed);
            let order = if seed % 2 == 0 { fj_core::Order::Lifo } else { fj_core::Order::Fifo };
            let pool = builder().order(order).max_spare_threads([0, 1, 256][seed as usize % 3]);
            let pool = pool.build().unwrap();
            let root = pool.invoke(|| {
                let mut nodes = Vec::from_iter((0..60).map(|_| {
                    let (joins, node) = mpsc::channel();
                    let task = match random.u8(..3) {
                        0 => Node(node).fork(),
                        1 => spawn(|| Node(node).compute()),
                        _ => pool.submit(|| Node(node).compute()).unwrap(),
                    };
                    (joins, task)
                }));
                random.shuffle(&mut nodes);
                loop {
                    let (_, task) = nodes.pop().unwrap();
                    let Some((joins, _)) = random.choice(nodes.iter().rev().take(4)) else {
                        break task;
                    };
                    joins.send(task).unwrap();
                }
            });
            assert_eq!(root.join(), 60, "seed {seed}");
        }
    });
}
