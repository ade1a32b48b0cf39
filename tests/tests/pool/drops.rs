//! Every value is dropped exactly once.

use crate::rig::*;
use fj_core::{Completer, RecursiveTask, invoke_all, join, scope};
use fj_tests::{Ledger, PATIENCE, Tracked, fail, panic_message};
use std::mem::forget;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Returns its value, or panics with it if it is `true`.
struct Step(Tracked<bool>);

impl RecursiveTask for Step {
    type Output = Tracked<bool>;

    fn compute(self) -> Tracked<bool> {
        std::thread::sleep(std::time::Duration::from_micros(100));
        if self.0.value { resume_unwind(Box::new(self.0)) } else { self.0 }
    }
}

#[test]
fn closures_results_and_payloads_are_dropped_whichever_steps_panic() {
    let calls: [fn([Step; 3]); 6] = [
        |[a, b, c]| drop(join(|| a.compute(), || join(|| b.compute(), || c.compute()))),
        |steps| scope(|s| steps.into_iter().for_each(|it| s.spawn(|_| drop(it.compute())))),
        |steps| drop(scope(|s| steps.map(|it| s.fork(|| it.compute())).map(|it| it.join()))),
        |steps| drop(invoke_all(steps)),
        |steps| drop(steps.map(Step::fork).map(|task| task.join())),
        |[a, b, c]| {
            let body = |root: &Completer<_>| {
                root.nest(|| drop(a.compute())).fork(|_| drop(b.compute()));
            };
            drop(Completer::start(body, || c.compute()).join());
        },
    ];
    with_each_builder(move |builder, _| {
        let (pool, ledger) = (builder().on_panic(drop).build().unwrap(), Ledger::default());
        for (call, bad) in calls.iter().flat_map(|call| (0..8).map(move |bad| (call, bad))) {
            let steps = [1, 2, 4].map(|bit| Step(ledger.track(bad & bit != 0)));
            let outcome = catch_unwind(AssertUnwindSafe(|| pool.invoke(|| call(steps))));
            assert_eq!(outcome.is_err(), bad != 0);
        }
        assert!(pool.await_quiescence(PATIENCE));
        ledger.assert_each_dropped_once();
    });
}

#[test]
fn a_result_that_nobody_takes_is_dropped() {
    on_each_kind(|pool, _| {
        let ledger = Ledger::default();
        for is_done_first in [false, true].repeat(50) {
            let value = ledger.track(());
            let task = pool.submit(|| value).unwrap();
            assert!(!is_done_first || task.wait_timeout(PATIENCE));
        }
        assert!(pool.await_quiescence(PATIENCE));
        ledger.assert_each_dropped_once();
    });
}

#[test]
fn a_scoped_result_never_outlives_its_scope() {
    on_each_kind(|pool, _| {
        let ledger = Ledger::default();
        let forget_many = |then: fn()| {
            scope(|s| {
                for _ in 0..200 {
                    forget(s.fork(|| ledger.track(())));
                    forget(s.fork(|| s.fork(|| ledger.track(()))));
                    drop(s.fork(|| ledger.track(())));
                }
                then();
            });
        };
        pool.invoke(|| {
            forget_many(|| ());
            ledger.assert_each_dropped_once();
            assert_eq!(panic_message(|| forget_many(|| fail("body"))), "body");
            ledger.assert_each_dropped_once();
        });
    });
}

#[test]
fn a_forgotten_results_destructor_may_panic() {
    struct Bomb(#[expect(dead_code)] Tracked<()>);
    impl Drop for Bomb {
        fn drop(&mut self) {
            fail("in a destructor");
        }
    }
    on_each_kind(|pool, _| {
        let ledger = Ledger::default();
        let body = || scope(|s| (0..5).for_each(|_| forget(s.fork(|| Bomb(ledger.track(()))))));
        _ = catch_unwind(AssertUnwindSafe(|| pool.invoke(body)));
        ledger.assert_each_dropped_once();
    });
}

#[test]
fn closures_that_never_run_are_dropped() {
    on_each_kind(|pool, _| {
        let (ledger, busy) = (Ledger::default(), occupy(pool));
        let work = || {
            let value = ledger.track(());
            move || drop(value)
        };
        let [cancelled, _stopped] = [(); 2].map(|()| pool.submit(work()).unwrap());
        pool.execute(work()).unwrap();
        assert!(cancelled.cancel());
        pool.shutdown_now();
        assert!(pool.submit(work()).is_err() && pool.execute(work()).is_err());
        busy.open();
        assert!(pool.await_quiescence(PATIENCE));
        ledger.assert_each_dropped_once();
    });
}
