//! `scope`: any number of borrowing tasks.
//!
//! Each thread that takes part has a queue, which is a frame on its lane. A thief takes half of
//! one, and so takes part itself until its own queue is empty. Only the scope's owner waits, for
//! all of them, so stacks stay flat however the tasks spawn each other.
#![allow(unsafe_code)]

use super::enter::enter_global;
use super::scoped_task::{Forks, ScopedTask};
use crate::pool::{Pool, Registry};
use crate::steal::{self, Frame, Intrusion, Offer, Stacked, Supply};
use crate::sys::sync::{Acquire, AtomicUsize, Mutex, Relaxed, Release};
use crate::task::{Kind, Order, Outcome, TaskRef, Thunk};
use crate::thread::{Admission, Context, Presence};
use crate::unwind::{self, Payload, finally};
use std::collections::VecDeque;
use std::marker::PhantomData;
use std::panic::resume_unwind;
use std::ptr::NonNull;
use std::sync::Arc;

/// Runs `body`, whose tasks may borrow from outside it, and returns when they have all ended.
///
/// # Panics
/// If `body` or a task that nobody joined panics, once all tasks have run.
///
/// ```
/// let (left, right, mut filled) = ([1, 2], [3, 4], [0; 3]);
/// let total = fj_core::scope(|s| {
///     s.spawn(|_| filled.fill(7));
///     let (a, b) = (s.fork(|| left.iter().sum::<u32>()), s.fork(|| right.iter().sum::<u32>()));
///     a.join() + b.join()
/// });
/// assert_eq!((total, filled), (10, [7; 3]));
/// ```
pub fn scope<'env, T: Send>(
    body: impl for<'scope> FnOnce(&'scope Scope<'scope, 'env>) -> T + Send,
) -> T {
    ordered_scope(Order::Lifo, body)
}

/// [`scope`], in which each thread runs its own tasks in `order`.
pub fn ordered_scope<'env, T: Send>(
    order: Order,
    body: impl for<'scope> FnOnce(&'scope Scope<'scope, 'env>) -> T + Send,
) -> T {
    let run = || Presence::expect(|at| Shared::run(at, order, body, |wait| wait(true)));
    if Presence::with(|presence| presence.is_some()) { run() } else { enter_global(run) }
}

/// [`ordered_scope`] in `pool`, or the current pool, with a body that stays where it is. It needs
/// no seat, so it may block on its own tasks.
pub fn in_place_scope<'env, T>(
    pool: Option<&Pool>,
    order: Order,
    body: impl for<'scope> FnOnce(&'scope Scope<'scope, 'env>) -> T,
) -> T {
    Pool::with_or_current(pool, |pool| {
        Presence::with(|outer| match outer {
            Some(at) if at.is_in(pool) => Shared::run(at, order, body, |wait| wait(true)),
            _ => Presence::enter(pool, Admission::Guest, |at| {
                at.lane.start_fencing();
                let finish = |wait: &dyn Fn(bool)| {
                    let takes_part =
                        || pool.admits_this_thread() && at.try_sit() || pool.is_abandoned();
                    let wait = || Presence::install(Some(at), || wait(takes_part()));
                    Presence::install(outer, || Presence::lending_seat(wait));
                };
                Shared::run(at, order, |scope| Presence::install(outer, || body(scope)), finish)
            }),
        })
    })
}

/// Starts tasks that may borrow what outlives `'scope`. See [`scope`].
#[repr(transparent)]
pub struct Scope<'scope, 'env: 'scope> {
    shared: Shared,
    invariant: PhantomData<(&'scope mut &'scope (), &'env mut &'env ())>,
}

impl<'scope, 'env> Scope<'scope, 'env> {
    /// Starts a task with no result. It gets the scope, to start more.
    #[inline]
    pub fn spawn(&'scope self, task: impl FnOnce(&'scope Self) + Send + 'scope) {
        // SAFETY: the argument is this scope, which outlives its tasks.
        let task = |scope: NonNull<Shared>| task(unsafe { scope.cast().as_ref() });
        // SAFETY: the scope runs every task before it ends, and `'scope` lasts until then.
        self.shared.push(Task::Spawn(unsafe { Thunk::borrowing(task) }));
    }

    /// Starts a task with a result. Handles may be joined in any order, or not at all.
    pub fn fork<T: Send + 'scope>(
        &'scope self,
        task: impl FnOnce() -> T + Send + 'scope,
    ) -> ScopedTask<'scope, T> {
        let Shared { origin, forks, .. } = &self.shared;
        // SAFETY: the scope runs the task below, and abandons its outcome before it ends.
        let (outcome, entry) =
            unsafe { Outcome::borrowing(Kind::Fork, Some(origin.clone()), task) };
        forks.add(entry.clone(), &|payload| self.shared.record_panic(payload));
        if origin.is_serial()
            && Presence::with(|at| at.is_some_and(|at| at.is_in(self.shared.pool())))
        {
            Presence::expect(|at| entry.run(at));
        } else {
            self.shared.push(Task::Fork(entry));
        }
        ScopedTask::new(outcome)
    }
}

