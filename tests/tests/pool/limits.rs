//! A pool's size and `limit` both hold.

use crate::rig::*;
use crate::stealing::meet_by;
use fj_core::{Completer, RecursiveTask, blocking, join, limit, scope, spawn};
use fj_tests::{PATIENCE, fail, panic_message, pool, watchdog};
use std::sync::Mutex;
use std::thread;

struct Visit(Gauge);

impl RecursiveTask for Visit {
    type Output = ();
    fn compute(self) {
        self.0.visit();
    }
}

#[test]
fn handed_work_runs_on_no_more_threads_than_the_pool_has() {
    on_each_kind(|pool, threads| {
        let gauge = Gauge::default();
        let work = || {
            let gauge = gauge.clone();
            move || by_joins(4, &|_| gauge.visit())
        };
        thread::scope(|s| {
            for _ in 0..threads + 4 {
                s.spawn(|| {
                    pool.execute(work()).unwrap();
                    pool.invoke(work());
                    pool.submit(work()).unwrap().join();
                });
            }
        });
        assert!(pool.await_quiescence(PATIENCE));
        gauge.assert_at_most(threads);
    });
}

#[test]
fn invoke_and_join_wait_for_a_turn_on_a_full_pool() {
    on_each_kind(|pool, _| {
        let (busy, runs) = (occupy(pool), Counter::default());
        thread::scope(|s| {
            s.spawn(|| pool.invoke(runs.bumper()));
            s.spawn(|| pool.submit(runs.bumper()).unwrap().join());
            linger();
            let early = runs.get();
            busy.open();
            assert_eq!(early, 0);
        });
        assert_eq!(runs.get(), 2);
    });
}

#[test]
fn a_limit_covers_nested_joins_scopes_and_loops() {
    on_each_kind(|pool, threads| {
        for (call, most) in EVERY_CALL.into_iter().zip([2, 3].into_iter().cycle()) {
            let gauge = Gauge::default();
            let item = |at: usize| EVERY_CALL[at](3, &|_| gauge.visit());
            pool.invoke(|| limit(most, || call(EVERY_CALL.len(), &item)));
            gauge.assert_at_most(most.min(threads));
        }
    });
}

#[test]
fn a_limit_covers_forks_and_completers() {
    on_each_kind(|pool, threads| {
        let gauge = Gauge::default();
        let gauges = vec![gauge.clone(); 20];
        let fork_all = |root: &Completer<()>| {
            for gauge in gauges {
                drop(Visit(gauge.clone()).fork());
                root.fork(move |_| gauge.visit());
            }
        };
        pool.invoke(|| limit(3, || Completer::start(fork_all, || ()).join()));
        assert!(pool.await_quiescence(PATIENCE));
        gauge.assert_at_most(threads.min(3));
    });
}

#[test]
fn a_limit_covers_calls_into_a_pool() {
    on_each_kind(|pool, _| {
        let gauge = Gauge::default();
        limit(2, || pool.invoke(|| by_loop(40, &|_| gauge.visit())));
        gauge.assert_at_most(2);
    });
}

#[test]
fn a_limit_lets_in_as_many_threads_as_it_says() {
    on_each_kind(|pool, threads| {
        for most in [threads.div_ceil(2), threads, usize::MAX] {
            for call in EVERY_CALL {
                pool.invoke(|| limit(most, || meet_by(call, most.min(threads))));
            }
        }
    });
}

#[test]
fn nested_limits_all_apply() {
    on_each_size(|pool, _| {
        for (outer, inner) in [(3, 2), (2, 5)] {
            let all = Gauge::default();
            let item = |_| {
                let own = Gauge::default();
                limit(inner, || {
                    by_joins(8, &|at| if at % 2 == 0 { all.visit() } else { own.visit() })
                });
                own.assert_at_most(inner.min(outer));
            };
            pool.invoke(|| limit(outer, || by_loop(6, &item)));
            all.assert_at_most(outer);
        }
    });
}

#[test]
fn a_limit_of_one_is_the_serial_program() {
    on_each_kind(|pool, _| {
        for call in EVERY_CALL {
            let log = Mutex::new(Vec::new());
            let note = |at| {
                thread::yield_now();
                log.lock().unwrap().push((at, thread::current().id()));
            };
            let caller = pool.invoke(|| {
                limit(1, || call(10, &|outer| call(10, &|inner| note(10 * outer + inner))));
                thread::current().id()
            });
            assert_eq!(log.into_inner().unwrap(), Vec::from_iter((0..100).map(|at| (at, caller))));
        }
    });
}

#[test]
fn forks_under_a_limit_of_one_run_in_the_order_made() {
    on_each_size(|pool, _| {
        let order = Counter::default();
        let fork_both = || {
            scope(|s| {
                let (first, second) = (s.fork(|| order.bump()), s.fork(|| order.bump()));
                (second.join(), first.join())
            })
        };
        assert_eq!(pool.invoke(|| limit(1, fork_both)), (1, 0));
    });
}

#[test]
fn a_limit_does_not_cover_detached_tasks() {
    on_each_kind(|pool, threads| {
        pool.invoke(|| limit(1, || spawn(move || meet_by(by_joins, threads)).join()));
    });
}

#[test]
fn a_limit_ends_with_its_call_even_by_a_panic() {
    on_each_kind(|pool, threads| {
        pool.invoke(|| {
            assert_eq!(panic_message(|| limit(1, || fail("limited"))), "limited");
            meet_by(by_joins, threads);
        });
    });
}

#[test]
fn waiters_that_fill_a_limit_do_not_starve_the_fork_that_they_wait_for() {
    watchdog("the limit", || {
        let (first, second, resumed) = (Counter::default(), Counter::default(), Counter::default());
        let join_a_tree = || {
            second.bump();
            resumed.await_count(1);
            // A fork from outside the limit is out of the joiner's reach, so that has to block.
            let (send, receive) = std::sync::mpsc::channel();
            let tree = Completer::start(move |root| send.send(root.clone()).unwrap(), || 7);
            let forker = spawn(move || receive.recv().unwrap().fork(|_| ()));
            (tree.join(), forker.join()).0
        };
        // The caller blocks, so that a thief and its thief get in, and comes back as a third.
        let block = || (first.await_count(1), blocking(|| second.await_count(1)), resumed.bump());
        let thief = || (first.bump(), join(|| second.await_count(1), join_a_tree)).1;
        assert_eq!(pool(8).invoke(|| limit(2, || join(block, thief))).1.1, 7);
    });
}

#[test]
fn a_limit_of_zero_is_refused() {
    assert!(panic_message(|| limit(0, || ())).contains("at least 1"));
}
