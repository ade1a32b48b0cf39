//! The driver of sources whose items lie unevenly among positions, as words do among bytes.

use std::ops::Range;

use super::blocks::block_len;
use super::frame::share;
use super::turns;
use crate::plumbing::{Consumer, Place, RunOf};

/// An inner loop over so few positions costs less than its frame would, and inside a long outer
/// loop there is enough else to steal.
const SHORT_INNER_LOOP: usize = 256;

/// Has `feed` take in the items of each block of `0..len`. Its `Own` lasts for as long as a thread's
/// blocks are adjacent.
pub(crate) fn drive_ranges<Own: Default, T, C: Consumer<T>>(
    len: usize,
    consumer: &C,
    mut run: RunOf<C, T>,
    place: Place,
    feed: impl Fn(Range<usize>, &mut Own, C::State) -> C::State + Sync,
) -> RunOf<C, T> {
    if const { C::PACE.nested } && place.is_coarse && len <= SHORT_INNER_LOOP {
        return run.advance(consumer, place, |state| feed(0..len, &mut Own::default(), state));
    }
    let block = block_len(len, C::PACE.max_block);
    if const { C::PACE.ordered } {
        let mut blocks = (0..len).step_by(block).map(|start| start..len.min(start + block));
        let feed = |range, (): &mut (), state| feed(range, &mut Own::default(), state);
        return turns::drive(|| blocks.next(), consumer, run, place, feed);
    }
    let place = place.coarse_if(block > SHORT_INNER_LOOP);
    share(0..len, block, consumer, &mut run, |mut claims, run| {
        *run =
            std::mem::take(run).advance(consumer, place.part(claims.start(), len), |mut state| {
                let mut own = Own::default();
                while !consumer.is_done(&state)
                    && let Some(range) = claims.next_block()
                {
                    state = feed(range, &mut own, state);
                }
                state
            });
    });
    run
}
