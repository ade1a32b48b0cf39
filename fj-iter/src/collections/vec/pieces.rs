//! Gathers an unknown number of items, in vectors that never have to move once they are large.

use std::convert::Infallible;
use std::hint::cold_path;
use std::mem::{self, needs_drop};
use std::ops::ControlFlow::Continue;

use fj_core::plumbing::advise_huge_pages;

use super::sieve;
use crate::plumbing::{Aside, Consumer, Pace, Place, block_len, try_fold_unrolled};

/// Storing a larger item that is then discarded costs more than a mispredicted branch.
const MAX_BRANCHLESS_SIZE: usize = 32;

/// If fewer items than one in this many are kept, a branch is predicted well enough to be faster.
const RARELY: usize = 32;

/// A first capacity that saves a short loop several reallocations, and wastes little.
const FIRST_BYTES: usize = 256;

/// Up to this size a piece grows, which spares a small result the final copy.
const GROWING_BYTES: usize = 128 << 10;

/// Further pieces double up to this size. Allocators reuse blocks that small without page faults.
const REUSED_BYTES: usize = 1 << 20;

/// Once a thread has gathered this much, the allocator has nothing to reuse. Each further piece is
/// then as large as all before it, so as to get huge pages.
const FRESH_BYTES: usize = 8 << 20;

/// A consumer whose output is the items in order, in vectors that are not empty.
pub(crate) struct Pieces;

/// One thread's items.
pub(crate) struct Pile<T> {
    full: Vec<Vec<T>>,
    last: Vec<T>,
    /// A bit for each recent block, which is 1 if a filter kept more than a few of its items.
    history: u32,
}

impl<T: Send> Consumer<T> for Pieces {
    /// Boxed, because a state is moved about for each inner loop.
    type State = Aside<Pile<T>>;
    type Output = Vec<Vec<T>>;
    // Wider vectors gain little, because gaps are closed an item at a time.
    const PACE: Pace = Pace { vectorize: false, ..Pace::DEFAULT };

    fn start(&self, _: Place) -> Self::State {
        Aside::new(Box::new(Pile { full: Vec::new(), last: Vec::new(), history: 1 << 28 }))
    }

    #[inline(always)]
    fn feed(&self, mut state: Self::State, items: impl Iterator<Item = T>) -> Self::State {
        state.get().extend(items);
        state
    }

    #[inline(always)]
    fn feed_sparse(
        &self,
        mut state: Self::State,
        slots: impl Iterator<Item = Option<T>>,
    ) -> Self::State {
        match block_len(&slots) {
            Some(len) if const { size_of::<T>() <= MAX_BRANCHLESS_SIZE && !needs_drop::<T>() } => {
                state.get().sift(slots, len);
            }
            _ => state.get().extend(slots.flatten()),
        }
        state
    }

    fn finish(&self, mut state: Self::State) -> Vec<Vec<T>> {
        let Pile { full, last, .. } = state.get();
        if !last.is_empty() {
            full.push(mem::take(last));
        }
        mem::take(full)
    }

    fn combine(&self, mut left: Vec<Vec<T>>, mut right: Vec<Vec<T>>) -> Vec<Vec<T>> {
        left.append(&mut right);
        left
    }
}

impl<T> Pile<T> {
    #[inline(always)]
    fn extend(&mut self, items: impl Iterator<Item = T>) {
        items.for_each(|item| {
            self.reserve(1);
            self.last.push(item);
        });
    }

    /// Takes in `len` slots, and branches on them only while that is easy to predict.
    #[inline(always)]
    fn sift(&mut self, mut slots: impl Iterator<Item = Option<T>>, len: usize) {
        self.reserve(len);
        let (history, before) = (self.history, self.last.len());
        if history == 0 {
            let Continue(()) = try_fold_unrolled(slots, (), |(), slot| {
                if let Some(item) = slot {
                    cold_path();
                    self.last.push(item);
                }
                Continue::<Infallible>(())
            });
        } else if len == 1 && history == u32::MAX {
            if let Some(item) = slots.next().flatten() {
                self.last.push(item);
            }
        } else {
            sieve::extend(&mut self.last, slots, len);
        }
        self.history =
            history << 1 | u32::from(self.last.len().wrapping_sub(before) > len / RARELY);
    }

    /// Makes room for `len` more items in the last piece.
    #[inline(always)]
    fn reserve(&mut self, len: usize) {
        if self.last.capacity() - self.last.len() < len {
            self.grow(len);
        }
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, len: usize) {
        let items = |bytes: usize| len.max(bytes / size_of::<T>().max(1));
        let last_bytes = size_of_val(&*self.last);
        if last_bytes < GROWING_BYTES {
            return self.last.reserve(items(FIRST_BYTES));
        }
        self.full.push(mem::take(&mut self.last));
        let bytes = match self.full.iter().map(|piece| size_of_val(&**piece)).sum() {
            gathered @ FRESH_BYTES.. => gathered,
            _ => REUSED_BYTES.min(2 * last_bytes),
        };
        self.last.reserve_exact(items(bytes));
        advise_huge_pages(self.last.spare_capacity_mut());
    }
}
