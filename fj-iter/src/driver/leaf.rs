//! Feeds a claimed block to a consumer, in the form that the compiler vectorises best.

use fj_core::plumbing::Divisible;

use super::holding::Holding;
use crate::plumbing::{Consumer, Feed, Pace, STRIDE, WINDOW, window_items};

/// What one thread needs to work through its claims.
pub(super) struct Leaf<'a, H: Holding<F>, F: Feed, C> {
    pub(super) consumer: &'a C,
    pub(super) cursor: H::Cursor,
    pub(super) own: F::State,
    /// The position of the loop's first item. Blocks lie at multiples of their length from there.
    pub(super) origin: usize,
}

/// Feeds the items of a claim `W` to a state `S`.
type FeedClaim<L, W, S> = fn(&mut L, W, S) -> S;

impl<H: Holding<F>, F: Feed, C: Consumer<F::Item>> Leaf<'_, H, F, C> {
    /// The form for this pipeline.
    pub(super) const FEED_BLOCK: FeedClaim<Self, H::Work, C::State> = match C::PACE {
        _ if cfg!(debug_assertions) => Self::feed_whole,
        Pace { vectorize: true, stops_early: true, .. } if F::READS_AHEAD => Self::feed_in_window,
        Pace { wants_strides: Some(_), .. } => Self::feed_in_strides,
        _ => Self::feed_whole,
    };

    #[inline(always)]
    pub(super) fn feed_whole(&mut self, claim: H::Work, state: C::State) -> C::State {
        let block = H::redeem(&mut self.cursor, claim);
        self.consumer.feed(state, block.items(&mut self.own))
    }

    #[inline(always)]
    fn feed_in_strides(&mut self, claim: H::Work, mut state: C::State) -> C::State {
        let is_aligned = self.origin.is_multiple_of(STRIDE) && claim.len().is_multiple_of(STRIDE);
        if !(C::PACE.wants_strides.is_some_and(|wants| wants()) && is_aligned) {
            return self.feed_whole(claim, state);
        }
        let mut block = H::redeem(&mut self.cursor, claim);
        for _ in 0..block.size() / STRIDE {
            state = self.consumer.feed(state, block.cut_front(STRIDE).items(&mut self.own));
            if self.consumer.is_done(&state) {
                break;
            }
        }
        state
    }

    #[inline(always)]
    fn feed_in_window(&mut self, claim: H::Work, state: C::State) -> C::State {
        let len = claim.len();
        let window = H::peek(&self.cursor, WINDOW).filter(|_| (STRIDE..=WINDOW).contains(&len));
        let Some(window) = window else { return self.feed_whole(claim, state) };
        H::redeem(&mut self.cursor, claim);
        let consumer = self.consumer;
        window.reading_ahead(
            #[inline(always)]
            move |window| consumer.feed(state, window_items(window, len, &mut F::State::default())),
        )
    }
}
