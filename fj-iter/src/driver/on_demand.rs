//! The driver of sources that can still be halved after some of their items have been taken.
//!
//! Halving costs as much as dozens of cheap items, so the source is cut into only a few leaves for
//! each thread. While a thread works through a leaf it offers a decoy task, which a thief reaches
//! only when there is nothing older to take. The decoy raises a flag, and after its current item the
//! owner cuts up the rest of the leaf.

use std::iter;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use fj_core::plumbing::width;

use super::{Splittable, drive_split, fork};
use crate::plumbing::{Consumer, Fuse, Place, RunOf};

/// Enough for a few slow items of uneven extent to land in leaves of their own.
const LEAVES_PER_THREAD: usize = 8;

/// How often the same items may be cut up again. It bounds the stack under a source that only ever
/// sheds an item or two, as a list does.
const ROUNDS: u32 = 12;

/// Feeds all of `source` to `consumer`, after the items that `run` has seen.
pub(crate) fn drive_on_demand<T, S, C>(
    source: S,
    consumer: &C,
    run: RunOf<C, T>,
    place: Place,
) -> RunOf<C, T>
where
    S: Splittable<Item = T> + Iterator<Item = T>,
    C: Consumer<T>,
{
    if const { C::PACE.ordered } {
        return drive_split(source, consumer, run, place);
    }
    let fuse = &Fuse { next: consumer, blown: &AtomicBool::new(false) };
    let halvings = if place.is_coarse { 0 } else { halvings_for(LEAVES_PER_THREAD) };
    // The fork enters the pool, where even the first halving must run.
    let all = |run, place| share_out(source, halvings, ROUNDS, fuse, run, place);
    fork(fuse, run, place, all, |run, _| run)
}

/// How many rounds of halving give each thread at least `leaves`.
pub(crate) fn halvings_for(leaves: usize) -> u32 {
    (width() * leaves).next_power_of_two().ilog2()
}

fn share_out<T, S: Splittable<Item = T> + Iterator<Item = T>, C: Consumer<T>>(
    source: S,
    halvings: u32,
    rounds: u32,
    fuse: &Fuse<'_, C>,
    run: RunOf<C, T>,
    place: Place,
) -> RunOf<C, T> {
    let run = run.advance(fuse, place, |state| state);
    if run.is_done(fuse) {
        return run;
    }
    let half = |it| move |run, place| share_out(it, halvings - 1, rounds, fuse, run, place);
    let leaf = match if halvings == 0 { (source, None) } else { source.split() } {
        (front, Some(back)) => return fork(fuse, run, place, half(front), half(back)),
        (leaf, None) => leaf,
    };
    // Relaxed: the flag carries no data, and seeing it late only delays the help.
    let (is_wanted, mut rest) = (AtomicBool::new(false), None);
    let work = |run: RunOf<C, T>, place| {
        run.advance(fuse, place, |state| feed_until(&is_wanted, leaf, &mut rest, fuse, state))
    };
    let decoy = |run, _| {
        is_wanted.store(rounds > 0, Relaxed);
        run
    };
    let run = fork(fuse, run, place, work, decoy);
    let Some(rest) = rest else { return run };
    share_out(rest, halvings_for(LEAVES_PER_THREAD), rounds - 1, fuse, run, place.halves().1)
}

/// Feeds the items of `leaf` on this thread. If it stops for `is_wanted`, it leaves the `rest`.
fn feed_until<S: Iterator, C: Consumer<S::Item>>(
    is_wanted: &AtomicBool,
    leaf: S,
    rest: &mut Option<S>,
    consumer: &C,
    mut state: C::State,
) -> C::State {
    // A fresh local, unlike an argument, can live in registers.
    let (mut leaf, mut is_spent) = (leaf, false);
    while !is_spent && !consumer.is_done(&state) {
        let mut room = C::PACE.max_block;
        let block = iter::from_fn(
            #[inline(always)]
            || {
                room = room.checked_sub(1).filter(|_| !is_wanted.load(Relaxed))?;
                let item = leaf.next();
                is_spent = item.is_none();
                item
            },
        );
        state = consumer.feed(state, block);
        if !is_spent && is_wanted.load(Relaxed) {
            *rest = Some(leaf);
            break;
        }
    }
    state
}
