//! Joins, scopes and tasks that do almost nothing, so that the scheduler is all there is to time.

use super::api::*;
use crate::workloads::Node;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Barrier, LazyLock};

pub fn fib(n: u64) -> u64 {
    if n < 2 {
        return n;
    }
    let (a, b) = join(|| fib(n - 1), || fib(n - 2));
    a + b
}

pub fn tree_sum(node: &Node) -> u64 {
    let (left, right) = join(
        || node.left.as_deref().map_or(0, tree_sum),
        || node.right.as_deref().map_or(0, tree_sum),
    );
    node.value + left + right
}

pub fn queens(size: u32) -> u64 {
    /// The masks hold the squares of the next row that are attacked, by direction.
    fn solutions(size: u32, down: u32, left: u32, right: u32) -> u64 {
        if down.count_ones() == size {
            return 1;
        }
        (0..size)
            .into_par_iter()
            .map(|column| 1 << column)
            .filter(|queen| (down | left | right) & queen == 0)
            .map(|queen| solutions(size, down | queen, (left | queen) << 1, (right | queen) >> 1))
            .sum()
    }
    solutions(size, 0, 0, 0)
}

pub fn task_for_each_slot(slots: &mut [u64]) {
    scope(|scope| {
        for slot in slots {
            scope.spawn(move |_| *slot += 1);
        }
    });
}

pub fn enter_pool(value: u64) -> u64 {
    static POOL: LazyLock<ThreadPool> =
        LazyLock::new(|| ThreadPoolBuilder::new().build().expect("a pool can be built"));
    POOL.install(|| value + 1)
}

/// Returns how many tasks ran. `submitters` divides `tasks`.
pub fn detached(tasks: u64, submitters: u64) -> u64 {
    static RAN: AtomicU64 = AtomicU64::new(0);
    static LAST_TASK_AND_CALLER: Barrier = Barrier::new(2);
    let task = move || {
        if RAN.fetch_add(1, Relaxed) + 1 == tasks {
            LAST_TASK_AND_CALLER.wait();
        }
    };
    std::thread::scope(|threads| {
        for _ in 0..submitters {
            threads.spawn(|| (0..tasks / submitters).for_each(|_| spawn(task)));
        }
        LAST_TASK_AND_CALLER.wait();
    });
    RAN.swap(0, Relaxed)
}
