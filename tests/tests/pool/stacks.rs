//! Stacks stay as deep as the serial program's.

use crate::rig::*;
use fj_core::{Pool, Scope, join, scope};
use fj_tests::{PATIENCE, pool, watchdog};
use std::cell::Cell;
use std::hint::black_box;

#[test]
fn outer_items_that_call_another_pool_do_not_pile_up() {
    thread_local!(static IN_ITEM: Cell<bool> = const { Cell::new(false) });
    on_each_size(|outer, threads| {
        // Handing over to named threads takes a context switch or two for each item.
        for (inner, items) in [(pool(threads), 100_000), (named(threads).build().unwrap(), 500)] {
            let done = Counter::default();
            let item = |_| {
                assert!(!IN_ITEM.replace(true), "an item began inside another");
                inner.invoke(|| join(|| (), || done.bump()));
                IN_ITEM.set(false);
            };
            outer.invoke(|| by_loop(items, &item));
            assert_eq!(done.get(), items);
        }
    });
}

#[test]
fn a_chain_of_ten_thousand_joins_runs() {
    fn in_first(depth: u32) -> u32 {
        if depth == 0 { 0 } else { join(|| in_first(depth - 1), || ()).0 + 1 }
    }
    fn in_second(depth: u32) -> u32 {
        if depth == 0 { 0 } else { join(|| (), || in_second(depth - 1)).1 + 1 }
    }
    on_each_kind(|pool, _| {
        assert_eq!(pool.invoke(|| (in_first(10_000), in_second(10_000))), (10_000, 10_000));
    });
}

#[test]
fn scoped_tasks_that_spawn_each_other_do_not_nest() {
    fn relay<'scope>(s: &'scope Scope<'scope, '_>, laps: &'scope Counter) {
        if laps.bump() < 100_000 {
            s.spawn(|s| relay(s, laps));
        }
    }
    on_each_size(|pool, _| {
        let laps = Counter::default();
        pool.invoke(|| scope(|s| relay(s, &laps)));
        assert_eq!(laps.get(), 100_001);
    });
}

/// Recurses until about `bytes` of stack are in use.
fn use_stack(bytes: usize) -> bool {
    let page = [0u8; 1 << 16];
    black_box(&page);
    black_box(bytes <= page.len() || use_stack(bytes - page.len()))
}

#[test]
fn pool_threads_have_the_stack_of_a_main_thread() {
    watchdog("7 MiB of recursion", || {
        let pool = pool(1);
        let task = pool.submit(|| use_stack(7 << 20)).unwrap();
        assert!(task.wait_timeout(PATIENCE) && task.join());
    });
}

#[test]
fn a_larger_stack_serves_all_of_the_pools_work() {
    watchdog("24 MiB of recursion", || {
        let pool = Pool::builder().threads(2).stack_size(32 << 20).build().unwrap();
        let recurse = || use_stack(24 << 20);
        assert_eq!(pool.invoke(|| join(recurse, recurse)), (true, true));
        assert!(pool.submit(recurse).unwrap().join());
    });
}
