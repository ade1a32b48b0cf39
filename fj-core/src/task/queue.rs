//! The queues of jobs. A task that its joiner ran in place leaves a dead entry behind, so each
//! queue sweeps itself before it grows.

use super::{Job, TaskRef};
use crate::sys::sync::{AtomicUsize, Mutex, Relaxed, Stealer, Worker};
use crossbeam_deque::Steal;
use std::cell::Cell;
use std::collections::VecDeque;
use std::iter::{from_fn, repeat_with};

/// The order in which a thread runs the detached tasks that it has queued itself. Thieves take
/// the oldest in either case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// Newest first, which suits recursion: little is queued, and the cache is warm.
    #[default]
    Lifo,
    /// Oldest first, which suits events that are never joined.
    Fifo,
}

/// Says when a list has doubled since it was last swept, which makes sweeping O(1) for each push.
#[derive(Default)]
pub(crate) struct Sweeper {
    survivors: Cell<usize>,
}

impl Sweeper {
    /// A list shorter than this is not worth sweeping. It is less than a deque's first capacity.
    const MIN_LEN: usize = 60;

    #[inline]
    pub(crate) fn sweep_if_due(&self, len: usize, sweep: impl FnOnce() -> usize) {
        if len >= Self::MIN_LEN.max(2 * self.survivors.get()) {
            self.survivors.set(sweep());
        } else if len < self.survivors.get() {
            self.survivors.set(len);
        }
    }
}

/// What a queue holds.
pub(crate) trait Entry {
    /// The entry's task, unless it is one that only the queue can run.
    fn task(&self) -> Option<&TaskRef>;

    /// Whether somebody has already run or cancelled the task.
    fn is_dead(&self) -> bool {
        self.task().is_some_and(TaskRef::is_claimed)
    }
}

impl Entry for TaskRef {
    fn task(&self) -> Option<&TaskRef> {
        Some(self)
    }
}

impl Entry for Job {
    #[inline]
    fn task(&self) -> Option<&TaskRef> {
        match self {
            Self::Bare(_) => None,
            Self::Task(task) => Some(task),
        }
    }
}

/// Takes a deque's entries, oldest first.
pub(crate) fn drain<E>(deque: &Stealer<E>) -> impl Iterator<Item = E> {
    from_fn(|| repeat_with(|| deque.steal()).find(|steal| !steal.is_retry())?.success())
}

/// The owner's end of a lane's queue.
pub(crate) struct Deque<E> {
    jobs: Worker<E>,
    order: Order,
    sweeper: Sweeper,
}

impl<E: Entry> Deque<E> {
    pub(crate) fn new(order: Order) -> Self {
        let jobs = if order == Order::Lifo { Worker::new_lifo() } else { Worker::new_fifo() };
        Self { jobs, order, sweeper: Sweeper::default() }
    }

    pub(crate) fn stealer(&self) -> Stealer<E> {
        self.jobs.stealer()
    }

    /// The caller then announces the job, and with it those that a sweep hid for a moment.
    #[inline]
    pub(crate) fn push(&self, job: E) {
        if job.task().is_some() {
            self.sweeper.sweep_if_due(self.jobs.len(), || self.sweep());
        }
        self.jobs.push(job);
    }

    /// Popping would shrink the buffer, only for it to grow again. The old buffers then pile up,
    /// because none is freed while any thread is preempted in the middle of a steal.
    #[cold]
    fn sweep(&self) -> usize {
        let live: Vec<_> = drain(&self.stealer()).filter(|job| !job.is_dead()).collect();
        live.into_iter().for_each(|job| self.jobs.push(job));
        self.jobs.len()
    }

    fn push_in_running_order(&self, jobs: impl DoubleEndedIterator<Item = E>) {
        match self.order {
            Order::Lifo => jobs.rev().for_each(|job| self.jobs.push(job)),
            Order::Fifo => jobs.for_each(|job| self.jobs.push(job)),
        }
    }

    #[inline]
    pub(crate) fn pop(&self) -> Option<E> {
        self.jobs.pop()
    }

    /// Takes one job from `victim`, and moves some more here.
    pub(crate) fn refill_from(&self, victim: &Stealer<E>) -> Steal<E> {
        victim.steal_batch_and_pop(&self.jobs)
    }
}

/// A first-in first-out queue for any thread. Its lock lets it be swept in order, and makes
/// closing it atomic with each push; a pool has several, so submitters rarely share one.
#[derive(Default)]
pub(crate) struct SharedQueue {
    len: AtomicUsize,
    state: Mutex<Shared>,
}

#[derive(Default)]
struct Shared {
    jobs: VecDeque<Job>,
    sweeper: Sweeper,
    closed: bool,
}

impl SharedQueue {
    /// Enough to make the lock a small part of each task's cost.
    const BATCH: usize = 64;
    /// An empty queue gives back the memory of a burst longer than this.
    const KEPT_CAPACITY: usize = 4096;

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len.load(Relaxed)
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    fn change<T>(&self, change: impl FnOnce(&mut Shared) -> T) -> T {
        let mut shared = self.state.lock();
        let result = change(&mut shared);
        if shared.jobs.is_empty() {
            shared.jobs.shrink_to(Self::KEPT_CAPACITY);
        }
        self.len.store(shared.jobs.len(), Relaxed);
        result
    }

    pub(crate) fn close(&self) {
        self.state.lock().closed = true;
    }

    /// Queues a job even if the queue is closed.
    pub(crate) fn push(&self, job: Job) {
        self.change(|shared| shared.push(job));
    }

    /// Queues the job that `wrap` makes of `work`, or hands `work` back.
    #[inline]
    pub(crate) fn push_unless_closed<W>(
        &self,
        work: W,
        wrap: impl FnOnce(W) -> Job,
    ) -> Result<(), W> {
        self.change(|shared| {
            if shared.closed {
                return Err(work);
            }
            shared.push(wrap(work));
            Ok(())
        })
    }

    pub(crate) fn pop(&self) -> Option<Job> {
        (!self.is_empty()).then(|| self.change(|shared| shared.jobs.pop_front()))?
    }

    /// Takes the oldest task that is `wanted`.
    pub(crate) fn take_task(&self, wanted: &dyn Fn(&TaskRef) -> bool) -> Option<Job> {
        self.change(|Shared { jobs, .. }| {
            jobs.remove(jobs.iter().position(|job| job.task().is_some_and(wanted))?)
        })
    }

    /// Takes the oldest job, and moves up to half of the rest to `own`, which runs them in order.
    pub(crate) fn pop_batch(&self, own: &Deque<Job>) -> Option<Job> {
        (!self.is_empty()).then(|| {
            self.change(|Shared { jobs, .. }| {
                let first = jobs.pop_front();
                own.push_in_running_order(jobs.drain(..Self::BATCH.min(jobs.len() / 2)));
                first
            })
        })?
    }
}

impl Shared {
    #[inline]
    fn push(&mut self, job: Job) {
        let jobs = &mut self.jobs;
        if job.task().is_some() {
            self.sweeper.sweep_if_due(jobs.len(), || {
                jobs.retain(|job| !job.is_dead());
                jobs.len()
            });
        }
        jobs.push_back(job);
    }
}
