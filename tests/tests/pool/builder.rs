//! A pool's options and counters.

use crate::rig::*;
use crate::stealing::meet_by;
use fj_core::{BuildError, Order, Pool, PoolBuilder, PoolThread, spawn};
use fj_tests::{PATIENCE, POOL_SIZES, watchdog};
use std::cell::Cell;
use std::sync::{Barrier, Mutex, mpsc};
use std::thread;

#[test]
fn an_impossible_thread_count_is_an_error_that_says_so() {
    for threads in [0, 32_768, usize::MAX] {
        let error = Pool::builder().threads(threads).build().unwrap_err();
        assert!(matches!(error, BuildError::ThreadCount(count) if count == threads));
        assert!(error.to_string().ends_with(&format!("from 1 to 32767 threads, not {threads}")));
    }
}

#[test]
fn the_largest_pool_works() {
    watchdog("32,767 threads", || {
        let pool = fj_tests::pool(32_767);
        assert_eq!((pool.threads(), pool.invoke(|| fib(12))), (32_767, 144));
    });
}

#[test]
fn an_impossible_stack_or_name_is_an_error() {
    let huge = Pool::builder().stack_size(usize::MAX / 2 + 1).build();
    assert!(matches!(huge, Err(BuildError::Spawn(_))));
    let unnameable = Pool::builder().thread_name(|_| "a\0b".into()).build();
    assert!(unnameable.unwrap_err().to_string().contains("null"));
}

#[test]
fn a_thread_runs_its_own_tasks_in_the_pools_order() {
    let run_order = |builder: PoolBuilder| {
        watchdog("ordered tasks", || {
            let (pool, (log, order)) = (builder.threads(1).build().unwrap(), mpsc::channel());
            let logs = vec![log; 5].into_iter().enumerate();
            pool.execute(|| logs.for_each(|(n, log)| drop(spawn(move || log.send(n))))).unwrap();
            Vec::from_iter(order)
        })
    };
    assert_eq!(run_order(Pool::builder()), [4, 3, 2, 1, 0]);
    assert_eq!(run_order(Pool::builder().order(Order::Lifo)), [4, 3, 2, 1, 0]);
    assert_eq!(run_order(Pool::builder().order(Order::Fifo)), [0, 1, 2, 3, 4]);
}

#[test]
fn one_threads_submissions_start_in_order() {
    for order in [Order::Lifo, Order::Fifo] {
        watchdog(&format!("{order:?}"), move || {
            let pool = Pool::builder().threads(1).order(order).build().unwrap();
            let (busy, (log, started)) = (occupy(&pool), mpsc::channel());
            for (n, log) in vec![log; 100].into_iter().enumerate() {
                pool.execute(move || log.send(n).unwrap()).unwrap();
            }
            busy.open();
            assert_eq!(Vec::from_iter(started), Vec::from_iter(0..100));
        });
    }
}

#[test]
fn a_task_that_respawns_itself_does_not_starve_submissions() {
    fn respawn(stop: Counter) {
        if stop.get() == 0 {
            drop(spawn(|| respawn(stop)));
        }
    }
    watchdog("an event loop", || {
        let pool = Pool::builder().threads(1).order(Order::Fifo).build().unwrap();
        let stop = Counter::default();
        let bump = stop.bumper();
        pool.execute(|| respawn(stop)).unwrap();
        linger();
        pool.execute(bump).unwrap();
        assert!(pool.await_quiescence(PATIENCE));
    });
}

#[test]
fn a_default_pool_runs_invoke_on_the_caller() {
    on_each_size(|pool, _| {
        assert_eq!(pool.invoke(|| thread::current().id()), thread::current().id())
    });
}

#[test]
fn options_that_shape_threads_keep_all_work_off_the_caller() {
    let options: [fn(PoolBuilder) -> PoolBuilder; 4] = [
        |it| it.thread_name(|index| index.to_string()),
        |it| it.stack_size(1 << 20),
        |it| it.on_start(drop),
        |it| it.spawn_handler(|it| thread::Builder::new().spawn(|| it.run()).map(drop)),
    ];
    for (option, threads) in options.into_iter().flat_map(|it| POOL_SIZES.map(|size| (it, size))) {
        watchdog(&format!("{threads} threads"), move || {
            let pool = option(Pool::builder().threads(threads)).build().unwrap();
            let caller = thread::current().id();
            let check = move |_| assert_ne!(thread::current().id(), caller);
            EVERY_CALL.iter().for_each(|call| pool.invoke(|| call(20, &check)));
            (0..20).for_each(|n| pool.submit(move || check(n)).unwrap().join());
        });
    }
}

