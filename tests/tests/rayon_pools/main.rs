//! rayon's pool API on fj's pool.

mod broadcast;
mod builder;
mod current_thread;
mod join;
mod scope;
mod spawn;

use fj_rayon_core::{ThreadPool, ThreadPoolBuilder};
use fj_tests::POOL_SIZES;
use std::thread::{self, ThreadId};

/// A pool whose callers work on their own calls.
fn plain(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

/// A pool that keeps to its own threads.
fn named(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).thread_name(|i| format!("t{i}")).build().unwrap()
}

/// Both kinds at each size.
fn pools() -> impl Iterator<Item = ThreadPool> {
    POOL_SIZES.into_iter().map(plain).chain(POOL_SIZES.into_iter().map(named))
}

fn this_thread() -> ThreadId {
    thread::current().id()
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}
