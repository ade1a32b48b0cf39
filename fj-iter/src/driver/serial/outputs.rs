//! Puts the outputs of turns back in order.
//!
//! Neighbours are combined as soon as both are in, so there is about one output for each thread. The
//! thread that combines takes both out first, so only one at a time can hold, and deliver, the
//! output that starts at the first turn.

use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::plumbing::Consumer;

/// Enough undelivered turns for each thread to ride out an uneven one.
const BACKLOG_PER_THREAD: u64 = 8;

pub(super) struct Outputs<O> {
    shelf: Mutex<Shelf<O>>,
    /// Signalled after each delivery, and when any thread's work ends.
    progress: Condvar,
    backlog: u64,
}

struct Shelf<O> {
    stretches: Vec<(Range<u64>, O)>,
    /// The first turn that has not been delivered.
    undelivered: u64,
    sleepers: usize,
    has_ended: bool,
}

impl<O> Outputs<O> {
    pub(super) fn new(threads: usize) -> Self {
        let shelf = Shelf { stretches: Vec::new(), undelivered: 0, sleepers: 0, has_ended: false };
        let backlog = threads as u64 * BACKLOG_PER_THREAD;
        Self { shelf: Mutex::new(shelf), progress: Condvar::new(), backlog }
    }

    fn lock(&self) -> MutexGuard<'_, Shelf<O>> {
        self.shelf.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes the output of `turns`. For an ordered consumer it delivers what it can, and waits if
    /// this thread is too far ahead.
    pub(super) fn hand_in<T, C: Consumer<T, Output = O>>(
        &self,
        mut turns: Range<u64>,
        mut output: O,
        consumer: &C,
    ) {
        let mut shelf = self.lock();
        loop {
            let touches =
                |(it, _): &(Range<u64>, O)| it.end == turns.start || it.start == turns.end;
            if let Some(index) = shelf.stretches.iter().position(touches) {
                let (other_turns, other) = shelf.stretches.swap_remove(index);
                drop(shelf);
                (turns, output) = if other_turns.end == turns.start {
                    (other_turns.start..turns.end, consumer.combine(other, output))
                } else {
                    (turns.start..other_turns.end, consumer.combine(output, other))
                };
                shelf = self.lock();
            } else if C::PACE.ordered && turns.start == 0 && turns.end > shelf.undelivered {
                drop(shelf);
                output = consumer.deliver(output);
                shelf = self.lock();
                shelf.undelivered = turns.end;
                self.wake(&shelf);
            } else {
                break;
            }
        }
        let end = turns.end;
        shelf.stretches.push((turns, output));
        while C::PACE.ordered && !shelf.has_ended && end > shelf.undelivered + self.backlog {
            shelf.sleepers += 1;
            shelf = self.progress.wait(shelf).unwrap_or_else(PoisonError::into_inner);
            shelf.sleepers -= 1;
        }
    }

    /// Ends all waiting, now and later.
    pub(super) fn release_waiters(&self) {
        let mut shelf = self.lock();
        shelf.has_ended = true;
        self.wake(&shelf);
    }

    fn wake(&self, shelf: &Shelf<O>) {
        if shelf.sleepers > 0 {
            self.progress.notify_all();
        }
    }

    pub(super) fn into_ordered(self) -> impl Iterator<Item = O> {
        let mut shelf = self.shelf.into_inner().unwrap_or_else(PoisonError::into_inner);
        shelf.stretches.sort_unstable_by_key(|(turns, _)| turns.start);
        shelf.stretches.into_iter().map(|(_, output)| output)
    }
}
