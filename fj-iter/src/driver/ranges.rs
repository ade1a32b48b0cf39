//! The driver of sources whose items lie unevenly among positions, as words do among bytes.

use std::ops::Range;

use super::blocks::block_len;
use super::frame::share;
use super::turns;
use crate::plumbing::{Consumer, Place, RunOf};

/// An inner loop over so few positions costs less than its frame would, and inside a long outer
/// loop there is enough else to steal.
const SHORT_INNER_LOOP: usize = 256;

/// Short blocks often hold no item, so a claim looks this far ahead for the next one. A theft can
/// make that search useless.
const LOOKAHEAD: usize = 256;

/// Has `feed` take in the items of each block of `0..len`. Its `Own` lasts for as long as a thread's
/// blocks are adjacent, or have only gaps between them. `gap` says how many positions at the start
/// of a range are sure to hold no item.
pub(crate) fn drive_ranges<Own: Default, T, C: Consumer<T>>(
    len: usize,
    consumer: &C,
    mut run: RunOf<C, T>,
    place: Place,
    gap: impl Fn(Range<usize>) -> usize + Sync,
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
        let (mut own, mut cursor) = (Own::default(), claims.start());
        let mut state = run.take_state(consumer, place.part(cursor, len));
        // A look costs about as much as a claim, so it stops once gaps prove shorter than blocks.
        let mut credit = LOOKAHEAD;
        while !consumer.is_done(&state) {
            let ahead = cursor..len.min(cursor + LOOKAHEAD);
            let gap = if credit > block { gap(ahead) } else { 0 };
            credit = (credit + gap).saturating_sub(block);
            let Some(claimed) = claims.next_block_and(gap) else { break };
            cursor = claimed.end;
            state = feed(cursor.min(claimed.start + gap)..cursor, &mut own, state);
        }
        run.put_state(state);
    });
    run
}
