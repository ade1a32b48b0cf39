//! The driver for consumers that want their outputs in order while the loop runs.
//!
//! Threads take numbered pieces from the front of the source. An output waits in a queue until all
//! before it have been delivered, by whichever thread finds the oldest one ready. A thread sleeps
//! only when it is too far ahead of the oldest piece, which another thread is then working on or
//! delivering; each delivery, and the end of any thread's work, wakes the sleepers.

use std::collections::VecDeque;
use std::mem::DropGuard;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use fj_core::plumbing::{Claims, divide, width};

use super::blocks::block_len;
use super::pieces::feed_in_blocks;
use crate::plumbing::{Consumer, Feed, Place, Run, RunOf};

/// Enough pieces in flight for each thread to ride out an uneven one.
const PIECES_PER_THREAD: usize = 4;

/// Enough items to hide the cost of a turn, and few enough to keep the backlog small.
const MAX_BLOCK: usize = 256;

/// [`drive`] over the blocks of an indexed source.
pub(super) fn drive_blocks<F: Feed, C: Consumer<F::Item>>(
    mut feed: F,
    consumer: &C,
    run: RunOf<C, F::Item>,
    place: Place,
) -> RunOf<C, F::Item> {
    let (mut left, grain) = (feed.size(), feed.grain());
    let block = block_len(left, MAX_BLOCK).min(grain.max).max(grain.min);
    let next = move || {
        let count = left.min(block);
        left -= count;
        (count > 0).then(|| feed.cut_front(count))
    };
    drive(next, consumer, run, place, |block, own, state| {
        feed_in_blocks(block, own, consumer, state)
    })
}

/// Has `feed` take in each piece that `next` gives, and delivers the outputs in that order.
pub(super) fn drive<P, Own: Default, T, C: Consumer<T>>(
    next: impl FnMut() -> Option<P> + Send,
    consumer: &C,
    run: RunOf<C, T>,
    place: Place,
    feed: impl Fn(P, &mut Own, C::State) -> C::State + Sync,
) -> RunOf<C, T> {
    let threads = width();
    let delivered = run.close(consumer).map(|output| consumer.deliver(output));
    let queue = Queue { next, waiting: VecDeque::new(), oldest: 0, delivered, has_ended: false };
    let turns = Turns { queue: Mutex::new(queue), progress: Condvar::new(), threads };
    let take_turns = || {
        // Whatever ends one thread's work, be it the source, the consumer or a panic, ends the loop.
        let _end = DropGuard::new(&turns, |turns| {
            turns.lock().has_ended = true;
            turns.progress.notify_all();
        });
        let (mut own, mut state) = (Own::default(), consumer.start(place));
        while !consumer.is_done(&state)
            && let Some((turn, piece)) = turns.take()
        {
            let output;
            (output, state) = consumer.restart(feed(piece, &mut own, state), place);
            turns.hand_in(turn, output, consumer);
        }
    };
    let work_on = |mut seats: Claims<'_, _>| {
        while seats.next_item().is_some() {
            take_turns();
        }
    };
    divide(0..threads, 1, work_on, |(), ()| ());
    Run::new().then(consumer, turns.lock().delivered.take())
}

struct Turns<N, O> {
    queue: Mutex<Queue<N, O>>,
    progress: Condvar,
    threads: usize,
}

struct Queue<N, O> {
    next: N,
    /// A slot for each turn from `oldest` on. It is empty while its piece is being worked on, and
    /// again while its output is being delivered, which keeps other threads from delivering.
    waiting: VecDeque<Option<O>>,
    oldest: usize,
    /// What the consumer has left of the outputs so far.
    delivered: Option<O>,
    has_ended: bool,
}

impl<N, O> Turns<N, O> {
    fn lock(&self) -> MutexGuard<'_, Queue<N, O>> {
        // A panic ends the loop, so the others only need to see `has_ended`.
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take<P>(&self) -> Option<(usize, P)>
    where
        N: FnMut() -> Option<P>,
    {
        let is_full = |queue: &mut Queue<N, O>| {
            !queue.has_ended && queue.waiting.len() >= self.threads * PIECES_PER_THREAD
        };
        let mut queue = self.progress.wait_while(self.lock(), is_full).ok()?;
        let piece = if queue.has_ended { None } else { (queue.next)() }?;
        let turn = queue.oldest.wrapping_add(queue.waiting.len());
        queue.waiting.push_back(None);
        Some((turn, piece))
    }

    fn hand_in<T>(&self, turn: usize, output: O, consumer: &impl Consumer<T, Output = O>) {
        let mut queue = self.lock();
        let slot = turn.wrapping_sub(queue.oldest);
        queue.waiting[slot] = Some(output);
        while let Some(output) = queue.waiting.front_mut().and_then(Option::take) {
            let before = queue.delivered.take();
            drop(queue);
            let output = consumer.deliver(output);
            let delivered = match before {
                Some(before) => consumer.combine(before, output),
                None => output,
            };
            queue = self.lock();
            queue.delivered = Some(delivered);
            queue.oldest = queue.oldest.wrapping_add(1);
            if queue.waiting.len() >= self.threads * PIECES_PER_THREAD {
                self.progress.notify_all();
            }
            queue.waiting.pop_front();
        }
    }
}
