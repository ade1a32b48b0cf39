//! The ways in which a task gets into a pool.
#![allow(unsafe_code)]

use super::cell::{Kind, Outcome, TaskRef};
use super::{Job, Task};
use crate::pool::{Pool, Registry, Worker};
use crate::thread::{Context, Presence};
use crate::unwind;
use std::sync::Arc;

/// Starts `work` as a detached task in the current pool, or else the global one.
///
/// Dropping the handle lets the task run on; its panic then goes to the pool's
/// [`on_panic`](crate::PoolBuilder::on_panic).
///
/// ```
/// let task = fj_core::spawn(|| 6 * 7);
/// assert_eq!(task.join(), 42);
/// ```
pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
    insist(None, work, submit)
}

/// [`spawn`] with no handle, which is cheaper.
pub fn spawn_detached(work: impl FnOnce() + Send + 'static) {
    insist(None, work, execute);
}

/// Queues in the global pool, or with `None` in the current one. Those refuse work only while the
/// global pool is being replaced, so this tries again.
pub(crate) fn insist<F, T>(
    pool: Option<&Pool>,
    mut work: F,
    queue: impl Fn(&Arc<Registry>, F, Intake) -> Result<T, F>,
) -> T {
    loop {
        match Pool::with_or_current(pool, |pool| queue(pool, work, Intake::Accepted)) {
            Ok(accepted) => return accepted,
            Err(refused) => work = refused,
        }
    }
}

/// Whether a pool that is shut down takes a task from a thread that is working in it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Intake {
    Accepted,
    Refused,
}

pub(crate) fn execute<F: FnOnce() + Send + 'static>(
    pool: &Arc<Registry>,
    work: F,
    intake: Intake,
) -> Result<(), F> {
    queue_detached(pool, work, intake, Job::bare)
}

pub(crate) fn submit<T, F>(pool: &Arc<Registry>, work: F, intake: Intake) -> Result<Task<T>, F>
where
    T: Send + 'static,
    F: FnOnce() -> T + Send + 'static,
{
    let mut outcome = None;
    queue_detached(pool, work, intake, |work| {
        let (handle, entry) = Outcome::new(Kind::Detached, None, work);
        outcome = Some(handle);
        Job::Task(entry)
    })?;
    Ok(Task::new(outcome.expect("the task was queued"), Some(Arc::clone(pool))))
}

/// A thread that is in `pool` queues on its own lane, where the pool's order applies.
#[inline]
fn queue_detached<F>(
    pool: &Arc<Registry>,
    work: F,
    intake: Intake,
    wrap: impl FnOnce(F) -> Job,
) -> Result<(), F> {
    Presence::with(|presence| match presence.filter(|presence| presence.is_in(pool)) {
        Some(_) if intake == Intake::Refused && pool.is_shut_down() => Err(work),
        Some(presence) => {
            presence.lane.spawns().push(wrap(work));
            presence.announce_task();
            // Nobody may ever join the task, so it should not wait for the napper.
            pool.wake_helper();
            Ok(())
        }
        None => pool
            .submission_queue()
            .push_unless_closed(work, wrap)
            .inspect(|()| pool.task_was_queued()),
    })
}

/// Starts `work` as a part of what this thread is doing.
#[inline]
pub(super) fn fork<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
    let outcome = Presence::with(|presence| match presence {
        Some(presence) => {
            let ((outcome, entry), is_serial) = presence.with_fork_context(|origin| {
                (presence.lane.spares().fork(origin, work), origin.is_serial())
            });
            if is_serial {
                queue_fork_elsewhere(entry)
            } else {
                presence.push_fork(entry)
            }
            outcome
        }
        None => {
            let (outcome, entry) = Outcome::new(Kind::Fork, Some(origin_outside()), work);
            queue_fork_elsewhere(entry);
            outcome
        }
    });
    Task::new(outcome, None)
}

/// The context for a new fork.
pub(super) fn fork_origin() -> Arc<Context> {
    Presence::with(|presence| match presence {
        Some(presence) => presence.with_fork_context(Arc::clone),
        None => origin_outside(),
    })
}

