//! The workloads on fj under its own names, as the build script respells them.

use fj_core::RecursiveTask;

macro_rules! respelled {
    ($($module:ident),*) => {$(
        pub mod $module {
            include!(concat!(env!("OUT_DIR"), "/", stringify!($module), ".rs"));
        }
    )*};
}

respelled!(adaptors, loops, pools, programs, spread, tasks);

mod api {
    use fj_core::{BuildError, Pool, PoolBuilder};
    pub use fj_core::{join, scope};
    pub use fj_iter::prelude::*;
    pub use fj_iter::{Either, IndexedParallelIterator, ParallelIterator, repeat, repeat_n};

    pub fn spawn(task: impl FnOnce() + Send + 'static) {
        assert!(Pool::global().execute(task).is_ok(), "the global pool takes tasks");
    }

    pub struct ThreadPool(Pool);

    impl ThreadPool {
        pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
            self.0.invoke(work)
        }
    }

    pub struct ThreadPoolBuilder(PoolBuilder);

    impl ThreadPoolBuilder {
        pub fn new() -> Self {
            Self(Pool::builder())
        }

        pub fn num_threads(self, threads: usize) -> Self {
            Self(self.0.threads(threads))
        }

        pub fn thread_name(self, name: fn(usize) -> String) -> Self {
            Self(self.0.thread_name(name))
        }

        pub fn build(self) -> Result<ThreadPool, BuildError> {
            self.0.build().map(ThreadPool)
        }
    }
}

/// What rayon's users write by hand, fj-algos has as functions.
pub mod slices {
    use crate::workloads::{BUCKETS, bucket_of, by_key, is_even};
    pub use fj_algos::{concat, dot, merge, merge_sort, prefix_sum, quicksort, sum};
    use fj_benches::inputs::{Pair, Record};

    pub fn merge_sort_by_key(records: &mut [Record]) {
        fj_algos::merge_sort_by_key(records, |record| record.key);
    }

    pub fn merge_sort_by(pairs: &mut [Pair]) {
        fj_algos::merge_sort_by(pairs, by_key);
    }

    pub fn quicksort_by(pairs: &mut [Pair]) {
        fj_algos::quicksort_by(pairs, by_key);
    }

    pub fn select_median(items: &mut [i32]) {
        fj_algos::select_nth(items, items.len() / 2);
    }

    pub fn histogram(items: &[u64]) -> Vec<usize> {
        fj_algos::histogram(items, BUCKETS, bucket_of)
    }

    pub fn partition(items: &mut [u64]) -> Option<[Vec<u64>; 2]> {
        fj_algos::partition(items, is_even);
        None
    }

    pub fn stable_partition(items: &mut [u64]) -> Option<[Vec<u64>; 2]> {
        fj_algos::stable_partition(items, is_even);
        None
    }
}

struct Fib(u64);

impl RecursiveTask for Fib {
    type Output = u64;

    fn compute(self) -> u64 {
        if self.0 < 2 {
            return self.0;
        }
        let first = Fib(self.0 - 1).fork();
        Fib(self.0 - 2).compute() + first.join()
    }
}

pub fn fib_as_recursive_task(n: u64) -> u64 {
    Fib(n).compute()
}
