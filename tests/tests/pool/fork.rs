//! The child of `fork()`, which has none of its parent's threads.
#![allow(unsafe_code)]

use crate::rig::*;
use crate::stealing::meet_after_many_joins;
use fj_core::Pool;
use fj_tests::PATIENCE;
use std::panic::{AssertUnwindSafe, catch_unwind};

fn in_a_child(work: impl FnOnce()) {
    let mut status = 0;
    // SAFETY: the child runs `work` and exits without returning; `status` outlives the wait.
    unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::alarm(PATIENCE.as_secs() as u32);
            libc::_exit(catch_unwind(AssertUnwindSafe(work)).is_err().into());
        }
        assert_eq!(libc::waitpid(child, &mut status, 0), child);
    }
    assert!(libc::WTERMSIG(status) != libc::SIGALRM, "the child hangs");
    assert_eq!(status, 0, "the child failed");
}

#[test]
fn the_global_pool_works_in_parallel_in_children_and_theirs() {
    alone(|| {
        Pool::builder().threads(4).build_global().unwrap();
        let work = || {
            meet_after_many_joins(4);
            use_every_call()
        };
        work();
        in_a_child(|| {
            work();
            in_a_child(work)
        });
        work();
    });
}

#[test]
fn a_pool_that_was_busy_works_and_ends_in_the_child() {
    alone(|| {
        on_each_kind(|pool, threads| {
            let (busy, runs) = (occupy(pool), Counter::default());
            pool.execute(runs.bumper()).unwrap();
            in_a_child(|| {
                pool.invoke(|| (meet_after_many_joins(threads), use_every_call()));
                assert!(pool.submit(|| ()).unwrap().wait_timeout(PATIENCE));
                pool.shutdown();
                assert!(pool.await_termination(PATIENCE));
                assert_eq!(runs.get(), 0, "the parent's task ran in the child too");
            });
            busy.open();
            runs.await_count(1);
        });
    });
}

#[test]
fn a_child_works_whatever_the_parents_threads_were_doing() {
    alone(|| {
        Pool::builder().threads(4).build_global().unwrap();
        let stop = Counter::default();
        let stopped = stop.clone();
        let churn = std::thread::spawn(move || {
            while stopped.get() == 0 {
                use_every_call();
            }
        });
        (0..30).for_each(|_| in_a_child(use_every_call));
        stop.bump();
        churn.join().unwrap();
    });
}
