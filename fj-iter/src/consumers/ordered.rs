//! Hands items to a serial closure in their source's order.

use std::sync::{Mutex, PoisonError};

use crate::ParallelIterator;
use crate::plumbing::{Consumer, Pace, Place, consume};

pub(crate) fn for_each<I: ParallelIterator>(iter: I, sink: impl FnMut(I::Item) + Send) {
    let ordered = Ordered(Mutex::new(sink));
    ordered.deliver(consume(iter, &ordered));
}

/// Deliveries never overlap, so nobody waits for the lock.
struct Ordered<F>(Mutex<F>);

impl<T: Send, F: FnMut(T) + Send> Consumer<T> for Ordered<F> {
    type State = Vec<T>;
    type Output = Vec<T>;
    const PACE: Pace = Pace { ordered: true, vectorize: false, ..Pace::DEFAULT };

    fn start(&self, _: Place) -> Vec<T> {
        Vec::new()
    }

    fn feed(&self, mut waiting: Vec<T>, items: impl Iterator<Item = T>) -> Vec<T> {
        waiting.extend(items);
        waiting
    }

    fn finish(&self, waiting: Vec<T>) -> Vec<T> {
        waiting
    }

    fn combine(&self, left: Vec<T>, right: Vec<T>) -> Vec<T> {
        self.feed(left, right.into_iter())
    }

    fn deliver(&self, waiting: Vec<T>) -> Vec<T> {
        waiting.into_iter().for_each(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        Vec::new()
    }
}
