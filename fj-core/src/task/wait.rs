//! How a thread waits for a task: it runs it, helps with it, or blocks.

use super::cell::{Kind, TaskRef};
use super::job::{Job, report};
use crate::pool::{Find, Registry, Worker, cores};
use crate::steal::{self, Miss};
use crate::sys::park::Parker;
use crate::sys::spin::{Naps, Spin};
use crate::sys::sync::Relaxed;
use crate::thread::{Admission, Hints, Presence};
use crossbeam_deque::Steal;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Returns when `task`, which belongs to `pool`, is done.
pub(super) fn join(task: &TaskRef, pool: &Arc<Registry>) {
    Presence::with(|presence| match presence.filter(|presence| presence.is_in(pool)) {
        Some(presence) => {
            if !presence.is_seated()
                && task.kind() == Kind::Detached
                && let Some(seat) = await_seat_to_run(task, pool)
            {
                presence.sit(seat);
            }
            work_on(task, presence);
        }
        None if pool.admits_this_thread() => Presence::lending_seat(|| {
            let admission = match task.kind() {
                Kind::Detached => await_seat_to_run(task, pool).map(Admission::Seated),
                Kind::Fork | Kind::Call => Some(Admission::Anyhow),
            };
            admission.inspect(|&it| Presence::enter(pool, it, |presence| work_on(task, presence)));
        }),
        None => {
            // The pool's threads may all be waiting for ours, with their seats lent.
            if !task.is_claimed() && pool.seats.any_lent() {
                pool.calls.push(Job::Task(task.clone()));
                pool.task_was_queued();
                pool.thread_has_left();
            }
            spin_until_done(task);
        }
    });
    if task.is_done() {
        return;
    }
    if task.links(|links| links.is_tree) && pool.admits_this_thread() {
        return await_tree(task, pool);
    }
    Presence::blocked(|| task.await_done(None, &Worker::serve_mail));
}

/// A completer's forks have no joiners of their own. So if the pool can get no thread for its queued
/// work, the root's joiner has to fetch them.
fn await_tree(root: &TaskRef, pool: &Arc<Registry>) {
    let mut naps = Naps::new();
    let mut block = || loop {
        if root.await_done(Some(naps.next()), &Worker::serve_mail) || pool.is_short_of_threads() {
            return;
        }
    };
    let fetch = |presence: &Presence<'_>| {
        while let Some(fork) = pool.take_fork(&|fork| fork.descends_from(root)) {
            fork.run(presence);
        }
    };
    loop {
        Presence::blocked(&mut block);
        if root.is_done() {
            return;
        }
        crate::call::enter_pool(pool, &mut || Presence::expect(fetch));
    }
}

/// A detached task starts only on a seat. Returns `None` if another thread starts it first.
fn await_seat_to_run(task: &TaskRef, pool: &Arc<Registry>) -> Option<usize> {
    pool.seats.try_borrow(Hints::get().seat).or_else(|| {
        let wait = |parker: &Arc<Parker>| pool.await_seat_unless(parker, &|| task.is_claimed());
        (!task.is_claimed()).then(|| task.subscribed(wait))?
    })
}

/// Runs `task` or what it has forked, until it is done or there has been nothing to do for a while.
fn work_on(task: &TaskRef, presence: &Presence<'_>) {
    let lead = task.links(|links| links.lead.take());
    let mut spin = presence.pool.spin();
    if presence.pool.is_stopped() && task.kind() == Kind::Detached && !task.is_claimed() {
        task.request_cancel();
    }
    report(presence.pool, lead.as_ref().unwrap_or(task).run(presence));
    while !task.is_done() {
        match help(task, presence) {
            Ok(find) => {
                find.run(presence);
                spin = presence.pool.spin();
                continue;
            }
            Err(Miss::Unanswered) => steal::force_fences(presence.pool),
            Err(Miss::Nothing | Miss::Soon) => {}
        }
        if !spin.pause(|| task.is_done()) {
            return;
        }
    }
}

/// Finds one piece of the work that `task` has forked.
fn help(task: &TaskRef, presence: &Presence<'_>) -> Result<Find, Miss> {
    let forks = presence.lane.forks();
    match std::iter::from_fn(|| forks.pop()).find(|fork| !fork.is_claimed()) {
        Some(fork) if fork.descends_from(task) => return Ok(Find::Job(Job::Task(fork))),
        Some(fork) => presence.push_fork(fork),
        None => {}
    }
    let runner = task.links(|links| links.runner.clone()).filter(|_| presence.try_sit());
    let runner = runner.ok_or(Miss::Nothing)?;
    let miss = match steal::help_once(presence, &runner) {
        Ok(loot) => return Ok(Find::Loot(loot)),
        Err(miss) => miss,
    };
    match presence.pool.lanes.get(runner.lane).forks.steal() {
        Steal::Success(fork) if fork.descends_from(task) => return Ok(Find::Job(Job::Task(fork))),
        // A deque shows a job only by giving it away, so a stranger goes back to the pool.
        Steal::Success(fork) => presence.pool.inject(Job::Task(fork)),
        Steal::Retry | Steal::Empty => {}
    }
    Err(miss)
}

fn spin_until_done(task: &TaskRef) {
    // Spinning would keep the core from a worker that has just been woken onto it.
    let mut spin = Spin::glance();
    while !task.is_done() && spin.pause(|| task.is_done()) {
        std::thread::yield_now();
    }
}

/// Waits for a call that was handed to the own threads of `pool`.
pub(super) fn await_call(call: &TaskRef, pool: &Arc<Registry>) {
    // On a core that a worker needs, spinning makes the kernel put two workers on another. A short
    // call needs only one worker.
    if pool.size() < cores() || pool.has_short_calls.load(Relaxed) {
        spin_until_done(call);
    }
    let mut naps = Naps::new();
    while !call.is_done() {
        // In the child of a `fork()`, even the first thread may fail to start.
        if !call.is_claimed() && pool.is_abandoned() {
            Presence::enter(pool, Admission::Anyhow, |presence| call.run(presence));
        }
        let nap = Worker::serve_call_if_irreplaceable().then(|| naps.next());
        call.await_done(nap, &Worker::serve_mail);
    }
}

impl TaskRef {
    /// Parks until the task is done or `timeout` has passed, and calls `meanwhile` whenever it
    /// wakes. Returns whether the task is done.
    pub(super) fn await_done(&self, timeout: Option<Duration>, meanwhile: &dyn Fn()) -> bool {
        let started = timeout.map(|_| Instant::now());
        self.subscribed(|parker| {
            loop {
                meanwhile();
                let left = timeout.zip(started).map(|(it, at)| it.saturating_sub(at.elapsed()));
                if self.is_done() || left.is_some_and(|left| left.is_zero()) {
                    return self.is_done();
                }
                parker.park(left);
            }
        })
    }

    /// Runs `wait` with a parker that the end of the task unparks.
    fn subscribed<T>(&self, wait: impl FnOnce(&Arc<Parker>) -> T) -> T {
        let parker = Worker::parker();
        self.links(|links| links.parkers.push(Arc::clone(&parker)));
        let result = wait(&parker);
        self.links(|links| links.parkers.retain(|other| !Arc::ptr_eq(other, &parker)));
        result
    }
}