// A task's panic leaves the scope as it was.
impl std::panic::RefUnwindSafe for Scope<'_, '_> {}

impl std::fmt::Debug for Scope<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scope").finish_non_exhaustive()
    }
}

enum Task {
    Spawn(Thunk<NonNull<Shared>>),
    Fork(TaskRef),
}

impl Task {
    fn run(self, scope: &Shared) {
        match self {
            Self::Spawn(task) => task.call(NonNull::from(scope)),
            // The outcome is abandoned only once it is there, so `run` has no panic to return.
            Self::Fork(task) => drop(Presence::expect(|at| task.run(at))),
        }
    }

    /// Whether this is a fork that its joiner has run in place.
    fn is_dead(&self) -> bool {
        matches!(self, Self::Fork(task) if task.is_claimed())
    }
}

#[derive(Default)]
struct Backlog {
    tasks: VecDeque<Task>,
    /// The depth of its frame, if a thief found that empty. Thieves pass over it from then on, or
    /// each idle one would lock every queue of the scope at every look.
    closed_at: Option<usize>,
}

type Tasks = Mutex<Backlog>;

/// A scope without its lifetimes.
struct Shared {
    /// The owner's queue, which also takes the tasks of threads that have none.
    home: Tasks,
    pool: NonNull<Arc<Registry>>,
    /// The owner's lane, and the depth of its queue there.
    lane: usize,
    depth: usize,
    order: Order,
    origin: Arc<Context>,
    /// Threads besides the owner that are taking part. It rises only under a queue's lock.
    thieves: AtomicUsize,
    panic: Mutex<Option<Payload>>,
    forks: Forks,
}

// SAFETY: the pointer is only ever used as a shared reference to a `Sync` value.
unsafe impl Sync for Shared {}

/// One thread's queue of a scope's tasks, as a frame.
struct Queue<'scope> {
    tasks: &'scope Tasks,
    scope: &'scope Shared,
}

/// The scope in which a thread is taking part as a thief, and its queue there.
#[derive(Clone, Copy, Default)]
pub(crate) struct ScopeQueue(Option<(NonNull<Shared>, NonNull<Tasks>)>);

