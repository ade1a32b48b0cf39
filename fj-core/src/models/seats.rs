//! Seats: one holder at a time, data that passes between holders, and a line that always moves.

use super::harness::{models, pool_of, spawn, wind_up};
use super::probes::{Gate, Plain};
use crate::Pool;
use crate::pool::Registry;
use std::sync::Arc;

models! {
    a_freed_seat_goes_to_a_waiter: Missing 3;
    two_waiters_both_get_a_turn: Missing 2;
    two_freed_seats_wake_two_waiters: Missing 2;
    a_lent_seat_has_one_holder_at_a_time: Missing 3;
}

/// A searcher that is never there keeps real workers out of the model.
fn without_workers(seats: usize) -> (Pool, Arc<Registry>) {
    let pool = pool_of(seats);
    let registry = pool.with(Arc::clone);
    registry.roster.start_searching();
    (pool, registry)
}

fn take_a_turn(pool: &Arc<Registry>, turns: &Plain) -> impl FnOnce() + Send + use<> {
    let (pool, turns) = (Arc::clone(pool), turns.clone());
    move || {
        let seat = pool.await_seat();
        turns.bump();
        pool.seats.release(seat);
    }
}

/// Runs `holder` on the only seat, which it gives up, while `others` threads want a turn.
fn share_one_seat(others: usize, holder: impl FnOnce(&Registry, &Plain)) -> bool {
    let ((pool, registry), turns) = (without_workers(1), Plain::new());
    assert_eq!(registry.seats.try_take(0), Some(0));
    let threads: Vec<_> = (0..others).map(|_| spawn(take_a_turn(&registry, &turns))).collect();
    turns.bump();
    holder(&registry, &turns);
    threads.into_iter().for_each(|thread| thread.join().unwrap());
    assert!(turns.get() > others);
    assert_eq!(registry.seats.try_take(0), Some(0));
    registry.seats.release(0);
    wind_up(pool);
    true
}

fn a_freed_seat_goes_to_a_waiter() -> bool {
    share_one_seat(1, |pool, _| pool.seats.release(0))
}

fn two_waiters_both_get_a_turn() -> bool {
    share_one_seat(2, |pool, _| pool.seats.release(0))
}

fn a_lent_seat_has_one_holder_at_a_time() -> bool {
    share_one_seat(1, |pool, turns| {
        pool.seats.lend(0);
        if pool.seats.reclaim(0) {
            turns.bump();
            pool.seats.release(0);
        }
    })
}

fn two_freed_seats_wake_two_waiters() -> bool {
    let (pool, registry) = without_workers(2);
    let seats = [0, 1].map(|seat| registry.seats.try_take(seat).unwrap());
    let seated = [Gate::default(), Gate::default()];
    for gate in &seated {
        let (registry, open) = (Arc::clone(&registry), gate.opener());
        spawn(move || (registry.await_seat(), open()));
    }
    seats.into_iter().for_each(|seat| registry.seats.release(seat));
    seated.iter().for_each(Gate::wait);
    wind_up(pool);
    true
}
