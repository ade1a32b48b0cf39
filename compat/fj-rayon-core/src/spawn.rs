//! Detached tasks.
//!
//! A pool has one order for all its tasks. To get first in, first out beside it, the task waits in a
//! line of ours, and the pool is given a ticket that runs whichever task is at the front.

use crossbeam_deque::Injector;
use fj_core::Pool;
use fj_core::plumbing::{pool_id, spawn_detached};
use std::cell::RefCell;
use std::iter::repeat_with;
use std::sync::{Arc, Weak};

type Line = Injector<Box<dyn FnOnce() + Send>>;

thread_local! {
    /// This thread's line for each pool. A line lives as long as it has tickets.
    static LINES: RefCell<Vec<(usize, Weak<Line>)>> = const { RefCell::new(Vec::new()) };
}

/// Starts `func` in the current pool and does not wait for it. A panic goes to the pool's
/// [`panic_handler`](crate::ThreadPoolBuilder::panic_handler), or is printed.
pub fn spawn<F: FnOnce() + Send + 'static>(func: F) {
    spawn_detached(func);
}

/// [`spawn`], where the tasks of one thread start in the order in which it spawned them.
pub fn spawn_fifo<F: FnOnce() + Send + 'static>(func: F) {
    spawn_detached(ticket(None, Box::new(func)));
}

/// Lines `task` up for `pool`, or for the current pool. The caller spawns the result there.
pub(crate) fn ticket(
    pool: Option<&Pool>,
    task: Box<dyn FnOnce() + Send>,
) -> impl FnOnce() + Send + use<> {
    let pool = pool_id(pool);
    // A thread that is dropping its thread-locals gives each task a line of its own.
    let line = LINES.try_with(|lines| line_for(pool, &mut lines.borrow_mut())).unwrap_or_default();
    line.push(task);
    move || {
        let front = repeat_with(|| line.steal()).find(|attempt| !attempt.is_retry());
        front.and_then(|front| front.success()).expect("each ticket has a task")();
    }
}

fn line_for(pool: usize, lines: &mut Vec<(usize, Weak<Line>)>) -> Arc<Line> {
    let live = lines.iter().filter(|(id, _)| *id == pool).find_map(|(_, line)| line.upgrade());
    live.unwrap_or_else(|| {
        let line = Arc::default();
        lines.retain(|(_, line)| line.strong_count() > 0);
        lines.push((pool, Arc::downgrade(&line)));
        line
    })
}
