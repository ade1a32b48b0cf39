//! The driver of sources that can only be read from the front.
//!
//! Threads take numbered turns at the locked source, and work on what they took outside the lock. A
//! thread keeps its state while its turns are consecutive; otherwise it hands in its output, which
//! is combined with those of the neighbouring turns. Handing in needs no access to the source, so a
//! source may wait for the loop's own results.

mod outputs;
mod source;

use std::mem::DropGuard;

use fj_core::plumbing::width;

use super::blocks::block_len;
use super::frame::share;
use crate::plumbing::{Consumer, Place, Run, RunOf, merge, unnumbered};
use outputs::Outputs;
use source::Source;

/// How many turns get a rank of their own, which leaves most of its bits to inner loops.
const RANKED_TURNS: usize = 1 << 24;

/// How often a helper's turns are interrupted before it looks again whether it is of any use.
/// Looking takes as long as a few such turns.
const INTERRUPTIONS_PER_LOOK: u32 = 128;

/// Feeds `items` to `consumer`, pulling each only when a thread is ready for it.
pub(crate) fn drive_singly<I: Iterator + Send, C: Consumer<I::Item>>(
    items: I,
    consumer: &C,
    run: RunOf<C, I::Item>,
    place: Place,
) -> RunOf<C, I::Item> {
    let place_of = |turn| match usize::try_from(turn) {
        Ok(turn) if turn < RANKED_TURNS - 1 => place.part(turn, RANKED_TURNS),
        // Later turns share a rank, so they leave no bits by which their inner loops could differ.
        _ => place.part(RANKED_TURNS - 1, RANKED_TURNS).part(0, usize::MAX).part(0, usize::MAX),
    };
    let pull = |items: &mut I, (): &mut ()| items.next();
    let feed = |item, (): &mut (), state| consumer.feed(state, unnumbered(std::iter::once(item)));
    take_turns(Source::new(items, 1), width(), consumer, run, place_of, pull, feed)
}

/// Feeds `items` to `consumer` in the blocks, and at the positions, that an indexed source has.
pub(crate) fn drive_in_batches<I: ExactSizeIterator + Send, C: Consumer<I::Item>>(
    items: I,
    consumer: &C,
    run: RunOf<C, I::Item>,
    place: Place,
) -> RunOf<C, I::Item> {
    let len = items.len();
    let block = block_len(len, C::PACE.max_block);
    let place = place.coarse_if(block > 1);
    let place_of = |turn| place.part(turn as usize * block, len);
    let pull = |walk: &mut Option<I>, batch: &mut Vec<I::Item>| refill(batch, walk, block);
    let feed = |(), batch: &mut Vec<I::Item>, state| consumer.feed(state, batch.drain(..));
    take_turns(
        Source::new(Some(items), block),
        width().min(len),
        consumer,
        run,
        place_of,
        pull,
        feed,
    )
}

/// Both are locals meanwhile, and the batch plainly has room. Only then do they stay in registers,
/// and is a tree's `next` inlined.
#[inline(never)]
fn refill<I: ExactSizeIterator>(
    batch: &mut Vec<I::Item>,
    walk: &mut Option<I>,
    most: usize,
) -> Option<()> {
    let mut items = walk.take()?;
    batch.reserve(most.min(items.len()));
    let mut filling = std::mem::take(batch);
    for _ in 0..most {
        if filling.len() == filling.capacity() {
            break;
        }
        let Some(item) = items.next() else { break };
        filling.push(item);
    }
    (*batch, *walk) = (filling, Some(items));
    (!batch.is_empty()).then_some(())
}

/// On up to `threads` threads, has `feed` take in each piece that `pull` gets from the source.
fn take_turns<I: Send, P, Own: Default, T, C: Consumer<T>>(
    source: Source<I>,
    threads: usize,
    consumer: &C,
    mut run: RunOf<C, T>,
    place_of: impl Fn(u64) -> Place + Sync,
    pull: impl Fn(&mut I, &mut Own) -> Option<P> + Sync,
    feed: impl Fn(P, &mut Own, C::State) -> C::State + Sync,
) -> RunOf<C, T> {
    if const { C::PACE.ordered } {
        run = Run::new().then(consumer, run.close(consumer).map(|output| consumer.deliver(output)));
    }
    let outputs = Outputs::new(threads);
    share(0..threads, 1, consumer, &mut run, |mut seats, home| {
        let Some(seat) = seats.next_item() else { return };
        let mut run = std::mem::take(home);
        // Whatever ends one thread's work, be it the source, the consumer or a panic, ends the loop.
        let _end = DropGuard::new((), |()| {
            source.end();
            outputs.release_waiters();
        });
        let is_helper = seat.start > 0;
        // Until its first interruption, the first thread's items follow on from those of `run`.
        let mut extends_run = !is_helper && !C::PACE.ordered;
        let (mut own, mut turns, mut interruptions) = (Own::default(), 0..0, 0_u32);
        if is_helper {
            source.wait_until_needed();
        }
        while !run.is_done(consumer)
            && let Some((turn, piece)) = source.take(|items| pull(items, &mut own))
        {
            let (place, is_interrupted) = (place_of(turn), turn != turns.end);
            if is_interrupted {
                if let Some(state) = run.open.take_if(|_| !C::PACE.ordered) {
                    let (output, state) = consumer.restart(state, place);
                    run.open = Some(state);
                    if extends_run {
                        run.done = merge(consumer, run.done, Some(Box::new(output)));
                    } else {
                        outputs.hand_in(turns, output, consumer);
                    }
                }
                (extends_run, turns) = (false, turn..turn);
                interruptions = interruptions.wrapping_add(1);
            }
            run = run.advance(consumer, place, |state| feed(piece, &mut own, state));
            turns.end += 1;
            if const { C::PACE.ordered }
                && let Some(state) = run.open.take()
            {
                let (output, state) = consumer.restart(state, place_of(turns.end));
                run.open = Some(state);
                outputs.hand_in(turn..turns.end, output, consumer);
            }
            if is_interrupted && is_helper && interruptions % INTERRUPTIONS_PER_LOOK == 0 {
                source.wait_until_needed();
            }
        }
        source.end();
        if let Some(state) = run.open.take_if(|_| !extends_run).filter(|_| !C::PACE.ordered) {
            outputs.hand_in(turns, consumer.finish(state), consumer);
        }
        *home = run;
    });
    outputs.into_ordered().fold(run, |run, output| run.then(consumer, Some(output)))
}
