use crate::{named, plain, pools, sorted};
use fj_rayon_core::*;
use fj_tests::fail;
use std::sync::{Arc, mpsc};

#[test]
fn tasks_outlive_the_handle_and_may_spawn_more() {
    for pool in pools() {
        let (sender, received) = mpsc::channel();
        for i in 0..100 {
            let sender = sender.clone();
            pool.spawn(move || spawn_fifo(move || sender.send(i).unwrap()));
        }
        drop((pool, sender));
        assert!(sorted(received).into_iter().eq(0..100));
    }
}

/// The order in which one thread runs the `count` tasks that `start` spawns.
fn order(
    pool: &ThreadPool,
    count: usize,
    start: impl Fn(Box<dyn FnOnce() + Send>) + Sync,
) -> Vec<usize> {
    let (sender, received) = mpsc::channel();
    pool.install(|| {
        for (i, sender) in std::iter::repeat_n(sender, count).enumerate() {
            start(Box::new(move || sender.send(i).unwrap()));
        }
    });
    received.iter().collect()
}

#[test]
fn one_thread_runs_its_tasks_in_the_order_asked_for() {
    let pool = named(1);
    assert!(order(&pool, 500, spawn).into_iter().eq((0..500).rev()));
    assert!(order(&pool, 500, spawn_fifo).into_iter().eq(0..500));
    assert!(order(&plain(1), 500, spawn_fifo).into_iter().eq(0..500));
    assert!(order(&plain(1), 500, |task| pool.spawn_fifo(task)).into_iter().eq(0..500));
    #[allow(deprecated)]
    let fifo = ThreadPoolBuilder::new().num_threads(1).breadth_first().build().unwrap();
    assert!(order(&fifo, 500, spawn).into_iter().eq(0..500));
}

#[test]
fn a_pool_of_one_runs_tasks_from_outside_in_order() {
    for pool in [plain(1), named(1)] {
        assert!(order(&plain(1), 2000, |task| pool.spawn(task)).into_iter().eq(0..2000));
    }
}

#[test]
fn fifo_tasks_for_two_pools_stay_apart() {
    let (pools, (sender, received)) = ([plain(1), plain(2)], mpsc::channel());
    for (pool, sender) in pools.iter().cycle().zip(std::iter::repeat_n(sender, 400)) {
        let size = pool.current_num_threads();
        pool.spawn_fifo(move || sender.send(current_num_threads() == size).unwrap());
    }
    assert_eq!(Vec::from_iter(received), [true; 400]);
}

#[test]
fn panics_of_detached_work_go_to_the_handler() {
    let (sender, received) = mpsc::channel();
    let handler = move |payload: Box<dyn std::any::Any + Send>| {
        sender.send(*payload.downcast::<&str>().unwrap()).unwrap();
    };
    let pool = ThreadPoolBuilder::new().num_threads(2).panic_handler(handler).build().unwrap();
    pool.spawn(|| fail("a"));
    pool.spawn_fifo(|| fail("b"));
    pool.spawn_broadcast(|_| fail("c"));
    assert_eq!(sorted(received.iter().take(4)), ["a", "b", "c", "c"]);
}

#[test]
fn a_task_may_drop_the_last_handle_of_its_pool() {
    for pool in pools().map(Arc::new) {
        let (sender, received) = mpsc::channel();
        let (release, released) = mpsc::channel::<()>();
        let last = Arc::clone(&pool);
        pool.spawn(move || {
            _ = released.recv();
            drop(last);
            sender.send(join(|| 1, || 2)).unwrap();
        });
        drop((pool, release));
        assert_eq!(received.recv(), Ok((1, 2)));
    }
}

#[test]
fn yielding_runs_one_queued_task() {
    assert_eq!(
        (yield_now(), yield_local(), current_thread_has_pending_tasks()),
        (None, None, None)
    );
    for (pool, give_way) in [(plain(1), yield_now as fn() -> _), (named(1), yield_local)] {
        pool.install(|| {
            let (sender, received) = mpsc::channel();
            assert_eq!(current_thread_has_pending_tasks(), Some(false));
            spawn_fifo(move || sender.send(()).unwrap());
            assert_eq!(current_thread_has_pending_tasks(), Some(true));
            assert_eq!((give_way(), give_way()), (Some(Yield::Executed), Some(Yield::Idle)));
            assert_eq!(received.try_recv(), Ok(()));
        });
    }
}

#[test]
fn yielding_reaches_scoped_tasks_and_the_other_half_of_a_join() {
    for pool in pools() {
        for give_way in [yield_now, yield_local] {
            let (sender, received) = mpsc::channel();
            let send = || sender.send(()).unwrap();
            let wait = move || {
                while received.try_recv().is_err() {
                    assert!(give_way().is_some());
                }
                received
            };
            let (received, ()) = pool.join(wait, send);
            pool.scope(move |s| {
                s.spawn(move |_| send());
                while received.try_recv().is_err() {
                    assert!(give_way().is_some());
                }
            });
        }
    }
}
