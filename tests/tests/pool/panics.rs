//! Where panics go.

use crate::rig::*;
use fj_core::{Pool, RecursiveTask, TaskError, invoke_all, join, scope, spawn};
use fj_iter::prelude::*;
use fj_tests::{PATIENCE, fail, panic_message};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc;

#[test]
fn the_caller_gets_the_original_payload_and_the_pool_goes_on() {
    struct Payload(usize);
    on_each_kind(|pool, threads| {
        for (call, bad) in EVERY_CALL.into_iter().flat_map(|call| [0, 7, 15].map(|at| (call, at))) {
            let item = |at| _ = (at == bad).then(|| resume_unwind(Box::new(Payload(at))));
            let payload = catch_unwind(|| pool.invoke(|| call(16, &item))).unwrap_err();
            assert_eq!(payload.downcast::<Payload>().unwrap().0, bad);
        }
        pool.invoke(|| crate::stealing::meet_by(by_joins, threads));
    });
}

#[test]
fn a_panic_arrives_only_after_all_borrowed_work_has_ended() {
    on_each_kind(|pool, threads| {
        for call in EVERY_CALL {
            let (begun, ended) = (Counter::default(), Counter::default());
            let item = |_| {
                if begun.bump() == 0 {
                    begun.await_count(threads);
                    fail("first");
                }
                linger();
                ended.bump();
            };
            assert_eq!(panic_message(|| pool.invoke(|| call(threads, &item))), "first");
            assert_eq!(ended.get(), threads - 1);
        }
    });
}

#[test]
fn joins_and_scopes_run_the_rest_of_their_work() {
    on_each_kind(|pool, _| {
        for call in [by_joins, by_scope] {
            let runs = Counter::default();
            let item = |_| {
                runs.bump();
                fail("each")
            };
            assert_eq!(panic_message(|| pool.invoke(|| call(50, &item))), "each");
            assert_eq!(runs.get(), 50);
        }
    });
}

#[test]
fn when_both_halves_panic_the_first_is_resumed() {
    on_each_kind(|pool, _| {
        let both = || {
            join(
                || {
                    linger();
                    fail("first")
                },
                || fail("second"),
            )
        };
        assert_eq!(panic_message(|| pool.invoke(both)), "first");
    });
}

#[test]
fn a_scope_whose_body_panics_still_runs_its_tasks() {
    on_each_kind(|pool, _| {
        let runs = Counter::default();
        let body = || {
            scope(|s| {
                (0..9).for_each(|_| s.spawn(|_| _ = runs.bump()));
                fail("body")
            })
        };
        assert_eq!((panic_message(|| pool.invoke(body)), runs.get()), ("body".into(), 9));
    });
}

#[test]
fn a_scoped_forks_panic_goes_to_its_joiner_or_else_the_scope() {
    on_each_kind(|pool, _| {
        pool.invoke(|| {
            let joined = scope(|s| s.fork(|| fail("joined")).try_join());
            assert!(matches!(joined, Err(TaskError::Panicked(_))));
            let forget = || scope(|s| std::mem::forget(s.fork(|| fail("forgotten"))));
            assert_eq!(panic_message(forget), "forgotten");
        });
    });
}

#[test]
fn a_panic_stops_an_endless_loop() {
    on_each_kind(|pool, _| {
        let items = Counter::default();
        let item = |_| _ = (items.bump() == 10_000).then(|| fail("enough"));
        let endless = || (0..u64::MAX).into_fj_par_iter().for_each(item);
        assert_eq!(panic_message(|| pool.invoke(endless)), "enough");
    });
}

#[test]
fn forks_and_invoke_all_pass_panics_on() {
    struct Bad;
    impl RecursiveTask for Bad {
        type Output = ();
        fn compute(self) {
            fail("bad");
        }
    }
    on_each_kind(|pool, _| {
        pool.invoke(|| {
            assert_eq!(panic_message(|| Bad.fork().join()), "bad");
            assert!(matches!(Bad.fork().try_join(), Err(TaskError::Panicked(_))));
            assert_eq!(panic_message(|| invoke_all([Bad, Bad, Bad])), "bad");
        });
    });
}

#[test]
fn the_handler_gets_exactly_the_panics_that_nobody_joins() {
    with_each_builder(|builder, _| {
        let (report, reports) = mpsc::channel();
        let handler = move |payload: Box<dyn std::any::Any + Send>| {
            report.send(*payload.downcast::<&str>().unwrap()).unwrap();
        };
        let pool = builder().on_panic(handler).build().unwrap();
        pool.execute(|| fail("executed")).unwrap();
        pool.invoke(|| drop(spawn(|| fail("spawned"))));
        let finished = pool.submit(|| fail("finished first")).unwrap();
        assert!(finished.wait_timeout(PATIENCE));
        drop(finished);
        assert_eq!(panic_message(|| pool.submit(|| fail("joined")).unwrap().join()), "joined");
        assert!(pool.await_quiescence(PATIENCE));
        let mut reports: Vec<_> = reports.try_iter().collect();
        reports.sort_unstable();
        assert_eq!(reports, ["executed", "finished first", "spawned"]);
    });
}

#[test]
fn without_a_handler_a_detached_panic_is_printed() {
    let stderr = alone_with(&[], || {
        Pool::global().execute(|| panic!("by the macro")).unwrap();
        drop(spawn(|| fail("by resuming")));
        assert!(Pool::global().await_quiescence(PATIENCE));
        use_every_call();
    });
    assert!(stderr.is_none_or(|it| it.contains("by the macro") && it.contains("by resuming")));
}

struct Bomb;

impl Drop for Bomb {
    fn drop(&mut self) {
        fail("in a destructor");
    }
}

#[test]
fn no_panic_around_a_detached_task_ends_the_process() {
    alone(|| {
        with_each_builder(|builder, _| {
            let bad_handler = builder().on_panic(|payload| {
                drop(payload);
                fail("in the handler")
            });
            let bad_hooks = builder().on_start(|_| fail("on start")).on_exit(|_| fail("on exit"));
            for pool in [builder(), bad_handler, bad_hooks].map(|it| it.build().unwrap()) {
                pool.execute(|| fail("plain")).unwrap();
                pool.execute(|| resume_unwind(Box::new(Bomb))).unwrap();
                let gate = Gate::default();
                let pass = gate.passer();
                drop(pool.submit(move || (pass(), Bomb)).unwrap());
                gate.open();
                assert!(pool.await_quiescence(PATIENCE));

                let (busy, bomb) = (occupy(&pool), Bomb);
                pool.execute(|| drop(bomb)).unwrap();
                _ = catch_unwind(AssertUnwindSafe(|| pool.shutdown_now()));
                busy.open();
                assert!(pool.await_termination(PATIENCE));
            }
        });
    });
}

#[test]
fn a_discarded_payload_may_panic_when_it_is_dropped() {
    alone(|| {
        on_each_kind(|pool, _| {
            for call in EVERY_CALL {
                let all_fail = || call(8, &|_| resume_unwind(Box::new(Bomb)));
                let payload = catch_unwind(AssertUnwindSafe(|| pool.invoke(all_fail))).unwrap_err();
                _ = catch_unwind(AssertUnwindSafe(|| drop(payload)));
            }
            assert_eq!(pool.invoke(|| fib(10)), 55);
        });
    });
}
