//! Small parallel programs.

use fj_core::{RecursiveTask, invoke_all, join, scope};
use fj_iter::prelude::*;
use std::ops::Range;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};

type Item<'a> = &'a (dyn Fn(usize) + Sync);

/// The ways to run an item for each number below a count, and wait for them.
pub const EVERY_CALL: [fn(usize, Item<'_>); 5] =
    [by_joins, by_scope, by_scoped_forks, by_loop, by_invoke_all];

pub fn by_joins(count: usize, item: Item<'_>) {
    fn halve(Range { start, end }: Range<usize>, item: Item<'_>) {
        if end - start == 1 {
            return item(start);
        }
        let middle = start.midpoint(end);
        join(|| halve(start..middle, item), || halve(middle..end, item));
    }
    halve(0..count, item);
}

pub fn by_scope(count: usize, item: Item<'_>) {
    scope(|s| (0..count).for_each(|at| s.spawn(move |_| item(at))));
}

fn by_scoped_forks(count: usize, item: Item<'_>) {
    scope(|s| (0..count).for_each(|at| _ = s.fork(move || item(at))));
}

pub fn by_loop(count: usize, item: Item<'_>) {
    (0..count).into_fj_par_iter().for_each(item);
}

fn by_invoke_all(count: usize, item: Item<'_>) {
    struct Action<'a>(usize, Item<'a>);
    impl RecursiveTask for Action<'_> {
        type Output = ();
        fn compute(self) {
            self.1(self.0);
        }
    }
    invoke_all((0..count).map(|at| Action(at, item)));
}

pub fn fib(n: u64) -> u64 {
    if n < 2 {
        return n;
    }
    let (a, b) = join(|| fib(n - 1), || fib(n - 2));
    a + b
}

pub struct Fib(pub u64);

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

/// Makes one call of each kind, and checks the results.
pub fn use_every_call() {
    assert_eq!((fib(15), Fib(12).compute()), (610, 144));
    assert_eq!(scope(|s| s.fork(|| fib(10)).join()), 55);
    assert_eq!(fj_core::spawn(|| fib(10)).join(), 55);
    assert_eq!(fj_core::blocking(|| fj_core::limit(2, || fib(10))), 55);
    assert_eq!((0..10_000u64).into_fj_par_iter().sum::<u64>(), 49_995_000);
    let mut numbers: Vec<u32> = (0..10_000).map(|n| n * 7919 % 10_000).collect();
    fj_algos::merge_sort_by(&mut numbers, u32::cmp);
    assert!(numbers.into_iter().eq(0..10_000));
}

/// An executor that polls only when it is woken, so a lost wake-up hangs.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    struct Unpark(Thread);
    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }
    let (mut future, waker) = (pin!(future), Waker::from(Arc::new(Unpark(thread::current()))));
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(output) => return output,
            Poll::Pending => thread::park(),
        }
    }
}
