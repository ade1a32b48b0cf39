//! Gathers an unknown number of items in a `Vec` for each thread.
#![allow(unsafe_code)]

use std::mem::{MaybeUninit, needs_drop};

use fj_core::plumbing::advise_huge_pages;

use crate::plumbing::{Consumer, Pace, Place};

/// Storing a larger item that is then discarded costs more than a mispredicted branch.
const MAX_BRANCHLESS_SIZE: usize = 32;

/// A first capacity that saves a short loop several reallocations, and wastes little.
const FIRST_BYTES: usize = 256;

/// From here on, page faults cost more than the items do.
const LARGE_BYTES: usize = 8 << 20;

/// A large piece is copied each time it grows, so it grows seldom.
const LARGE_GROWTH: usize = 4;

/// A consumer whose output is the items in order, in vectors that are not empty.
pub(crate) struct Pieces;

impl<T: Send> Consumer<T> for Pieces {
    type State = Vec<T>;
    type Output = Vec<Vec<T>>;
    // Stores to an address that depends on the last item do not vectorise.
    const PACE: Pace = Pace { vectorize: false, ..Pace::DEFAULT };

    fn start(&self, _: Place) -> Vec<T> {
        Vec::new()
    }

    #[inline(always)]
    fn feed(&self, piece: Vec<T>, items: impl Iterator<Item = T>) -> Vec<T> {
        items.fold(piece, push)
    }

    #[inline(always)]
    fn feed_sparse(&self, piece: Vec<T>, slots: impl Iterator<Item = Option<T>>) -> Vec<T> {
        if const { size_of::<T>() <= MAX_BRANCHLESS_SIZE && !needs_drop::<T>() } {
            slots.fold(piece, push_if_some)
        } else {
            self.feed(piece, slots.flatten())
        }
    }

    fn finish(&self, piece: Vec<T>) -> Vec<Vec<T>> {
        if piece.is_empty() { Vec::new() } else { vec![trimmed(piece)] }
    }

    fn combine(&self, mut left: Vec<Vec<T>>, mut right: Vec<Vec<T>>) -> Vec<Vec<T>> {
        left.append(&mut right);
        left
    }
}

#[inline(always)]
fn push<T>(piece: Vec<T>, item: T) -> Vec<T> {
    push_if_some(piece, Some(item))
}

/// Stores to the next slot either way, so that there is no branch on `slot` to mispredict.
#[inline(always)]
fn push_if_some<T>(mut piece: Vec<T>, slot: Option<T>) -> Vec<T> {
    if piece.len() == piece.capacity() {
        piece = grown(piece);
    }
    let (len, added) = (piece.len(), usize::from(slot.is_some()));
    let item = slot.map_or(MaybeUninit::uninit(), MaybeUninit::new);
    // SAFETY: there is room for one more item, and the length takes it in only if it was written.
    unsafe {
        piece.as_mut_ptr().add(len).cast::<MaybeUninit<T>>().write(item);
        piece.set_len(len + added);
    }
    piece
}

/// Takes and returns the vector by value, so that the hot loop can keep it in registers.
#[cold]
#[inline(never)]
fn grown<T>(mut piece: Vec<T>) -> Vec<T> {
    if size_of_val(&*piece) < LARGE_BYTES {
        piece.reserve((FIRST_BYTES / size_of::<T>().max(1)).max(1));
        return piece;
    }
    // A fresh buffer can have huge pages throughout. What stays untouched of it costs nothing.
    let mut larger = Vec::new();
    if larger.try_reserve_exact(piece.len().saturating_mul(LARGE_GROWTH)).is_err() {
        piece.reserve(1);
        return piece;
    }
    advise_huge_pages(larger.spare_capacity_mut());
    larger.append(&mut piece);
    larger
}

/// Gives back the room that a large piece took beyond what doubling would have.
pub(super) fn trimmed<T>(mut piece: Vec<T>) -> Vec<T> {
    if size_of_val(&*piece) >= LARGE_BYTES {
        piece.shrink_to(2 * piece.len());
    }
    piece
}
