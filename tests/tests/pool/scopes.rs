//! `scope`: tasks that borrow.

use crate::rig::*;
use fj_core::{Scope, scope};
use std::thread;

#[test]
fn tasks_borrow_and_all_end_before_the_scope() {
    on_each_kind(|pool, _| {
        let mut squares = vec![0; 1000];
        let slots = squares.iter_mut().enumerate();
        pool.invoke(|| scope(|s| slots.for_each(|(n, slot)| s.spawn(move |_| *slot = n * n))));
        assert!(squares.into_iter().eq((0..1000).map(|n| n * n)));
    });
}

#[test]
fn tasks_spawn_tasks() {
    fn branch<'scope>(s: &'scope Scope<'scope, '_>, depth: u32, nodes: &'scope Counter) {
        nodes.bump();
        (0..depth).for_each(|depth| s.spawn(move |s| branch(s, depth, nodes)));
    }
    on_each_kind(|pool, _| {
        let nodes = Counter::default();
        pool.invoke(|| scope(|s| branch(s, 12, &nodes)));
        assert_eq!(nodes.get(), 1 << 12);
    });
}

#[test]
fn forks_are_joined_in_any_order() {
    on_each_kind(|pool, threads| {
        let words = Vec::from_iter((0..200).map(|len| "x".repeat(len)));
        pool.invoke(|| {
            scope(|s| {
                let mut forks = Vec::from_iter(words.iter().map(|it| (it, s.fork(|| it.as_str()))));
                fastrand::Rng::with_seed(threads as u64).shuffle(&mut forks);
                forks.into_iter().for_each(|(word, fork)| assert_eq!(fork.join(), word));
            });
        });
    });
}

#[test]
fn a_fork_may_join_its_sibling() {
    on_each_kind(|pool, _| {
        let chain =
            || scope(|s| (0..100).fold(s.fork(|| 0), |last, _| s.fork(|| last.join() + 1)).join());
        assert_eq!(pool.invoke(chain), 100);
    });
}

#[test]
fn an_outer_scope_takes_tasks_from_anywhere_inside_it() {
    on_each_kind(|pool, _| {
        let (runs, other) = (Counter::default(), named(1).build().unwrap());
        pool.invoke(|| {
            scope(|outer| {
                let add = || outer.spawn(|_| _ = runs.bump());
                EVERY_CALL.iter().for_each(|call| call(10, &|_| add()));
                other.invoke(add);
                other.invoke(|| outer.fork(|| runs.bump()).join());
                thread::scope(|threads| _ = threads.spawn(add));
            });
        });
        assert_eq!(runs.get(), 10 * EVERY_CALL.len() + 3);
    });
}
