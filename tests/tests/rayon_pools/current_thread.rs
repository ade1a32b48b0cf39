//! Adoption lasts for the thread's life, so each test starts a thread.

use crate::{plain, this_thread};
use fj_rayon_core::*;
use std::sync::{Barrier, mpsc};
use std::thread;

fn around_this_thread(threads: usize) -> ThreadPoolBuilder {
    ThreadPoolBuilder::new().num_threads(threads).use_current_thread()
}

fn on_a_new_thread(test: fn()) {
    thread::spawn(test).join().unwrap();
}

#[test]
fn the_builder_becomes_thread_zero_and_its_calls_use_the_pool() {
    on_a_new_thread(|| {
        let pool = around_this_thread(3).build().unwrap();
        assert_eq!((pool.current_thread_index(), current_num_threads()), (Some(0), 3));
        assert_eq!(pool.install(this_thread), this_thread());
        let all = Barrier::new(3);
        scope(|s| (0..3).for_each(|_| s.spawn(|_| _ = all.wait())));
        assert_eq!(broadcast(|_| this_thread())[0], this_thread());
    });
}

#[test]
fn a_pool_of_one_runs_spawned_tasks_when_its_thread_yields() {
    on_a_new_thread(|| {
        let _pool = around_this_thread(1).build().unwrap();
        let (sender, ran_on) = mpsc::channel();
        spawn(move || sender.send(this_thread()).unwrap());
        assert_eq!((yield_now(), yield_now()), (Some(Yield::Executed), Some(Yield::Idle)));
        assert_eq!(ran_on.try_recv(), Ok(this_thread()));
    });
}

#[test]
fn the_other_threads_finish_its_tasks_and_exit() {
    on_a_new_thread(|| {
        let (sender, indices) = mpsc::channel();
        let start = |pool: &ThreadPool| {
            pool.spawn(move || sender.send(current_thread_index()).unwrap());
        };
        around_this_thread(2).build_scoped(ThreadBuilder::run, start).unwrap();
        assert_eq!(indices.try_recv(), Ok(Some(1)));
        assert_eq!(join(|| 1, || 2), (1, 2));
    });
}

#[test]
fn a_thread_in_a_pool_cannot_be_used() {
    let refusal = || around_this_thread(2).build().unwrap_err().to_string();
    assert!(plain(1).install(refusal).contains("use_current_thread"));
}

#[test]
fn a_failed_build_leaves_the_thread_free() {
    let refuse = |_| Err(std::io::ErrorKind::Other.into());
    around_this_thread(2).spawn_handler(refuse).build().unwrap_err();
    assert_eq!(current_thread_index(), None);
}
