//! Memory does not grow with the number of tasks or pools there have been.

use crate::rig::*;
use fj_core::{Pool, RecursiveTask, Task, scope, spawn};
use fj_tests::{CountingAllocator, POOL_SIZES, pool, wait_until};

/// Each test makes enough tasks that any allocation kept for each would pass this.
const MOST_BYTES: usize = 512 << 10;
const TASKS: usize = 20_000;

fn assert_bounded(work: fn(&Pool)) {
    alone(move || {
        for threads in POOL_SIZES {
            let pool = pool(threads);
            // Threads and their queues are not the tasks' memory.
            occupy(&pool).open();
            let (peak, ()) = CountingAllocator::peak_during(|| work(&pool));
            assert!(peak < MOST_BYTES, "{peak} bytes on {threads} threads");
        }
    });
}

#[test]
fn recursive_tasks_run_in_bounded_memory() {
    assert_bounded(|pool| assert_eq!(pool.invoke(|| Fib(23).compute()), 28_657));
}

/// Counts its leaves, and joins its forks oldest first.
struct Tree(u32);

impl RecursiveTask for Tree {
    type Output = usize;
    fn compute(self) -> usize {
        let Some(below) = self.0.checked_sub(1) else { return 1 };
        [Tree(below).fork(), Tree(below).fork()].map(Task::join).iter().sum()
    }
}

#[test]
fn forks_joined_oldest_first_run_in_bounded_memory() {
    assert_bounded(|pool| assert_eq!(pool.invoke(|| Tree(13).compute()), 1 << 13));
}

/// Long enough for threads to be preempted, which keeps a queue's old buffers from being freed.
#[test]
fn a_million_forks_take_a_constant_for_each_thread() {
    const BYTES_PER_THREAD: usize = 24 << 10;
    alone(|| {
        let pool = pool(64);
        occupy(&pool).open();
        let (peak, leaves) = CountingAllocator::peak_during(|| pool.invoke(|| Tree(19).compute()));
        let threads = pool.stats().threads_started;
        assert_eq!(leaves, 1 << 19);
        assert!(peak < threads * BYTES_PER_THREAD, "{peak} bytes on {threads} threads");
    });
}

#[test]
fn tasks_submitted_and_joined_in_turn_run_in_bounded_memory() {
    assert_bounded(|pool| {
        (0..TASKS).for_each(|n| assert_eq!(pool.submit(move || n).unwrap().join(), n))
    });
}

#[test]
fn tasks_spawned_and_joined_in_turn_run_in_bounded_memory() {
    assert_bounded(|pool| {
        pool.invoke(|| (0..TASKS).for_each(|n| assert_eq!(spawn(move || n).join(), n)))
    });
}

#[test]
fn scoped_forks_joined_in_turn_run_in_bounded_memory() {
    assert_bounded(|pool| {
        pool.invoke(|| scope(|s| (0..TASKS).for_each(|n| assert_eq!(s.fork(move || n).join(), n))));
    });
}

#[test]
fn cancelled_tasks_do_not_pile_up_behind_busy_threads() {
    assert_bounded(|pool| {
        let busy = occupy(pool);
        (0..TASKS).for_each(|_| assert!(pool.submit(|| ()).unwrap().cancel()));
        busy.open();
    });
}

#[test]
fn a_chain_of_forks_keeps_no_ancestors() {
    struct Link(usize);
    struct Next(Option<Task<Next>>);
    impl RecursiveTask for Link {
        type Output = Next;
        fn compute(self) -> Next {
            Next(self.0.checked_sub(1).map(|left| Link(left).fork()))
        }
    }
    // More threads would run ahead of the joins, and rightly keep the results.
    alone(|| {
        let (pool, mut next, mut links) = (pool(1), Next(None), 0);
        let follow = || {
            next = Link(TASKS).compute();
            while let Some(task) = next.0.take() {
                (next, links) = (task.join(), links + 1);
            }
        };
        let (peak, ()) = CountingAllocator::peak_during(|| pool.invoke(follow));
        assert_eq!((links, peak < MOST_BYTES), (TASKS, true), "{peak} bytes");
    });
}

#[test]
fn ten_thousand_pools_leave_no_thread_and_no_memory() {
    alone(|| {
        #[cfg(target_os = "linux")]
        let threads = || std::fs::read_dir("/proc/self/task").unwrap().count();
        // Sanitizers start a thread of their own beside the first.
        std::thread::spawn(|| ()).join().unwrap();
        #[cfg(target_os = "linux")]
        let threads_before = threads();
        let (bytes_before, runs) = (CountingAllocator::live(), Counter::default());
        for round in 0..10_000 {
            let size = POOL_SIZES[round % 4];
            let pool = if round % 21 == 0 { named(size).build().unwrap() } else { pool(size) };
            match round % 10 {
                0 => pool.execute(runs.bumper()).unwrap(),
                1 => assert_eq!(pool.invoke(|| Fib(4).compute() + fib(4)), 6),
                _ => assert_eq!(pool.invoke(|| 7), 7),
            }
        }
        runs.await_count(1000);
        #[cfg(target_os = "linux")]
        wait_until("the threads have exited", || threads() <= threads_before);
        // Crossbeam frees a thread's leftovers while other threads use their queues.
        let last = pool(1);
        wait_until("the memory is freed", || {
            (0..1000).for_each(|_| last.invoke(|| drop(spawn(|| ()))));
            last.await_quiescence(fj_tests::PATIENCE);
            CountingAllocator::live() < bytes_before + MOST_BYTES / 2
        });
    });
}
