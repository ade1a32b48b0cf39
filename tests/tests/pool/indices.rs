//! Thread indices are safe to index with.

use crate::rig::*;
use fj_core::{Pool, blocking, current_num_threads, current_thread_index, join, spawn};
use fj_tests::POOL_SIZES;
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

/// Has many outside threads run items through `enter`, each of which holds its index for a while.
fn hold_indices_from_outside(threads: usize, enter: impl Fn(&(dyn Fn() + Sync)) + Sync) {
    let slots: Vec<_> = (0..threads).map(|_| Mutex::new(0)).collect();
    let hold = || {
        assert_eq!(current_num_threads(), threads);
        let index = current_thread_index().expect("an index inside parallel work");
        let mut uses = slots[index].try_lock().expect("an index that no other thread holds");
        thread::sleep(Duration::from_micros(50));
        *uses += 1;
    };
    let item = |at| {
        hold();
        match at % 4 {
            0 => blocking(thread::yield_now),
            1 => spawn(thread::yield_now).join(),
            _ => {}
        }
        hold();
    };
    thread::scope(|s| {
        for call in EVERY_CALL.repeat(3) {
            let (enter, item) = (&enter, &item);
            s.spawn(move || enter(&|| call(16, item)));
        }
    });
    let uses: usize = slots.into_iter().map(|slot| slot.into_inner().unwrap()).sum();
    assert_eq!(uses, 3 * EVERY_CALL.len() * 16 * 2);
}

#[test]
fn no_two_threads_of_a_pool_hold_one_index() {
    on_each_kind(|pool, threads| hold_indices_from_outside(threads, |call| pool.invoke(call)));
}

#[test]
fn no_two_outside_callers_hold_one_index() {
    alone(|| {
        for threads in POOL_SIZES {
            Pool::builder().threads(threads).replace_global().unwrap();
            hold_indices_from_outside(threads, |call| call());
        }
    });
}

#[test]
fn an_index_is_kept_across_joins_scopes_and_loops() {
    on_each_kind(|pool, threads| {
        let item = |at: usize| {
            let before = current_thread_index();
            EVERY_CALL[at % 5](4, &|_| thread::sleep(Duration::from_micros(300)));
            assert_eq!(current_thread_index(), before);
        };
        pool.invoke(|| by_loop(10 + threads, &item));
    });
}

#[test]
fn tasks_have_an_index_wherever_they_run() {
    on_each_kind(|pool, threads| {
        for _ in 0..100 {
            let index = pool.submit(current_thread_index).unwrap().join();
            assert!(index.is_some_and(|index| index < threads));
        }
    });
}

#[test]
fn there_is_no_index_outside_parallel_work() {
    on_each_kind(|pool, _| {
        assert_eq!(current_thread_index(), None);
        let on_a_new_thread = || thread::spawn(current_thread_index).join().unwrap();
        assert_eq!(pool.invoke(|| join(current_thread_index, on_a_new_thread)).1, None);
        assert_eq!(current_thread_index(), None);
    });
}

#[test]
fn an_outside_caller_waits_for_an_index_when_all_are_taken() {
    alone(|| {
        Pool::builder().threads(2).build_global().unwrap();
        let busy = occupy(Pool::global());
        let caller = thread::spawn(|| join(current_thread_index, || ()).0);
        linger();
        assert!(!caller.is_finished());
        busy.open();
        assert!(caller.join().unwrap().is_some_and(|index| index < 2));
    });
}
