//! How a call gets into a pool from outside it.

use crate::pool::{Registry, with_global};
use crate::task;
use crate::thread::{Admission, Presence};
use std::sync::Arc;

/// Runs `work` in the global pool. The pool's half is not generic, to keep builds fast.
#[inline]
pub(crate) fn enter_global<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    erased(work, enter_global_erased)
}

fn enter_global_erased(work: &mut (dyn FnMut() + Send)) {
    with_global(|pool| enter(pool, || Admission::Anyhow, work));
}

/// Runs `work` in `pool` without waiting for a seat.
pub(crate) fn enter_pool(pool: &Arc<Registry>, work: &mut (dyn FnMut() + Send)) {
    enter(pool, || Admission::Anyhow, work);
}

/// Runs `work` in `pool`, on a seat.
#[inline]
pub(crate) fn invoke<T: Send>(pool: &Arc<Registry>, work: impl FnOnce() -> T + Send) -> T {
    erased(work, |work| invoke_erased(pool, work))
}

fn invoke_erased(pool: &Arc<Registry>, work: &mut (dyn FnMut() + Send)) {
    let admission = || match Presence::is_anywhere_in(pool) {
        // The thread's turn has begun, and whoever borrowed its seat may be waiting for it.
        true => pool.seats.try_borrow(0).map_or(Admission::Guest, Admission::Seated),
        false => Admission::Seated(pool.await_seat()),
    };
    enter(pool, admission, work);
}

#[inline]
fn enter(
    pool: &Arc<Registry>,
    admission: impl FnOnce() -> Admission,
    work: &mut (dyn FnMut() + Send),
) {
    if Presence::with(|presence| presence.is_some_and(|presence| presence.is_in(pool))) {
        return work();
    }
    Presence::lending_seat(|| {
        if pool.admits_this_thread() || task::hand_over(pool, &mut *work).is_err() {
            Presence::enter(pool, admission(), |_| work());
        }
    });
}

#[inline]
fn erased<T: Send>(
    work: impl FnOnce() -> T + Send,
    run: impl FnOnce(&mut (dyn FnMut() + Send)),
) -> T {
    let (mut work, mut result) = (Some(work), None);
    run(&mut || result = work.take().map(|work| work()));
    result.expect("the work has run")
}
