//! The driver of indexed sources.

use std::marker::PhantomData;

use fj_core::plumbing::{Claims, width};

use super::frame::share;
use super::holding::{Copies, Holding, InFrame};
use super::leaf::Leaf;
use super::vectorize::vectorize;
use super::{BLOCKS_PER_THREAD, pieces, turns};
use crate::plumbing::{Consumer, Feed, Pace, Place, RunOf, unnumbered};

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
    // The compiler would instantiate even the dead branches of an `if const`, but not these.
    let drive = const {
        match C::PACE {
            Pace { ordered: true, .. } => turns::drive_blocks,
            Pace { nested: true, .. } if !F::GRAINED => drive_inner_loop,
            _ => drive_shared::<F, C>,
        }
    };
    drive(feed, consumer, run, place)
}

#[inline(always)]
fn drive_inner_loop<F: Feed, C: Consumer<F::Item>>(
    feed: F,
    consumer: &C,
    run: RunOf<C, F::Item>,
    place: Place,
) -> RunOf<C, F::Item> {
    if !place.is_coarse || feed.size() > SHORT_INNER_LOOP {
        // Copies made here, so that the short path can keep the arguments in registers.
        let mut run = run;
        let lent = &mut run;
        out_of_line(move || shared_driver()(feed, consumer, lent, place));
        return run;
    }
    let mut own = F::State::default();
    run.advance(consumer, place, |state| consumer.feed(state, unnumbered(feed.items(&mut own))))
}

#[inline(always)]
fn drive_shared<F: Feed, C: Consumer<F::Item>>(
    feed: F,
    consumer: &C,
    mut run: RunOf<C, F::Item>,
    place: Place,
) -> RunOf<C, F::Item> {
    shared_driver()(feed, consumer, &mut run, place);
    run
}

#[inline(always)]
fn shared_driver<F: Feed, C: Consumer<F::Item>>() -> fn(F, &C, &mut RunOf<C, F::Item>, Place) {
    const {
        match (F::GRAINED, F::IS_VIEW) {
            (true, _) => pieces::drive,
            (false, true) => drive_blocks::<Copies<F>, F, C>,
            (false, false) => drive_blocks::<InFrame, F, C>,
        }
    }
}

/// For a rare path. What `work` captures is copied only there, and elsewhere stays in registers.
#[inline(never)]
pub(crate) fn out_of_line<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// The most items that a thread may claim at once: a power of two, so that blocks are subtrees of
/// a reduction.
#[inline]
pub(super) fn block_len(len: usize, max_block: usize) -> usize {
    if len < BLOCKS_PER_THREAD {
        return 1;
    }
    match width() {
        1 => max_block,
        threads => max_block.min(1 << (len / BLOCKS_PER_THREAD / threads + 1).ilog2()),
    }
}

fn drive_blocks<H: Holding<F>, F: Feed, C: Consumer<F::Item>>(
    feed: F,
    consumer: &C,
    run: &mut RunOf<C, F::Item>,
    place: Place,
) {
    let len = feed.size();
    if len == 0 {
        return;
    }
    let block = block_len(len, C::PACE.max_block);
    let (holding, work) = H::hold(feed, len);
    let this = &Loop { holding, len, place: place.coarse_if(block > 1), feed: PhantomData };
    let block = if block < MIN_BLOCK { 1 } else { block };
    share(work, block, consumer, run, move |claims, run| match block {
        1 => Loop::<H, F, C>::SINGLY(this, consumer, claims, run),
        _ => Loop::<H, F, C>::IN_BLOCKS(this, consumer, claims, run),
    });
}

/// What the threads of one loop share.
struct Loop<H, F, C> {
    holding: H,
    len: usize,
    place: Place,
    feed: PhantomData<fn(&C) -> F>,
}

/// Works through one thread's run of the loop `L`. As an argument, the consumer is known not to
/// change, and need not be loaded again after each claim.
type ClaimAll<L, C, W, R> = fn(&L, &C, Claims<'_, W>, &mut R);

impl<H: Holding<F>, F: Feed, C: Consumer<F::Item>> Loop<H, F, C> {
    /// Short loops have a function of their own, except where it would only slow the build.
    const SINGLY: ClaimAll<Self, C, H::Work, RunOf<C, F::Item>> = match cfg!(debug_assertions) {
        true => Self::IN_BLOCKS,
        false => Self::claim_all_plainly::<true>,
    };

    const IN_BLOCKS: ClaimAll<Self, C, H::Work, RunOf<C, F::Item>> =
        match C::PACE.vectorize && !C::PACE.stops_early && !cfg!(debug_assertions) {
            true => Self::claim_all_vectorized,
            false => Self::claim_all_plainly::<false>,
        };

    #[inline(never)]
    fn claim_all_plainly<const SINGLY: bool>(
        &self,
        consumer: &C,
        claims: Claims<'_, H::Work>,
        run: &mut RunOf<C, F::Item>,
    ) {
        self.claim_all::<SINGLY>(consumer, claims, run);
    }

    #[inline(never)]
    fn claim_all_vectorized(
        &self,
        consumer: &C,
        claims: Claims<'_, H::Work>,
        run: &mut RunOf<C, F::Item>,
    ) {
        vectorize(
            #[inline(always)]
            move || self.claim_all::<false>(consumer, claims, run),
        );
    }

    #[inline(always)]
    fn claim_all<const SINGLY: bool>(
        &self,
        consumer: &C,
        mut claims: Claims<'_, H::Work>,
        run: &mut RunOf<C, F::Item>,
    ) {
        let start = claims.start();
        let cursor = self.holding.cursor(start);
        let mut state = run.take_state(consumer, self.place.part(start, self.len));
        let mut leaf = Leaf::<H, F, C> {
            consumer,
            cursor,
            own: F::State::default(),
            origin: self.place.position,
        };
        let feed = const { if SINGLY { Leaf::feed_whole } else { Leaf::FEED_BLOCK } };
        while !consumer.is_done(&state)
            && let Some(claim) = if SINGLY { claims.next_item() } else { claims.next_block() }
        {
            state = feed(&mut leaf, claim, state);
        }
        run.put_state(state);
    }
}
