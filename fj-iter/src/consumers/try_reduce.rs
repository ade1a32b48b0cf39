//! Reductions whose items and operator may fail.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::ParallelIterator;
use crate::plumbing::{Consumer, Pace, Place, consume, try_fold_unrolled};
use crate::traits::fallible::{Try, rejoin};

pub(crate) fn with<I: ParallelIterator<Item: Try<Output = T>>, T>(
    iter: I,
    op: impl Fn(T, T) -> I::Item + Sync,
) -> Option<I::Item> {
    consume(iter, &TryReduce { op, has_failed: AtomicBool::new(false) })
}

struct TryReduce<F> {
    op: F,
    has_failed: AtomicBool,
}

impl<R: Try + Send, F: Fn(R::Output, R::Output) -> R + Sync> Consumer<R> for TryReduce<F> {
    type State = Option<R>;
    type Output = Option<R>;
    // A loop that may end at any item does not vectorise.
    const PACE: Pace = Pace { vectorize: false, ..Pace::DEFAULT };

    fn start(&self, _: Place) -> Option<R> {
        None
    }

    #[inline(always)]
    fn feed(&self, total: Option<R>, mut items: impl Iterator<Item = R>) -> Option<R> {
        let total = match total.or_else(|| items.next())?.branch() {
            Continue(total) => {
                try_fold_unrolled(items, total, |sum, item| (self.op)(sum, item.branch()?).branch())
            }
            failure => failure,
        };
        if total.is_break() {
            self.has_failed.store(true, Relaxed);
        }
        Some(rejoin(total))
    }

    fn finish(&self, total: Option<R>) -> Option<R> {
        total
    }

    fn combine(&self, left: Option<R>, right: Option<R>) -> Option<R> {
        if !self.has_failed.load(Relaxed) {
            return self.feed(left, right.into_iter());
        }
        // A failure elsewhere may have cut `left` short, so `op` must not see these two together.
        match left.map(Try::branch) {
            Some(Break(failure)) => Some(failure),
            success => right.or(success.map(rejoin)),
        }
    }

    #[inline(always)]
    fn is_done(&self, _: &Option<R>) -> bool {
        self.has_failed.load(Relaxed)
    }
}
