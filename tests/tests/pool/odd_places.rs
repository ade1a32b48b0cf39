//! Calls from destructors and from async code.

use crate::rig::*;
use crate::shutdown::AtExit;
use fj_core::{Pool, spawn};
use fj_tests::{PATIENCE, fail, panic_message};
use std::sync::Arc;
use std::thread;

#[test]
fn a_thread_locals_destructor_may_make_calls() {
    with_each_builder(|builder, _| {
        let (pool, done) = (Arc::new(builder().build().unwrap()), Counter::default());
        // Destructors run in an order that depends on which thread-local was used first.
        for [before, after] in [[false, false], [true, false], [false, true]] {
            let (pool, bump) = (Arc::clone(&pool), done.bumper());
            let calls = move || {
                use_every_call();
                pool.invoke(use_every_call);
                assert_eq!(pool.submit(|| 7).unwrap().join(), 7);
            };
            let thread = thread::spawn(move || {
                let last_calls = calls.clone();
                before.then(&calls);
                AtExit::set(move || {
                    last_calls();
                    bump()
                });
                after.then(&calls);
            });
            thread.join().unwrap();
        }
        assert_eq!(done.get(), 3);
    });
}

#[test]
fn a_pool_threads_own_destructors_may_make_calls() {
    with_each_builder(|builder, _| {
        let (pool, done) = (Arc::new(builder().build().unwrap()), Counter::default());
        let (own, bump) = (Arc::clone(&pool), done.bumper());
        let calls = move || {
            use_every_call();
            own.invoke(use_every_call);
            bump()
        };
        pool.execute(|| AtExit::set(calls)).unwrap();
        pool.shutdown();
        assert!(pool.await_termination(PATIENCE));
        assert_eq!(done.get(), 1);
    });
}

#[test]
fn a_destructor_may_make_calls_during_unwinding() {
    struct Cleanup<'a>(&'a Pool, &'a Counter);
    impl Drop for Cleanup<'_> {
        fn drop(&mut self) {
            use_every_call();
            self.0.invoke(use_every_call);
            assert_eq!(panic_message(|| by_joins(2, &|_| fail("inner"))), "inner");
            self.1.bump();
        }
    }
    on_each_kind(|pool, _| {
        let done = Counter::default();
        let unwind = |_| {
            let _cleanup = Cleanup(pool, &done);
            fail("outer");
        };
        assert_eq!(panic_message(|| unwind(0)), "outer");
        assert_eq!(panic_message(|| pool.invoke(|| by_joins(2, &unwind))), "outer");
        assert_eq!(panic_message(|| pool.invoke(|| by_scope(2, &unwind))), "outer");
        assert_eq!(done.get(), 5);
    });
}

#[test]
fn the_destructors_of_cancelled_closures_and_untaken_results_may_use_the_pool() {
    struct Reenter(Arc<Pool>, Counter);
    impl Drop for Reenter {
        fn drop(&mut self) {
            _ = (self.0.stats(), self.0.execute(|| ()), self.0.invoke(|| fib(5)));
            self.1.bump();
        }
    }
    with_each_builder(|builder, _| {
        let (pool, drops) = (Arc::new(builder().build().unwrap()), Counter::default());
        for is_cancelled in [false, true].repeat(10) {
            let value = Reenter(Arc::clone(&pool), drops.clone());
            let task = pool.submit(|| value).unwrap();
            is_cancelled.then(|| task.cancel());
        }
        pool.shutdown_now();
        drops.await_count(20);
    });
}

#[test]
fn an_executors_thread_may_make_calls_between_awaits() {
    on_each_kind(|pool, _| {
        let sum = block_on(async {
            let first = pool.submit(|| fib(10)).unwrap();
            use_every_call();
            let second = pool.invoke(|| spawn(|| fib(11)));
            first.await.unwrap() + second.await.unwrap() + pool.invoke(|| fib(12))
        });
        assert_eq!(sum, 55 + 89 + 144);
    });
}
