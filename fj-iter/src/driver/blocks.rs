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
    } else if const { C::PACE.nested && !F::GRAINED }
        && place.is_coarse
        && feed.size() <= SHORT_INNER_LOOP
    {
        let mut own = F::State::default();
        run.advance(consumer, place, |state| consumer.feed(state, unnumbered(feed.items(&mut own))))
    } else {
        let mut run = run;
        if const { F::GRAINED } {
            pieces::drive(feed, consumer, &mut run, place);
        } else {
            drive_blocks(feed, consumer, &mut run, place);
        }
        run
    }
}

/// The most items that a thread may claim at once: a power of two, so that blocks are subtrees of
/// a reduction.
#[inline(always)]
pub(super) fn block_len(len: usize, max_block: usize) -> usize {
    if len < BLOCKS_PER_THREAD {
        return 1;
    }
    max_block.min(1 << (len / BLOCKS_PER_THREAD / width() + 1).ilog2())
}

fn drive_blocks<F: Feed, C: Consumer<F::Item>>(
    feed: F,
    consumer: &C,
    run: &mut RunOf<C, F::Item>,
    place: Place,
) {
    let len = feed.size();
    let block = block_len(len, C::PACE.max_block);
    let place = place.coarse_if(block > 1);
    let block = if block < MIN_BLOCK { 1 } else { block };
    let layout = &Layout { len, block, place };
    // Separate functions, so that short loops do not pay for the stack frame of long ones.
    let claim_all = if block == 1 { claim_all::<true, F, C> } else { claim_blocks::<F, C> };
    share(Work(feed), block, consumer, run, |claims, run| {
        claim_all(claims, consumer, run, layout);
    });
}

/// How a loop is cut, and where it lies.
struct Layout {
    len: usize,
    block: usize,
    place: Place,
}

fn claim_blocks<F: Feed, C: Consumer<F::Item>>(
    claims: Claims<'_, Work<F>>,
    consumer: &C,
    run: &mut RunOf<C, F::Item>,
    layout: &Layout,
) {
    if const { C::PACE.vectorize } {
        vectorize(
            #[inline(always)]
            move || claim_all::<false, F, C>(claims, consumer, run, layout),
        );
    } else {
        claim_all::<false, F, C>(claims, consumer, run, layout);
    }
}

#[inline(always)]
fn claim_all<const SINGLY: bool, F: Feed, C: Consumer<F::Item>>(
    claims: Claims<'_, Work<F>>,
    consumer: &C,
    run: &mut RunOf<C, F::Item>,
    layout: &Layout,
) {
    let (start, mut claims) = (claims.start(), Claimer::<F, SINGLY>(claims));
    let (block, place) = (layout.block, layout.place.part(start, layout.len));
    let (mut state, mut own) = (run.take_state(consumer, place), F::State::default());
    if const { F::IS_VIEW } {
        if !consumer.is_done(&state)
            && let Some(mut rest) = claims.next()
        {
            rest.cut_front(start);
            loop {
                let claimed = rest.cut_front(if SINGLY { 1 } else { block.min(rest.size()) });
                state = consumer.feed(state, claimed.items(&mut own));
                if consumer.is_done(&state) || claims.next().is_none() {
                    break;
                }
            }
        }
    } else {
        while !consumer.is_done(&state)
            && let Some(claimed) = claims.next()
        {
            state = consumer.feed(state, claimed.items(&mut own));
        }
    }
    run.put_state(state);
}

/// Claims single items or blocks.
struct Claimer<'a, F, const SINGLY: bool>(Claims<'a, Work<F>>);

impl<F: Feed, const SINGLY: bool> Claimer<'_, F, SINGLY> {
    #[inline(always)]
    fn next(&mut self) -> Option<F> {
        Some(if SINGLY { self.0.next_item() } else { self.0.next_block() }?.0)
    }
}

/// A feed, as the scheduler sees it.
///
/// A view stays whole in the frame, and a claim is only permission to go on. Each thread advances a
/// copy of its own, which can stay in registers.
struct Work<F>(F);

impl<F: Feed> Divisible for Work<F> {
    #[inline]
    fn len(&self) -> usize {
        self.0.size()
    }

    #[inline(always)]
    fn split_front(&mut self, count: usize) -> Self {
        Self(if const { F::IS_VIEW } { self.0.view() } else { self.0.cut_front(count) })
    }
}
