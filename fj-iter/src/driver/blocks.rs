//! The driver of indexed sources.

use fj_core::plumbing::{Claims, width};

use super::frame::share;
use super::holding::{Copies, Holding, InFrame, Permits, Unclaimed};
use super::vectorize::vectorize;
use super::{BLOCKS_PER_THREAD, pieces, turns};
use crate::plumbing::{Consumer, Feed, Place, RunOf, unnumbered};

/// Entering a vector loop costs more than it saves on fewer items, so they are claimed one by one.
const MIN_BLOCK: usize = 4;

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
    match width() {
        1 => max_block,
        threads => max_block.min(1 << (len / BLOCKS_PER_THREAD / threads + 1).ilog2()),
    }
}

fn drive_blocks<F: Feed, C: Consumer<F::Item>>(
    feed: F,
    consumer: &C,
    run: &mut RunOf<C, F::Item>,
    place: Place,
) {
    let len = feed.size();
    if len == 0 {
        return;
    }
    if const { F::IS_VIEW } {
        Loop::new(Copies::of(feed), len, consumer, place).drive::<F>(Permits(len), run);
    } else {
        Loop::new(InFrame, len, consumer, place).drive::<F>(Unclaimed(feed), run);
    }
}

/// What the threads of one loop share.
struct Loop<'a, H, C> {
    holding: H,
    len: usize,
    block: usize,
    consumer: &'a C,
    place: Place,
}

impl<'a, H, C> Loop<'a, H, C> {
    #[inline(always)]
    fn new<T>(holding: H, len: usize, consumer: &'a C, place: Place) -> Self
    where
        C: Consumer<T>,
    {
        let block = block_len(len, C::PACE.max_block);
        let place = place.coarse_if(block > 1);
        Self { holding, len, block: if block < MIN_BLOCK { 1 } else { block }, consumer, place }
    }

    #[inline(always)]
    fn drive<F: Feed>(&self, work: H::Work, run: &mut RunOf<C, F::Item>)
    where
        H: Holding<F>,
        C: Consumer<F::Item>,
    {
        share(work, self.block, self.consumer, run, move |claims, run| {
            // Short loops have a function of their own, except where it would only slow the build.
            if const { !cfg!(debug_assertions) } && self.block == 1 {
                self.claim_all_plainly::<true, F>(claims, run);
            } else if const { C::PACE.vectorize && !cfg!(debug_assertions) } {
                self.claim_all_vectorized::<F>(claims, run);
            } else {
                self.claim_all_plainly::<false, F>(claims, run);
            }
        });
    }

    #[inline(never)]
    fn claim_all_plainly<const SINGLY: bool, F: Feed>(
        &self,
        claims: Claims<'_, H::Work>,
        run: &mut RunOf<C, F::Item>,
    ) where
        H: Holding<F>,
        C: Consumer<F::Item>,
    {
        self.claim_all::<SINGLY, F>(claims, run);
    }

    #[inline(never)]
    fn claim_all_vectorized<F: Feed>(
        &self,
        claims: Claims<'_, H::Work>,
        run: &mut RunOf<C, F::Item>,
    ) where
        H: Holding<F>,
        C: Consumer<F::Item>,
    {
        vectorize(
            #[inline(always)]
            move || self.claim_all::<false, F>(claims, run),
        );
    }

    #[inline(always)]
    fn claim_all<const SINGLY: bool, F: Feed>(
        &self,
        mut claims: Claims<'_, H::Work>,
        run: &mut RunOf<C, F::Item>,
    ) where
        H: Holding<F>,
        C: Consumer<F::Item>,
    {
        let (consumer, start) = (self.consumer, claims.start());
        let mut cursor = self.holding.cursor(start);
        let mut state = run.take_state(consumer, self.place.part(start, self.len));
        let mut own = F::State::default();
        while !consumer.is_done(&state)
            && let Some(claim) = if SINGLY { claims.next_item() } else { claims.next_block() }
        {
            state = consumer.feed(state, H::redeem(&mut cursor, claim).items(&mut own));
        }
        run.put_state(state);
    }
}