#[cold]
fn origin_outside() -> Arc<Context> {
    let pool = Pool::global().with(Arc::downgrade);
    Arc::new(Context::with(|current| Context::new(current.map(Arc::as_ref), pool)))
}

/// Queues a fork in the pool of its origin.
pub(super) fn queue_fork(task: TaskRef) {
    Presence::with(|presence| {
        let origin = task.origin().expect("a fork has an origin");
        match presence.filter(|presence| origin.pool.as_ptr() == Arc::as_ptr(presence.pool)) {
            Some(presence) if !origin.is_serial() => presence.push_fork(task),
            _ => queue_fork_elsewhere(task),
        }
    });
}

/// Takes `task` back if it is this thread's newest fork, and was made in the current context.
#[inline(always)]
pub(super) fn unqueue_fork(task: &TaskRef, presence: &Presence<'_>) -> Option<TaskRef> {
    let origin = task.origin()?;
    presence.with_fork_context(|current| Arc::ptr_eq(current, origin)).then_some(())?;
    let newest = presence.lane.forks().pop()?;
    if newest == *task {
        return Some(newest);
    }
    put_back(presence, newest);
    None
}

#[cold]
fn put_back(presence: &Presence<'_>, fork: TaskRef) {
    presence.push_fork(fork);
}

#[cold]
fn queue_fork_elsewhere(task: TaskRef) {
    let origin = task.origin().expect("a fork has an origin");
    let is_serial = origin.is_serial();
    let run_now = |pool: &Arc<Registry>| {
        crate::call::enter_pool(pool, &mut || {
            Presence::expect(|presence| super::job::report(pool, task.run(presence)));
        });
    };
    match origin.pool.upgrade() {
        Some(pool) if is_serial => run_now(pool.in_this_process()),
        Some(pool) => {
            pool.in_this_process().inject(Job::Task(task));
            // The pool may have ended since the origin was made.
            pool.in_this_process().thread_has_left();
        }
        None => Pool::global().with(run_now),
    }
}

/// Has one of the pool's own threads run `work`, and waits. Hands it back if the pool is shut down.
pub(crate) fn hand_over<T: Send, F: FnOnce() -> T + Send>(
    pool: &Arc<Registry>,
    work: F,
) -> Result<T, F> {
    let mut outcome = None;
    pool.calls.push_unless_closed(work, |work| {
        // SAFETY: below, we wait until the task is done and take its outcome, without unwinding.
        let (handle, entry) = unsafe { Outcome::borrowing(Kind::Call, current_context(), work) };
        outcome = Some(handle);
        Job::Task(entry)
    })?;
    let outcome = outcome.expect("the call was queued");
    unwind::never(|| {
        pool.task_was_queued();
        super::wait::await_call(&outcome.0, pool);
    });
    Ok(outcome.take().expect("the call is done").unwrap_or_else(|error| error.resume()))
}

/// Has each of the pool's own threads run `work`, and waits for them all.
pub(crate) fn call_each_worker<T: Send>(
    pool: &Arc<Registry>,
    work: &(impl Fn(usize) -> T + Sync),
) -> Vec<T> {
    let outcomes: Vec<_> = unwind::never(|| {
        let post = |index| {
            // SAFETY: below, we wait until the task is done and take its outcome, without unwinding.
            let (outcome, entry) =
                unsafe { Outcome::borrowing(Kind::Call, None, move || work(index)) };
            pool.post(index, Job::Task(entry));
            outcome
        };
        let calls: Vec<_> = (0..pool.size()).map(post).collect();
        let wait =
            || calls.iter().for_each(|call| _ = call.0.await_done(None, &Worker::serve_mail));
        // A worker answers its mail in its seat. Anybody else must make room.
        if pool.employs_this_thread() {
            wait()
        } else {
            Presence::blocked(wait)
        }
        calls.iter().map(|call| call.take().expect("the call is done")).collect()
    });
    outcomes.into_iter().map(|outcome| outcome.unwrap_or_else(|error| error.resume())).collect()
}

fn current_context() -> Option<Arc<Context>> {
    Context::with(|context| context.cloned())
}
