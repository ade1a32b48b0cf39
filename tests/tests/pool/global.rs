//! The global pool.

use crate::rig::*;
use fj_core::{BuildError, Pool, current_num_threads, join, spawn};
use fj_tests::{PATIENCE, wait_until};
use std::thread;

const OURS: &str = "FJ_NUM_THREADS";
const RAYONS: &str = "RAYON_NUM_THREADS";

fn cores() -> usize {
    thread::available_parallelism().unwrap().get()
}

/// Checks the default size under `variables`, and that each of `warned` is named once.
fn assert_default(variables: &[(&str, &str)], threads: usize, warned: &[&str]) {
    let stderr = alone_with(variables, move || {
        assert_eq!(join(current_num_threads, || Pool::global().threads()), (threads, threads));
        assert_eq!(Pool::builder().build().unwrap().threads(), threads);
    });
    let Some(stderr) = stderr else { return };
    for name in [OURS, RAYONS] {
        let warnings = stderr.lines().filter(|line| line.contains(name)).count();
        assert_eq!(warnings, usize::from(warned.contains(&name)), "{variables:?}: {stderr}");
    }
}

#[test]
fn the_default_size_is_ours_then_rayons_then_the_cores() {
    assert_default(&[], cores(), &[]);
    assert_default(&[(OURS, "37")], 37, &[]);
    assert_default(&[(RAYONS, "41")], 41, &[]);
    assert_default(&[(OURS, "37"), (RAYONS, "41")], 37, &[]);
    assert_default(&[(OURS, ""), (RAYONS, "0")], cores(), &[]);
}

#[test]
fn a_value_that_is_no_count_gets_one_warning() {
    for value in ["many", "-1", "2.5", "32768", "99999999999999999999999"] {
        assert_default(&[(OURS, value)], cores(), &[OURS]);
    }
    assert_default(&[(OURS, "many"), (RAYONS, "41")], 41, &[OURS]);
    assert_default(&[(OURS, "many"), (RAYONS, "more")], cores(), &[OURS, RAYONS]);
}

#[test]
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn the_default_size_respects_affinity() {
    alone(|| {
        // SAFETY: all zeros is an empty set, and the call is given the set's own size.
        unsafe {
            let mut one_core = std::mem::zeroed();
            libc::CPU_SET(libc::sched_getcpu() as usize, &mut one_core);
            assert_eq!(libc::sched_setaffinity(0, size_of_val(&one_core), &one_core), 0);
        }
        assert_eq!(current_num_threads(), 1);
    });
}

#[test]
fn the_global_pool_is_built_once_even_after_the_default_was_used() {
    alone(|| {
        use_every_call();
        assert!(matches!(
            Pool::builder().threads(0).build_global(),
            Err(BuildError::ThreadCount(0))
        ));
        Pool::builder().threads(37).build_global().unwrap();
        let again = Pool::builder().threads(5).build_global();
        assert!(matches!(again, Err(BuildError::GlobalAlreadyBuilt)));
        assert_eq!(join(current_num_threads, || spawn(current_num_threads).join()), (37, 37));
    });
}

#[test]
fn one_of_many_racing_builds_wins() {
    alone(|| {
        let build =
            |threads| move || Pool::builder().threads(threads).build_global().map(|()| threads);
        let builds = Vec::from_iter((1..=16).map(|threads| thread::spawn(build(threads))));
        let winners = Vec::from_iter(builds.into_iter().flat_map(|it| it.join().unwrap()));
        assert_eq!(winners, [current_num_threads()]);
    });
}

#[test]
fn work_finishes_in_the_pool_that_was_replaced() {
    alone(|| {
        let exits = Counter::default();
        let bump = exits.bumper();
        Pool::builder().threads(3).on_exit(move |_| bump()).build_global().unwrap();
        let (busy, queued) = (occupy(Pool::global()), spawn(current_num_threads));
        let replace = || {
            Pool::builder().threads(5).replace_global().unwrap();
            (current_num_threads(), spawn(current_num_threads))
        };
        let ((inside, spawned), _) = join(replace, || ());
        assert_eq!((current_num_threads(), spawn(current_num_threads).join()), (5, 5));
        busy.open();
        assert_eq!((inside, queued.join(), spawned.join()), (3, 3, 3));
        wait_until("the old threads have exited", || exits.get() >= 3);
    });
}

#[test]
fn replacing_the_pool_under_load_loses_nothing() {
    alone(|| {
        let runs = Counter::default();
        let call = || {
            for _ in 0..20 {
                use_every_call();
                Pool::global().execute(runs.bumper()).unwrap();
            }
        };
        thread::scope(|s| {
            let callers = [(); 3].map(|()| s.spawn(call));
            let mut pools = (1..=4).flat_map(|size| [named(size), Pool::builder().threads(size)]);
            wait_until("the callers have finished", || {
                pools.next().unwrap_or_else(|| named(2)).replace_global().unwrap();
                callers.iter().all(|caller| caller.is_finished())
            });
        });
        runs.await_count(60);
    });
}

#[test]
fn the_global_pool_cannot_be_shut_down() {
    alone(|| {
        Pool::global().shutdown();
        Pool::global().shutdown_now();
        assert_eq!(Pool::global().submit(|| 7).unwrap().join(), 7);
        assert!(Pool::global().await_quiescence(PATIENCE) && !Pool::global().is_shutdown());
    });
}
