//! `Completer`: continuations in place of joins.

use crate::rig::*;
use fj_core::{Completer, TaskError};
use fj_tests::{PATIENCE, fail, panic_message};
use std::sync::mpsc;

/// Grows a binary tree, in which each continuation checks that both its subtrees have ended.
fn grow(completer: &Completer<usize>, depth: u32, siblings: Counter) {
    if depth == 0 {
        siblings.bump();
        return;
    }
    let ended = Counter::default();
    let halves = [ended.clone(), ended.clone()];
    let node = completer.nest(move || assert_eq!((ended.get(), siblings.bump() < 2), (2, true)));
    halves.into_iter().for_each(|ended| node.fork(move |node| grow(node, depth - 1, ended)));
}

#[test]
fn each_continuation_runs_once_after_its_children() {
    with_each_builder(|builder, _| {
        let (pool, ended) = (builder().max_spare_threads(0).build().unwrap(), Counter::default());
        let start = || {
            let [root, result] = [ended.clone(), ended.clone()];
            Completer::start(|it| grow(it, 10, root), move || result.get())
        };
        assert_eq!(pool.invoke(|| start().join()), 1);
        assert_eq!(block_on(pool.invoke(start)).unwrap(), 2);
    });
}

#[test]
fn a_long_chain_of_continuations_takes_no_stack() {
    fn descend(completer: &Completer<()>, left: usize, ended: Counter) {
        if left > 0 {
            completer.nest(ended.bumper()).fork(move |node| descend(node, left - 1, ended));
        }
    }
    on_each_size(|pool, _| {
        let ended = Counter::default();
        let count = ended.clone();
        pool.invoke(|| Completer::start(|root| descend(root, 50_000, count), || ()).join());
        assert_eq!(ended.get(), 50_000);
    });
}

#[test]
fn a_clone_is_pending_on_any_thread_and_holds_none() {
    on_each_kind(|pool, _| {
        let (send, receive) = mpsc::channel();
        let body = move |root: &Completer<u64>| send.send(root.clone()).unwrap();
        let task = pool.invoke(|| Completer::start(body, || 7));
        let (pending, runs) = (receive.recv().unwrap(), Counter::default());
        assert!(pool.await_quiescence(PATIENCE) && !task.is_done());
        let bump = runs.bumper();
        pending.fork(move |_| bump());
        drop(pending);
        assert_eq!((task.join(), runs.get()), (7, 1));
    });
}

/// Forks for ever, and calls `end` after many forks.
fn spread(completer: &Completer<u64>, forks: Counter, end: fn(&Completer<u64>)) {
    if forks.bump() == 500 {
        end(completer);
    }
    for forks in [forks.clone(), forks] {
        completer.nest(|| ()).fork(move |node| spread(node, forks, end));
    }
}

#[test]
fn early_completion_and_failure_reach_the_root_and_stop_the_tree() {
    on_each_kind(|pool, _| {
        let run = |end| {
            let body = move |root: &Completer<u64>| spread(root, Counter::default(), end);
            pool.invoke(|| Completer::start(body, || 0).join())
        };
        assert_eq!(run(|node| [7, 8].into_iter().for_each(|n| node.complete(n))), 7);
        assert_eq!(panic_message(|| run(|_| fail("fork"))), "fork");
        assert_eq!(panic_message(|| run(|node| drop(node.nest(|| fail("then"))))), "then");
        assert!(pool.await_quiescence(PATIENCE));
    });
}

#[test]
fn cancelling_the_root_stops_the_tree() {
    on_each_kind(|pool, _| {
        let forks = Counter::default();
        let count = forks.clone();
        let task = pool.invoke(|| Completer::start(|root| spread(root, count, |_| ()), || 0));
        forks.await_count(100);
        task.cancel();
        assert!(matches!(task.try_join(), Err(TaskError::Cancelled)));
        assert!(pool.await_quiescence(PATIENCE));
    });
}

#[test]
fn the_joiner_runs_forks_for_which_the_pool_has_no_thread() {
    let pool = fj_core::Pool::builder().threads(1).max_spare_threads(0).build().unwrap();
    let join_a_tree = || {
        let fork_later = |root: &Completer<u32>| {
            let root = root.clone();
            std::thread::spawn(move || (linger(), root.fork(|_| ())));
        };
        Completer::start(fork_later, || 7).join()
    };
    let task = pool.submit(join_a_tree).unwrap();
    assert!(task.wait_timeout(PATIENCE));
    assert_eq!(task.join(), 7);
}