impl Shared {
    /// Runs `body` as the owner of a new scope. `finish` is given the wait for the tasks, and
    /// tells it whether this thread may run them.
    fn run<'env, T>(
        at: &Presence<'_>,
        order: Order,
        body: impl for<'scope> FnOnce(&'scope Scope<'scope, 'env>) -> T,
        finish: impl FnOnce(&dyn Fn(bool)),
    ) -> T {
        let scope = Scope { shared: Self::new(at, order), invariant: PhantomData };
        let shared = &scope.shared;
        let queue = Stacked::new(&at.lane, Queue { tasks: &shared.home, scope: shared });
        let (outcome, _) = queue.offered_during(|| {
            let outcome = unwind::catch(|| body(&scope));
            unwind::never(|| finish(&|takes_part| shared.await_tasks(takes_part)));
            outcome
        });
        let task_panic = shared.panic.lock().take();
        match (outcome.and_then(|outcome| outcome), task_panic) {
            (Ok(result), None) => result,
            (Err(payload), other) => {
                unwind::discard(other);
                resume_unwind(payload)
            }
            (Ok(result), Some(payload)) => {
                unwind::discard(result);
                resume_unwind(payload)
            }
        }
    }

    fn new(at: &Presence<'_>, order: Order) -> Self {
        let origin = at.with_fork_context(Arc::clone);
        Self {
            home: Tasks::default(),
            pool: NonNull::from(at.pool),
            lane: at.lane.index,
            depth: at.lane.depth(),
            order: if origin.is_serial() { Order::Fifo } else { order },
            origin,
            thieves: AtomicUsize::new(0),
            panic: Mutex::default(),
            forks: Forks::default(),
        }
    }

    fn pool(&self) -> &Arc<Registry> {
        // SAFETY: the owner's presence borrows the pool, and outlives the scope.
        unsafe { self.pool.as_ref() }
    }

    #[inline]
    fn push(&self, task: Task) {
        let own = Presence::with(|at| {
            let (scope, tasks) = at?.scope_queue.get().0?;
            (scope == NonNull::from(self)).then_some((tasks, at?.lane.index))
        });
        // SAFETY: `take_part` registers a queue only while it is alive further up this stack.
        let (tasks, lane) =
            own.map_or((&self.home, self.lane), |it| (unsafe { it.0.as_ref() }, it.1));
        let mut backlog = tasks.lock();
        let Backlog { tasks, closed_at } = &mut *backlog;
        // Forks that are joined newest first, or oldest first, would pile up at one end.
        while tasks.back().is_some_and(Task::is_dead) {
            tasks.pop_back();
        }
        while matches!(task, Task::Fork(_)) && tasks.front().is_some_and(Task::is_dead) {
            tasks.pop_front();
        }
        tasks.push_back(task);
        let (was_empty, closed_at) = (tasks.len() == 1, closed_at.take());
        drop(backlog);
        if was_empty {
            self.announce(lane, closed_at);
        }
    }

    /// A sleeper sets the alarm under the lane's lock, and then finds the frame closed or locks the
    /// queue to look. Either way, one of us sees the other.
    fn announce(&self, lane: usize, closed_at: Option<usize>) {
        let lane = self.pool().lanes.get(lane);
        if let Some(depth) = closed_at {
            lane.reopen(depth);
        }
        if lane.ring() {
            self.pool().wake_helper();
        }
    }

    fn run_all(&self, tasks: &Tasks) {
        let next = || match self.order {
            Order::Lifo => tasks.lock().tasks.pop_back(),
            Order::Fifo => tasks.lock().tasks.pop_front(),
        };
        while let Some(task) = next() {
            if let Err(payload) = unwind::catch(|| task.run(self)) {
                self.record_panic(payload);
            }
        }
    }

    fn record_panic(&self, payload: Payload) {
        let mut later = Some(payload);
        self.panic.lock().get_or_insert_with(|| later.take().expect("just made"));
        unwind::discard(later);
    }

    /// Returns when no task is left and no result of a fork is alive.
    fn await_tasks(&self, takes_part: bool) {
        // With no thief under the lock, none can be adding to the queue or taking from it.
        let state = || {
            let home = self.home.lock();
            (home.tasks.is_empty(), self.thieves.load(Acquire) == 0)
        };
        let keep_waiting = || match state() {
            (true, no_thieves) => !no_thieves,
            (false, _) => !takes_part,
        };
        loop {
            if takes_part {
                self.run_all(&self.home);
            }
            if state() != (true, true) {
                steal::wait_for_thieves(self.depth, Some(&keep_waiting));
            // A result's destructor may have started more tasks.
            } else if !self.forks.abandon_all(&|payload| self.record_panic(payload)) {
                return;
            }
        }
    }

    /// Runs `stolen`, and what those tasks spawn, as a thief.
    fn take_part(&self, stolen: VecDeque<Task>) {
        Presence::expect(|at| {
            let strand = at.lane.strand().expect("loot runs as a strand");
            self.pool().lanes.get(self.lane).adopt(self.depth, strand);
            let tasks = Mutex::new(Backlog { tasks: stolen, closed_at: None });
            let own = ScopeQueue(Some((NonNull::from(self), NonNull::from(&tasks))));
            let outer = at.scope_queue.replace(own);
            let _restore = finally(|| at.scope_queue.set(outer));
            let queue = Stacked::new(&at.lane, Queue { tasks: &tasks, scope: self });
            _ = queue.offered_during(|| self.run_all(&tasks));
        });
        self.thieves.fetch_sub(1, Release);
    }
}

impl Frame for Queue<'_> {
    fn offer(&self, intrusion: &Intrusion<'_>) -> Offer<'_> {
        let Backlog { tasks, closed_at } = &mut *self.tasks.lock();
        if tasks.is_empty() {
            *closed_at = Some(intrusion.depth);
            return Offer::Spent;
        }
        let half = tasks.len().div_ceil(2);
        let (stolen, scope) = (tasks.drain(..half).collect(), self.scope);
        scope.thieves.fetch_add(1, Relaxed);
        // The work borrows the scope, whose owner waits for it, and not this frame.
        Offer::Work(Box::new(move || scope.take_part(stolen)), Supply::Refilled)
    }
}
