//! The driver of indexed sources.

use fj_core::plumbing::{Claims, Divisible, width};

use super::frame::share;
use super::vectorize::vectorize;
use super::{BLOCKS_PER_THREAD, pieces, turns};
use crate::plumbing::{Consumer, Feed, Place, RunOf, unnumbered};

/// Entering a vector loop costs more than it saves on fewer items, so they are claimed one by one.
const MIN_BLOCK: usize = 16;

/// An inner loop this short costs less than its frame would, and inside a long outer loop there is
/// enough else to steal.
const SHORT_INNER_LOOP: usize = 32;

/// Feeds all of `feed` to `consumer`, after the items that `run` has seen.
#[inline(always)]
pub fn drive_feed<F: Feed, C: Consumer<F::Item>>(
    feed: F,
    consumer: &C,
    run: RunOf<C, F::Item>,
    place: Place,
) -> RunOf<C, F::Item> {
    if const { C::PACE.ordered } {
        turns::drive_blocks(feed, consumer, run, place)
    } else if const { F::GRAINED } {
        pieces::drive(feed, consumer, run, place)
    } else if const { !C::PACE.nested } {
        drive_blocks(feed, consumer, run, place)
    } else if place.is_coarse && feed.size() <= SHORT_INNER_LOOP {
        let mut own = F::State::default();
        run.advance(consumer, place, |state| consumer.feed(state, unnumbered(feed.items(&mut own))))
    } else {
        drive_blocks(feed, consumer, run, place)
    }
}

/// The most items that a thread may claim at once: a power of two, so that blocks are subtrees of
/// a reduction.
#[inline]
pub(super) fn block_len(len: usize, max_block: usize) -> usize {
    if len < BLOCKS_PER_THREAD {
        return 1;
    }
    max_block.min(1 << (len / BLOCKS_PER_THREAD / width() + 1).ilog2())
}

fn drive_blocks<F: Feed, C: Consumer<F::Item>>(
    feed: F,
    consumer: &C,
    run: RunOf<C, F::Item>,
    place: Place,
) -> RunOf<C, F::Item> {
    let len = feed.size();
    let block = block_len(len, C::PACE.max_block);
    let place = place.coarse_if(block > 1);
    let block = if block < MIN_BLOCK { 1 } else { block };
    share(Work(feed), block, consumer, run, |claims, run| {
        run.advance(consumer, place.part(claims.start(), len), |state| {
            if block == 1 {
                claim_all::<true, F, C>(claims, consumer, state)
            } else if const { C::PACE.vectorize } {
                vectorize(
                    #[inline(always)]
                    move || claim_all::<false, F, C>(claims, consumer, state),
                )
            } else {
                claim_all::<false, F, C>(claims, consumer, state)
            }
        })
    })
}

#[inline(always)]
fn claim_all<const SINGLY: bool, F: Feed, C: Consumer<F::Item>>(
    mut claims: Claims<'_, Work<F>>,
    consumer: &C,
    mut state: C::State,
) -> C::State {
    let mut own = F::State::default();
    while !consumer.is_done(&state) {
        let claimed = if SINGLY { claims.next_item() } else { claims.next_block() };
        let Some(Work(block)) = claimed else { break };
        state = consumer.feed(state, block.items(&mut own));
    }
    state
}

/// A feed, as the scheduler sees it.
struct Work<F>(F);

impl<F: Feed> Divisible for Work<F> {
    #[inline]
    fn len(&self) -> usize {
        self.0.size()
    }

    #[inline(always)]
    fn split_front(&mut self, count: usize) -> Self {
        Self(self.0.cut_front(count))
    }
}
