//! Sandboxes that refuse a system call. Each filter binds one child process of its test.

use crate::rig::*;
use crate::stealing::{meet_after_many_joins, meet_by};
use fj_tests::{PATIENCE, POOL_SIZES, pool};
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

fn filter(calls: &[libc::c_long], error: libc::c_int) -> BpfProgram {
    let rules = calls.iter().map(|&call| (call, Vec::new())).collect();
    let (refuse, machine) = (SeccompAction::Errno(error as u32), std::env::consts::ARCH.try_into());
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, refuse, machine.unwrap());
    filter.unwrap().try_into().unwrap()
}

fn refuse_membarrier(error: libc::c_int) {
    seccompiler::apply_filter_all_threads(&filter(&[libc::SYS_membarrier], error)).unwrap();
}

/// Binds this thread only.
fn refuse_new_threads() {
    seccompiler::apply_filter(&filter(&[libc::SYS_clone, libc::SYS_clone3], libc::EAGAIN)).unwrap();
    assert!(std::thread::Builder::new().spawn(|| ()).is_err());
}

#[test]
fn work_is_stealable_on_a_kernel_without_membarrier() {
    alone(|| {
        refuse_membarrier(libc::ENOSYS);
        on_each_kind(|pool, threads| {
            pool.invoke(|| (meet_after_many_joins(threads), use_every_call()));
            assert_eq!(pool.stats().barriers, 0);
        });
    });
}

#[test]
fn results_are_right_when_membarrier_is_refused_between_calls() {
    alone(|| {
        let pools = POOL_SIZES.map(pool);
        pools.iter().for_each(|pool| pool.invoke(|| meet_after_many_joins(pool.threads())));
        refuse_membarrier(libc::EPERM);
        for pool in &pools {
            pool.invoke(|| by_joins(8, &|_| assert_eq!((fib(18), linger()), (2584, ()))));
            pool.invoke(use_every_call);
        }
    });
}

#[test]
fn results_are_right_when_membarrier_is_refused_during_a_call() {
    alone(|| {
        pool(8).invoke(|| {
            meet_after_many_joins(8);
            let item = |at| {
                (at == 20).then(|| refuse_membarrier(libc::EPERM));
                assert_eq!((fib(18), linger(), fib(18)), (2584, (), 2584));
            };
            by_joins(40, &item);
        });
    });
}

#[test]
fn work_finishes_on_a_caller_that_can_start_no_thread() {
    alone(|| {
        let pools = POOL_SIZES.map(pool);
        let without_threads = || {
            refuse_new_threads();
            use_every_call();
            for pool in &pools {
                pool.invoke(use_every_call);
                assert_eq!(pool.submit(|| fib(10)).unwrap().join(), 55);
                assert_eq!(block_on(pool.submit(|| fib(10)).unwrap()).unwrap(), 55);
                let runs = Counter::default();
                pool.execute(runs.bumper()).unwrap();
                assert!(pool.await_quiescence(PATIENCE));
                assert_eq!((runs.get(), pool.stats().threads_started), (1, 0));
            }
            assert!(named(2).build().is_err());
        };
        std::thread::scope(|s| _ = s.spawn(without_threads));
        pools.iter().for_each(|pool| pool.invoke(|| meet_by(by_joins, pool.threads())));
    });
}