#[test]
fn a_named_global_pool_keeps_free_calls_off_the_caller() {
    alone(|| {
        named(2).build_global().unwrap();
        let check = |_| assert!(thread::current().name().unwrap().starts_with("own-"));
        EVERY_CALL.iter().for_each(|call| call(20, &check));
        spawn(move || check(0)).join();
        use_every_call();
    });
}

#[test]
fn each_thread_is_named_and_runs_both_hooks_around_its_work() {
    thread_local!(static STARTED_AS: Cell<Option<usize>> = const { Cell::new(None) });
    on_each_size(|_, threads| {
        let (exit, exits) = mpsc::channel();
        let pool = named(threads)
            .on_start(|index| STARTED_AS.set(Some(index)))
            .on_exit(move |index| exit.send((Some(index), STARTED_AS.take())).unwrap());
        let (pool, all) = (pool.build().unwrap(), Barrier::new(threads));
        let check = |_| {
            all.wait();
            let name = format!("own-{}", STARTED_AS.get().unwrap());
            assert_eq!(thread::current().name(), Some(&*name));
        };
        pool.invoke(|| by_joins(threads, &check));
        pool.shutdown();
        assert!(pool.await_termination(PATIENCE));
        let mut exits = Vec::from_iter(exits.try_iter());
        exits.sort_unstable();
        assert_eq!(exits, Vec::from_iter((0..threads).map(|index| (Some(index), Some(index)))));
    });
}

#[test]
fn hooks_may_make_parallel_calls() {
    with_each_builder(|builder, threads| {
        let sums = Counter::default();
        let bump = sums.bumper();
        let hook = std::sync::Arc::new(move |_| _ = (fib(8) == 21).then(&bump));
        let (start, exit) = (hook.clone(), hook);
        let pool = builder().on_start(move |it| start(it)).on_exit(move |it| exit(it));
        let pool = pool.build().unwrap();
        pool.invoke(|| meet_by(by_joins, threads));
        pool.shutdown();
        assert!(pool.await_termination(PATIENCE));
        assert_eq!(sums.get(), 2 * pool.stats().threads_started);
    });
}

#[test]
fn a_spawn_handler_is_told_what_to_start() {
    on_each_size(|_, threads| {
        let (report, reports) = mpsc::channel();
        let report = Mutex::new(report);
        let handler = move |it: PoolThread| {
            let facts = (it.index(), it.name().map(String::from), it.stack_size());
            report.lock().unwrap().send((facts, thread::spawn(|| it.run()))).unwrap();
            Ok(())
        };
        let pool = named(threads).stack_size(1 << 20).spawn_handler(handler).build().unwrap();
        pool.invoke(|| meet_by(by_joins, threads));
        drop(pool);
        let mut facts = Vec::from_iter(reports.iter().map(|(facts, it)| {
            it.join().unwrap();
            facts
        }));
        facts.sort();
        let expected = (0..threads).map(|index| (index, Some(format!("own-{index}")), 1 << 20));
        assert_eq!(facts, Vec::from_iter(expected));
    });
}

#[test]
fn stats_follow_the_work() {
    on_each_kind(|pool, threads| {
        pool.invoke(|| meet_by(by_joins, threads));
        assert!(pool.await_quiescence(PATIENCE));
        assert_eq!(pool.stats().steals, threads - 1);

        let busy = occupy(pool);
        (0..5).for_each(|_| pool.execute(|| ()).unwrap());
        let stats = pool.stats();
        busy.open();
        assert_eq!((stats.size, stats.active, stats.threads), (threads, threads, threads));
        assert_eq!((stats.queued, stats.blocked), (5, 0));

        pool.shutdown();
        assert!(pool.await_termination(PATIENCE));
        let stats = pool.stats();
        assert_eq!((stats.active, stats.queued, stats.threads), (0, 0, 0));
        assert_eq!(stats.threads_started, threads);
    });
}
