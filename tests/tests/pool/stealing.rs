//! Forked work is always stealable.

use crate::rig::*;
use fj_core::plumbing::{Claims, divide};
use fj_core::{Pool, RecursiveTask, join};
use fj_tests::{POOL_SIZES, pool, watchdog};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Barrier};
use std::thread;
use std::time::Duration;

/// Runs `count` items that each wait for all the others.
pub fn meet_by(call: fn(usize, &(dyn Fn(usize) + Sync)), count: usize) {
    let (all, leaders) = (Barrier::new(count), Counter::default());
    call(count, &|_| _ = all.wait().is_leader().then(|| leaders.bump()));
    assert_eq!(leaders.get(), 1);
}

#[test]
fn as_many_slow_items_as_threads_all_overlap() {
    on_each_kind(|pool, threads| {
        EVERY_CALL.into_iter().for_each(|call| pool.invoke(|| meet_by(call, threads)));
    });
}

#[test]
fn slow_items_overlap_when_called_from_outside_any_pool() {
    alone(|| {
        for threads in POOL_SIZES {
            Pool::builder().threads(threads).replace_global().unwrap();
            EVERY_CALL.into_iter().for_each(|call| meet_by(call, threads));
        }
    });
}

#[test]
fn a_thread_that_is_slow_to_start_on_a_loop_still_gets_an_item() {
    on_each_kind(|pool, threads| {
        let count_late = |mut claims: Claims<'_, &mut [u8]>| {
            linger();
            vec![std::iter::from_fn(|| claims.next_item()).count()]
        };
        let mut items = vec![0; threads];
        let runs = pool.invoke(|| divide(&mut items[..], 1, count_late, |a, b| [a, b].concat()));
        assert_eq!(runs.iter().sum::<usize>(), threads);
        assert!(!runs.contains(&0), "{runs:?}");
    });
}

#[test]
fn forks_overlap() {
    struct Meet(Arc<Barrier>);
    impl RecursiveTask for Meet {
        type Output = bool;
        fn compute(self) -> bool {
            self.0.wait().is_leader()
        }
    }
    on_each_kind(|pool, threads| {
        let all = Arc::new(Barrier::new(threads));
        let leaders = pool.invoke(|| {
            let forks: Vec<_> = (0..threads).map(|_| Meet(all.clone()).fork()).collect();
            forks.into_iter().map(|fork| usize::from(fork.join())).sum::<usize>()
        });
        assert_eq!(leaders, 1);
    });
}

#[test]
fn a_join_wakes_a_pool_however_long_it_has_slept() {
    on_each_kind(|pool, threads| {
        for micros in [0, 30, 100, 300, 1000, 3000, 10_000, 30_000, 200_000] {
            thread::sleep(Duration::from_micros(micros));
            pool.invoke(|| meet_by(by_joins, threads.min(2)));
        }
    });
}

/// A thread that joins undisturbed stops fencing, so a thief has to force it to.
pub fn meet_after_many_joins(threads: usize) {
    for _ in 0..5 {
        assert_eq!(fib(19), 4181);
        meet_by(by_joins, threads);
        assert_eq!(fj_core::limit(1, || fib(19)), 4181);
        meet_by(by_loop, threads);
    }
}

#[test]
fn work_is_stealable_after_a_long_run_of_cheap_joins() {
    on_each_kind(|pool, threads| pool.invoke(|| meet_after_many_joins(threads)));
}

#[test]
fn a_waiter_wakes_to_help_with_a_late_fork() {
    on_each_kind(|pool, threads| {
        if threads == 1 {
            return;
        }
        for call in EVERY_CALL {
            let stolen = Counter::default();
            // The meeting needs every thread, the waiter included.
            let fork_late = || (stolen.bump(), linger(), meet_by(call, threads));
            pool.invoke(|| join(|| stolen.await_count(1), fork_late));
        }
    });
}

#[test]
fn the_first_half_of_a_join_runs_first_and_on_the_caller() {
    watchdog("one thread", || {
        let order = Counter::default();
        assert_eq!(pool(1).invoke(|| join(|| order.bump(), || order.bump())), (0, 1));
    });
    on_each_kind(|pool, _| {
        let id = || std::thread::current().id();
        pool.invoke(|| (0..1000).for_each(|_| assert_eq!(join(id, || ()).0, id())));
    });
}

/// One after another, the wake-ups of a large pool would take milliseconds.
#[test]
fn each_woken_thread_that_finds_work_calls_two_more() {
    const THREADS: usize = 64;
    for call in [by_joins, by_scope, by_loop] {
        let counts = watchdog("the items meet", move || {
            let (pool, all, caller) =
                (pool(THREADS), Barrier::new(THREADS), thread::current().id());
            let (thieves, shortfalls) = (AtomicUsize::new(0), Counter::default());
            let item = |_| {
                if thread::current().id() != caller {
                    let (thieves, stats) = (thieves.fetch_add(1, SeqCst) + 1, pool.stats());
                    // A searcher that is trying a seat counts twice, so a half-full pool may look full.
                    if stats.threads + stats.wakes < (2 * thieves).min(THREADS / 2) {
                        shortfalls.bump();
                    }
                }
                all.wait();
            };
            pool.invoke(|| call(THREADS, &item));
            (thieves.into_inner(), shortfalls.get())
        });
        assert_eq!(counts, (THREADS - 1, 0));
    }
}
