//! A waiting thread runs only what it waits for, and a short call never queues.

use crate::rig::*;
use fj_core::{Pool, RecursiveTask, join, scope, spawn};
use fj_tests::{PATIENCE, POOL_SIZES};
use std::cell::RefCell;
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Duration;

fn nap(_: usize) {
    thread::sleep(Duration::from_micros(200));
}

/// Runs `item` as the items of each kind of call, and gives it each kind of call to make.
fn nest_every_pair(pool: &Pool, item: impl Fn(&dyn Fn()) + Sync) {
    for outer in EVERY_CALL {
        pool.invoke(|| {
            outer(24, &|at| match EVERY_CALL.get(at % 8) {
                Some(inner) => item(&|| inner(4, &nap)),
                None if at % 8 == 5 => item(&|| _ = Fib(8).compute()),
                None if at % 8 == 6 => item(&|| spawn(|| by_joins(4, &nap)).join()),
                None => item(&|| fj_algos::quicksort_by(&mut scrambled(5000), usize::cmp)),
            });
        });
    }
}

fn scrambled(len: usize) -> Vec<usize> {
    (0..len).map(|n| n * 7919 % len).collect()
}

#[test]
fn a_mutex_may_be_held_across_a_call() {
    on_each_kind(|pool, _| {
        let count = Mutex::new(0);
        nest_every_pair(pool, |call| {
            let mut count = count.lock().unwrap();
            call();
            *count += 1;
        });
        assert_eq!(count.into_inner().unwrap(), 24 * EVERY_CALL.len());
    });
}

#[test]
fn a_thread_local_may_stay_borrowed_across_a_call() {
    thread_local!(static SCRATCH: RefCell<()> = const { RefCell::new(()) });
    on_each_kind(|pool, _| {
        let calls = Counter::default();
        nest_every_pair(pool, |call| {
            SCRATCH.with_borrow_mut(|()| call());
            calls.bump();
        });
        assert_eq!(calls.get(), 24 * EVERY_CALL.len());
    });
}

#[test]
fn a_once_lock_may_be_initialised_by_a_call() {
    on_each_kind(|pool, threads| {
        for call in EVERY_CALL {
            let (table, runs) = (OnceLock::new(), Counter::default());
            let initialise = || call(16, &|_| nap(runs.bump()));
            pool.invoke(|| call(4 * threads, &|_| *table.get_or_init(initialise)));
            assert_eq!(runs.get(), 16);
        }
    });
}

/// Has this thread wait for a thief in each way, after `prepare`.
fn wait_in_every_way(prepare: impl Fn() + Sync) {
    type Way = fn(&(dyn Fn() + Sync), Box<dyn Fn() + Send + Sync>);
    let ways: [Way; 5] = [
        |mine, theirs| _ = join(mine, theirs),
        |mine, theirs| {
            scope(|s| {
                s.spawn(|_| theirs());
                mine()
            })
        },
        |mine, theirs| {
            scope(|s| {
                let fork = s.fork(theirs);
                mine();
                fork.join();
            })
        },
        |mine, theirs| by_loop(2, &|at| if at == 0 { mine() } else { theirs() }),
        |mine, theirs| {
            let task = spawn(theirs);
            mine();
            task.join();
        },
    ];
    for wait in ways {
        let gate = Gate::default();
        let pass = gate.passer();
        let mine = || {
            gate.await_arrivals(1);
            prepare();
            gate.open();
        };
        wait(
            &mine,
            Box::new(move || {
                pass();
                linger()
            }),
        );
    }
}

#[test]
fn a_waiter_leaves_spawned_tasks_alone() {
    thread_local!(static WAITING: RefCell<()> = const { RefCell::new(()) });
    on_each_kind(|pool, threads| {
        if threads == 1 {
            return;
        }
        let tasks = Mutex::new(Vec::new());
        let is_on_the_waiter = || WAITING.with(|waiting| waiting.try_borrow_mut().is_err());
        let spawn_some = || tasks.lock().unwrap().extend([(); 4].map(|()| spawn(is_on_the_waiter)));
        pool.invoke(|| WAITING.with_borrow(|()| wait_in_every_way(spawn_some)));
        assert!(!tasks.into_inner().unwrap().into_iter().any(|task| task.join()));
    });
}

#[test]
fn a_joiner_runs_no_task_that_the_joined_one_spawned() {
    on_each_kind(|pool, _| {
        let lock = std::sync::Arc::new(Mutex::new(7));
        let wanted = lock.clone();
        let grandchild = pool.invoke(|| {
            let _held = lock.lock().unwrap();
            spawn(|| {
                let grandchild = spawn(move || *wanted.lock().unwrap());
                linger();
                grandchild
            })
            .join()
        });
        assert_eq!(grandchild.join(), 7);
    });
}

#[test]
fn a_joiner_runs_no_sibling_of_the_joined_fork() {
    struct Lock(Option<&'static Mutex<()>>);
    impl RecursiveTask for Lock {
        type Output = bool;
        fn compute(self) -> bool {
            linger();
            self.0.is_some_and(|lock| lock.lock().is_ok())
        }
    }
    static LOCK: Mutex<()> = Mutex::new(());
    on_each_kind(|pool, _| {
        pool.invoke(|| {
            let held = LOCK.lock().unwrap();
            let [older, joined, newer] = [Some(&LOCK), None, Some(&LOCK)].map(|it| Lock(it).fork());
            assert!(!joined.join());
            drop(held);
            assert!(older.join() && newer.join());
        });
    });
}

#[test]
fn a_call_returns_while_every_pool_thread_is_busy() {
    alone(|| {
        for threads in POOL_SIZES {
            Pool::builder().threads(threads).replace_global().unwrap();
            let (busy, items) = (occupy(Pool::global()), Counter::default());
            EVERY_CALL.iter().for_each(|call| call(100, &|_| _ = items.bump()));
            assert_eq!(items.get(), 100 * EVERY_CALL.len());
            assert_eq!((fib(15), Fib(12).compute()), (610, 144));
            let mut numbers = scrambled(100_000);
            fj_algos::merge_sort(&mut numbers);
            assert!(numbers.is_sorted());
            busy.open();
        }
    });
}

#[test]
fn a_detached_task_never_delays_the_call_that_spawned_it() {
    on_each_size(|pool, threads| {
        for call in EVERY_CALL {
            let (gate, items) = (Gate::default(), 2 * threads);
            pool.invoke(|| call(items, &|_| drop(spawn(gate.passer()))));
            gate.open();
            gate.await_arrivals(items);
            assert!(pool.await_quiescence(PATIENCE));
        }
    });
}
