//! Stable partition: each block sorts its items into two piles in a buffer, a prefix sum gives each
//! pile its place, and the piles are copied back.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::ptr;

use crate::blocks::{Blocks, Cut, closure_block_len, for_each_block};
use crate::scratch::scratch;
use crate::sink::map_blocks;

/// Moves the items that satisfy `predicate` to the front, and returns how many there are. Both
/// sides keep their order.
///
/// `predicate` is called once for each item. If it panics, no item has moved.
///
/// Work O(n), span O(log n), and a buffer of n items.
///
/// ```
/// let mut numbers = [1, 2, 3, 4, 5, 6];
/// let even = fj_algos::stable_partition(&mut numbers, |n| n % 2 == 0);
/// assert_eq!((even, numbers), (3, [2, 4, 6, 1, 3, 5]));
/// ```
pub fn stable_partition<T: Send>(items: &mut [T], predicate: impl Fn(&T) -> bool + Sync) -> usize {
    let mut piles = scratch(items.len());
    let block_len = closure_block_len(items.len());
    let blocks = Blocks { work: (&mut *items, &mut piles[..]), block_len };
    let mut counts = map_blocks(blocks, 1, |Blocks { work: (items, piles), .. }, counts| {
        counts.extend([pile_up(items, piles, &predicate)].into_iter());
    });
    crate::prefix_sum(&mut counts);
    let total = counts.last().copied().unwrap_or(0);
    if 0 < total && total < items.len() {
        let (accepted, rejected) = items.split_at_mut(total);
        let placement = Placement {
            piles: &mut piles,
            block_len,
            accepted_through: &counts,
            accepted,
            rejected,
        };
        // SAFETY: `pile_up` filled each block of `piles`, and the counts are its own. No user code
        // runs from here on, so every block is put back.
        for_each_block(placement, 1, |block| unsafe { block.put_back() });
    }
    total
}

/// Copies the accepted items to the front of `piles`, and the others, reversed, to its back. Returns
/// the number accepted. The originals still own the values.
fn pile_up<T>(items: &[T], piles: &mut [MaybeUninit<T>], predicate: impl Fn(&T) -> bool) -> usize {
    assert_eq!(items.len(), piles.len());
    let mut accepted = 0;
    for (unseen, item) in (0..items.len()).rev().zip(items) {
        let accept = predicate(item);
        let slot = accepted + std::hint::select_unpredictable(accept, 0, unseen);
        // SAFETY: `accepted` is at most the number seen, so `slot` is below the length. A copy in a
        // `MaybeUninit` is never dropped.
        unsafe { ptr::copy_nonoverlapping(item, piles.as_mut_ptr().add(slot).cast(), 1) };
        accepted += usize::from(accept);
    }
    accepted
}

/// Some blocks of piles, and the two places where their items belong.
struct Placement<'a, T> {
    piles: &'a mut [MaybeUninit<T>],
    block_len: usize,
    /// For each block, the number accepted from the start of the input to the end of that block.
    accepted_through: &'a [usize],
    accepted: &'a mut [T],
    rejected: &'a mut [T],
}

impl<T: Send> Cut for Placement<'_, T> {
    fn len(&self) -> usize {
        self.accepted_through.len()
    }

    fn cut(self, at: usize) -> (Self, Self) {
        let accepted_right = self.accepted_through[self.len() - 1] - self.accepted_through[at - 1];
        let accepted_left = self.accepted.len() - accepted_right;
        let piles = self.piles.split_at_mut(at * self.block_len);
        let through = self.accepted_through.split_at(at);
        let accepted = self.accepted.split_at_mut(accepted_left);
        let rejected = self.rejected.split_at_mut(at * self.block_len - accepted_left);
        let part = |piles, accepted_through, accepted, rejected| Self {
            piles,
            block_len: self.block_len,
            accepted_through,
            accepted,
            rejected,
        };
        (
            part(piles.0, through.0, accepted.0, rejected.0),
            part(piles.1, through.1, accepted.1, rejected.1),
        )
    }
}

impl<T> Placement<'_, T> {
    /// # Safety
    /// This is one block as `pile_up` left it, and all other blocks are put back too.
    unsafe fn put_back(self) {
        let (front, back) = self.piles.split_at(self.accepted.len());
        for (place, copy) in self.accepted.iter_mut().zip(front) {
            // SAFETY: the copy is initialised, and the overwritten value has a copy of its own.
            unsafe { ptr::write(place, copy.assume_init_read()) };
        }
        for (place, copy) in self.rejected.iter_mut().zip(back.iter().rev()) {
            // SAFETY: as above.
            unsafe { ptr::write(place, copy.assume_init_read()) };
        }
    }
}
