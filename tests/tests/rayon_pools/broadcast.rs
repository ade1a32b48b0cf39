use crate::{named, plain, pools, sorted, this_thread};
use fj_rayon_core::*;
use fj_tests::{fail, panic_message};
use std::cell::Cell;
use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Barrier, Mutex, mpsc};

#[test]
fn each_thread_answers_once_in_index_order() {
    for pool in pools() {
        let threads = pool.current_num_threads();
        let all = Barrier::new(threads);
        let answer = |context: BroadcastContext<'_>| {
            all.wait();
            assert_eq!(context.num_threads(), threads);
            assert_eq!(current_thread_index(), Some(context.index()));
            (context.index(), this_thread())
        };
        let from_inside = pool.install(|| broadcast(answer));
        assert_eq!(pool.broadcast(answer), from_inside);
        assert_eq!(pool.install(|| broadcast(answer)), from_inside);
        let (indices, ids): (Vec<_>, HashSet<_>) = from_inside.into_iter().unzip();
        assert_eq!((indices, ids.len()), ((0..threads).collect(), threads));
    }
}

#[test]
fn later_work_sees_the_thread_locals_that_a_broadcast_set() {
    thread_local!(static READY: Cell<bool> = const { Cell::new(false) });
    let other = named(1);
    for pool in pools() {
        pool.broadcast(|_| READY.set(true));
        let check = || {
            assert!(READY.get());
            other.install(|| ());
        };
        pool.join(check, check);
        pool.in_place_scope(|s| (0..100).for_each(|_| s.spawn(|_| check())));
    }
}

#[test]
fn broadcasts_nest_within_and_across_pools() {
    let (a, b) = (plain(3), named(2));
    let count = |pool: &ThreadPool| pool.broadcast(|_| 1).len();
    assert_eq!(a.broadcast(|_| count(&a)), [3; 3]);
    assert_eq!(a.broadcast(|_| b.broadcast(|_| count(&a))), [[3; 2]; 3]);
    assert_eq!(a.install(|| b.install(|| count(&a))), 3);
}

#[test]
fn threads_that_wait_in_joins_answer_broadcasts() {
    for pool in [plain(4), named(4)] {
        let reached = AtomicUsize::new(0);
        let reach = || broadcast(|_| reached.fetch_add(1, Relaxed));
        pool.scope(|s| (0..20).for_each(|_| s.spawn(|_| drop(join(reach, reach)))));
        assert_eq!(reached.into_inner(), 20 * 2 * 4);
    }
}

#[test]
fn a_panic_is_resumed_after_every_thread_has_run() {
    for pool in pools() {
        let ran = AtomicUsize::new(0);
        let run = |context: BroadcastContext<'_>| {
            ran.fetch_add(1, Relaxed);
            context.index() > 0 || fail("first")
        };
        assert_eq!(panic_message(|| pool.broadcast(run)), "first");
        assert_eq!(ran.into_inner(), pool.current_num_threads());
    }
}

#[test]
fn a_detached_broadcast_outlives_the_handle() {
    for pool in pools() {
        let (threads, (sender, indices)) = (pool.current_num_threads(), mpsc::channel());
        pool.spawn_broadcast(move |context| sender.send(context.index()).unwrap());
        drop(pool);
        assert!(sorted(indices).into_iter().eq(0..threads));
    }
}

#[test]
fn a_long_broadcast_on_one_thread_leaves_the_others_at_work() {
    let pool = plain(2);
    let (release, released) = mpsc::channel();
    let (released, (sender, done)) = (Mutex::new(released), mpsc::channel());
    pool.spawn_broadcast(move |context| {
        if context.index() == 0 {
            sender.send(released.lock().unwrap().recv()).unwrap();
        }
    });
    // Long enough for the other thread to fall asleep.
    std::thread::sleep(std::time::Duration::from_millis(150));
    pool.install(move || release.send(7).unwrap());
    assert_eq!(done.recv(), Ok(Ok(7)));
}
