//! Builds a `Vec` of known length from many threads, each writing its own part in place.
#![allow(unsafe_code)]

use std::mem::{self, MaybeUninit};

use crate::blocks::{CLOSURE_BLOCK_LEN, Cut, for_each_block};
use crate::scratch::scratch;

/// Slots that are filled from the front. Whatever a sink holds when it is dropped goes with it.
pub(crate) struct Sink<'a, T> {
    slots: &'a mut [MaybeUninit<T>],
    /// The first `filled` slots are initialised, and owned by this sink.
    filled: usize,
}

/// The `len` items that `fill` writes.
pub(crate) fn build_vec<T>(len: usize, fill: impl FnOnce(&mut Sink<'_, T>)) -> Vec<T> {
    let mut slots = scratch(len);
    let mut sink = Sink::new(&mut slots);
    fill(&mut sink);
    sink.release();
    // SAFETY: `release` checked that every slot is initialised, and gave up the items.
    unsafe { slots.assume_init() }.into_vec()
}

/// One item for each of `source`'s, in order; `fill` writes those of one block.
pub(crate) fn map_blocks<W: Cut, T: Send>(
    source: W,
    block_len: usize,
    fill: impl Fn(W, &mut Sink<'_, T>) + Sync,
) -> Vec<T> {
    build_vec(source.len(), |sink| sink.fill_blocks(source, block_len, &fill))
}

/// Drops `items` from many threads.
pub(crate) fn drop_in_parallel<T: Send>(mut items: Vec<T>) {
    if mem::needs_drop::<T>() {
        let len = items.len();
        // SAFETY: a `Vec` may always forget its items. Each passes to the sink of its block.
        unsafe { items.set_len(0) };
        for_each_block(&mut items.spare_capacity_mut()[..len], CLOSURE_BLOCK_LEN, |slots| {
            drop(Sink { filled: slots.len(), slots });
        });
    }
}

impl<'a, T> Sink<'a, T> {
    fn new(slots: &'a mut [MaybeUninit<T>]) -> Self {
        Self { slots, filled: 0 }
    }

    /// Hands the items of a full sink to the owner of its slots.
    fn release(self) {
        assert_eq!(self.filled, self.slots.len(), "fewer items than were announced");
        mem::forget(self);
    }

    /// Appends as many of `items` as fit.
    #[inline(always)]
    pub(crate) fn extend(&mut self, items: impl Iterator<Item = T>) {
        // A sink of its own keeps the count in a register.
        let mut tail = Sink::new(&mut self.slots[self.filled..]);
        for (slot, item) in tail.slots.iter_mut().zip(items) {
            slot.write(item);
            tail.filled += 1;
        }
        self.filled += mem::take(&mut tail.filled);
    }

    /// Appends the next `count` items by way of their slots.
    ///
    /// # Safety
    /// `write` initialises every slot that it is given, whether it returns or unwinds.
    pub(crate) unsafe fn write_with(
        &mut self,
        count: usize,
        write: impl FnOnce(&mut [MaybeUninit<T>]),
    ) {
        let slots = &mut self.slots[self.filled..][..count];
        self.filled += count;
        write(slots);
    }

    /// Fills the next `count` slots with `left` and the rest with `right`, in parallel.
    pub(crate) fn fork(
        &mut self,
        count: usize,
        left: impl FnOnce(&mut Sink<'_, T>) + Send,
        right: impl FnOnce(&mut Sink<'_, T>) + Send,
    ) where
        T: Send,
    {
        let (front, back) = self.slots[self.filled..].split_at_mut(count);
        let (mut front, mut back) = (Sink::new(front), Sink::new(back));
        fj_core::join(|| left(&mut front), || right(&mut back));
        front.release();
        self.filled += count;
        let count = back.filled;
        back.release();
        self.filled += count;
    }

    fn fill_blocks<W: Cut>(
        &mut self,
        source: W,
        block_len: usize,
        fill: &(impl Fn(W, &mut Sink<'_, T>) + Sync),
    ) where
        T: Send,
    {
        if source.len() <= block_len {
            return fill(source, self);
        }
        let middle = source.len() / 2;
        let (left, right) = source.cut(middle);
        self.fork(
            middle,
            |sink| sink.fill_blocks(left, block_len, fill),
            |sink| sink.fill_blocks(right, block_len, fill),
        );
    }
}

impl<T> Drop for Sink<'_, T> {
    fn drop(&mut self) {
        let items = std::ptr::from_mut(&mut self.slots[..self.filled]) as *mut [T];
        // SAFETY: the first `filled` slots are initialised, and nobody else owns them.
        unsafe { items.drop_in_place() }
    }
}
