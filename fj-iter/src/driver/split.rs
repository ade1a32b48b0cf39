//! The driver of sources without a length.

use std::sync::atomic::AtomicBool;

use fj_core::plumbing::width;

use super::{BLOCKS_PER_THREAD, fork, turns};
use crate::plumbing::{Consumer, Fuse, Place, RunOf, feed_until_done};

/// A sequence that can be halved, though not at a chosen index.
pub trait Splittable: Send + Sized {
    /// What it yields.
    type Item;

    /// The front and the back, of about equal size; or the whole and `None`.
    fn split(self) -> (Self, Option<Self>);

    /// The items, serially.
    fn into_items(self) -> impl Iterator<Item = Self::Item>;
}

/// Feeds all of `source` to `consumer`, after the items that `run` has seen.
pub fn drive_split<S: Splittable, C: Consumer<S::Item>>(
    source: S,
    consumer: &C,
    run: RunOf<C, S::Item>,
    place: Place,
) -> RunOf<C, S::Item> {
    // The inner loop of a long outer one needs no more than a piece for each thread.
    let leaves = if place.is_coarse { width() } else { width() * BLOCKS_PER_THREAD };
    let depth = leaves.next_power_of_two().ilog2();
    if const { C::PACE.ordered } {
        let mut leaves = leaves_in_order(source, depth);
        turns::drive(
            || leaves.next(),
            consumer,
            run,
            place,
            |leaf, (), state| feed_until_done(consumer, state, leaf.into_items()),
        )
    } else {
        let fuse = &Fuse { next: consumer, blown: &AtomicBool::new(false) };
        // The fork enters the pool, where even a source that does not split must run.
        fork(fuse, run, place, |run, place| halve(source, depth, fuse, run, place), |run, _| run)
    }
}

fn halve<S: Splittable, C: Consumer<S::Item>>(
    source: S,
    depth: u32,
    fuse: &Fuse<'_, C>,
    run: RunOf<C, S::Item>,
    place: Place,
) -> RunOf<C, S::Item> {
    let run = run.advance(fuse, place, |state| state);
    if run.is_done(fuse) {
        return run;
    }
    let half = |source| move |run, place| halve(source, depth - 1, fuse, run, place);
    match if depth == 0 { (source, None) } else { source.split() } {
        (front, Some(back)) => fork(fuse, run, place, half(front), half(back)),
        (leaf, None) => {
            run.advance(fuse, place, |state| feed_until_done(fuse, state, leaf.into_items()))
        }
    }
}

/// The leaves of `depth` halvings, from the front.
fn leaves_in_order<S: Splittable>(source: S, depth: u32) -> impl Iterator<Item = S> + Send {
    let mut pending = vec![(source, depth)];
    std::iter::from_fn(move || {
        let (mut front, depth) = pending.pop()?;
        for depth in (0..depth).rev() {
            let back;
            (front, back) = front.split();
            let Some(back) = back else { break };
            pending.push((back, depth));
        }
        Some(front)
    })
}
