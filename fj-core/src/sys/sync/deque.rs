//! Stands in for crossbeam's deque, which loom cannot see into. It promises only that a job is
//! handed over safely: a look at the length may be stale, and a batch is hidden while it moves.

use super::{AtomicUsize, Mutex, Relaxed};
use crossbeam_deque::Steal;
use std::collections::VecDeque;
use std::sync::Arc;

pub(crate) struct Stealer<T>(Arc<(AtomicUsize, Mutex<VecDeque<T>>)>);

pub(crate) struct Worker<T> {
    queue: Stealer<T>,
    pop: fn(&mut VecDeque<T>) -> Option<T>,
}

impl<T> Stealer<T> {
    fn change<R>(&self, change: impl FnOnce(&mut VecDeque<T>) -> R) -> R {
        let (len, items) = &*self.0;
        let mut items = items.lock();
        let result = change(&mut items);
        len.store(items.len(), Relaxed);
        result
    }

    fn take<R>(&self, take: impl FnOnce(&mut VecDeque<T>) -> Option<R>) -> Option<R> {
        if self.is_empty() { None } else { self.change(take) }
    }

    pub(crate) fn len(&self) -> usize {
        self.0.0.load(Relaxed)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(crate) fn steal(&self) -> Steal<T> {
        self.take(VecDeque::pop_front).map_or(Steal::Empty, Steal::Success)
    }

    /// Takes two items where crossbeam takes half, so that a small model has a batch.
    pub(crate) fn steal_batch_and_pop(&self, own: &Worker<T>) -> Steal<T> {
        let batch = self.take(|items| Some((items.pop_front()?, items.pop_front())));
        let Some((first, second)) = batch else { return Steal::Empty };
        second.into_iter().for_each(|item| own.push(item));
        Steal::Success(first)
    }
}

impl<T> Worker<T> {
    pub(crate) fn new_lifo() -> Self {
        Self { queue: Stealer(Arc::default()), pop: VecDeque::pop_back }
    }

    pub(crate) fn new_fifo() -> Self {
        Self { pop: VecDeque::pop_front, ..Self::new_lifo() }
    }

    pub(crate) fn stealer(&self) -> Stealer<T> {
        Stealer(Arc::clone(&self.queue.0))
    }

    pub(crate) fn len(&self) -> usize {
        self.queue.len()
    }

    pub(crate) fn push(&self, item: T) {
        self.queue.change(|items| items.push_back(item));
    }

    pub(crate) fn pop(&self) -> Option<T> {
        self.queue.take(self.pop)
    }
}
