//! Threads that cannot be started.

use crate::rig::*;
use crate::stealing::meet_by;
use fj_core::{BuildError, Pool, PoolThread};
use fj_tests::{PATIENCE, fail};
use std::{io, thread};

#[test]
fn a_pool_that_needs_its_own_threads_is_not_built_without_one() {
    let refuse = |_| Err(io::Error::other("no room"));
    let error = Pool::builder().spawn_handler(refuse).build().unwrap_err();
    assert!(matches!(error, BuildError::Spawn(_)) && error.to_string().contains("no room"));
    let error = Pool::builder().spawn_handler(|_| fail("no handler")).build().unwrap_err();
    assert!(error.to_string().contains("no handler"));
}

#[test]
fn one_thread_is_enough_and_a_later_call_tries_for_more() {
    on_each_size(|_, threads| {
        let allowed = Counter::default();
        let is_allowed = allowed.clone();
        let handler = move |it: PoolThread| match it.index() == 0 || is_allowed.get() > 0 {
            true => thread::Builder::new().spawn(|| it.run()).map(drop),
            false => Err(io::Error::other("no room")),
        };
        let pool = Pool::builder().threads(threads).spawn_handler(handler).build().unwrap();
        pool.invoke(use_every_call);
        assert_eq!(pool.submit(|| fib(10)).unwrap().join(), 55);
        assert_eq!(pool.stats().threads_started, 1);
        allowed.bump();
        pool.invoke(|| meet_by(by_joins, threads));
        pool.shutdown();
        assert!(pool.await_termination(PATIENCE));
    });
}
