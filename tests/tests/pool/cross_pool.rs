//! Calls from one pool into another.

use crate::rig::*;
use fj_core::{Pool, current_num_threads, join};
use fj_tests::{POOL_SIZES, watchdog};
use std::sync::{Arc, Barrier, Mutex};
use std::thread;

/// Runs `test` on two pools of each size, in each pairing of kinds.
fn on_each_pair(test: fn(&Arc<Pool>, &Arc<Pool>, usize)) {
    for threads in POOL_SIZES {
        for are_named in [[false, false], [false, true], [true, false], [true, true]] {
            watchdog(&format!("{threads} threads each, named: {are_named:?}"), move || {
                let [a, b] = are_named.map(|is_named| match is_named {
                    true => named(threads).build().unwrap(),
                    false => fj_tests::pool(threads),
                });
                test(&Arc::new(a), &Arc::new(b), threads);
            });
        }
    }
}

#[test]
fn a_call_may_come_back_to_its_pool() {
    on_each_pair(|a, b, _| {
        assert_eq!(a.invoke(|| b.invoke(|| a.invoke(|| b.invoke(|| a.invoke(|| fib(10)))))), 55);
    });
}

#[test]
fn a_call_may_come_back_from_every_thread_at_once() {
    on_each_pair(|a, b, threads| {
        let (in_a, in_b, calls) =
            (Barrier::new(threads), Barrier::new(threads), Counter::default());
        let come_back = |_| {
            in_b.wait();
            a.invoke(|| calls.bump());
        };
        a.invoke(|| {
            by_joins(threads, &|at| {
                in_a.wait();
                b.invoke(|| come_back(at))
            })
        });
        assert_eq!(calls.get(), threads);
    });
}

#[test]
fn the_other_pools_thieves_may_come_back_too() {
    on_each_pair(|a, b, threads| {
        let (all, calls) = (Barrier::new(threads), Counter::default());
        let come_back = |_| _ = (all.wait(), a.invoke(|| calls.bump()));
        a.invoke(|| b.invoke(|| by_joins(threads, &come_back)));
        assert_eq!(calls.get(), threads);
    });
}

/// Fills both pools, and has every thread of each `call` the other.
fn call_both_ways(a: &Arc<Pool>, b: &Arc<Pool>, threads: usize, call: fn(&Pool) -> u64) {
    let both_full = Barrier::new(2 * threads);
    let cross = |from: &Pool, to: &Pool| {
        from.invoke(|| {
            by_joins(threads, &|_| {
                both_full.wait();
                assert_eq!(call(to), 8);
            })
        });
    };
    thread::scope(|s| {
        s.spawn(|| cross(a, b));
        cross(b, a);
    });
}

#[test]
fn two_full_pools_may_invoke_each_other() {
    on_each_pair(|a, b, threads| call_both_ways(a, b, threads, |to| to.invoke(|| fib(6))));
}

#[test]
fn two_full_pools_may_join_tasks_of_each_other() {
    on_each_pair(|a, b, threads| {
        call_both_ways(a, b, threads, |to| to.submit(|| fib(6)).unwrap().join());
    });
}

#[test]
fn a_task_may_be_submitted_back_and_joined() {
    on_each_pair(|a, b, _| {
        let back = Arc::clone(a);
        let there = move || back.submit(|| fib(6)).unwrap().join();
        assert_eq!(a.invoke(|| b.submit(there).unwrap().join()), 8);
    });
}

#[test]
fn named_pools_without_spares_may_call_each_other() {
    watchdog("no spares", || {
        let [a, b] = [(); 2].map(|()| Arc::new(named(1).max_spare_threads(0).build().unwrap()));
        assert_eq!(a.invoke(|| b.invoke(|| a.invoke(|| fib(6)))), 8);
        call_both_ways(&a, &b, 1, |to| to.invoke(|| fib(6)));
    });
}

#[test]
fn a_mutex_may_be_held_across_a_call_into_another_pool() {
    on_each_pair(|a, b, _| {
        let count = Mutex::new(0);
        let item = |_| {
            let mut count = count.lock().unwrap();
            *count += b.invoke(|| fib(6));
        };
        a.invoke(|| by_loop(50, &item));
        assert_eq!(count.into_inner().unwrap(), 400);
    });
}

#[test]
fn nested_calls_use_the_innermost_pool() {
    with_each_builder(|builder, threads| {
        let (outer, inner) = (builder().build().unwrap(), builder().threads(3).build().unwrap());
        let sizes = || join(current_num_threads, || fj_core::spawn(current_num_threads).join());
        let seen = outer.invoke(|| [sizes(), inner.invoke(sizes), sizes()]);
        assert_eq!(seen, [(threads, threads), (3, 3), (threads, threads)]);
    });
}
