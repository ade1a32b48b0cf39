//! Writes an indexed iterator's items straight to their final addresses.
//!
//! Threads write to disjoint slots, whatever a user's producer claims: the driver starts each state
//! at the position of its first block and feeds it adjacent blocks, and [`Exact`] keeps its own
//! count, so no block yields more items than it has positions. One that yields fewer leaves a gap,
//! which is found when the stretches are joined.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::{self, needs_drop};
use std::ptr;

use either::Either::{Left, Right};
use fj_core::plumbing::advise_huge_pages;

use super::fan::Fan;
use crate::adaptors::{map::Unchanged, take_while::UntilNone};
use crate::plumbing::{
    Consumer, Feed, Grain, Items, Pace, Place, Run, Through, at_most, drive_feed,
};

pub(super) fn append<T: Send>(feed: impl Feed<Item = T>, target: &mut Vec<T>) {
    let len = feed.size();
    let slots = Slots::reserve(target, len);
    let written = fill(feed, len, &slots);
    slots.commit(written);
}

/// Stops at a `None`, and then leaves `target` as it was.
pub(super) fn append_if_all_some<T: Send>(feed: impl Feed<Item = Option<T>>, target: &mut Vec<T>) {
    let len = feed.size();
    let slots = Slots::reserve(target, len);
    let until_none = Through { stage: UntilNone::new(Unchanged), next: &slots };
    let written = fill(feed, len, &until_none);
    if !until_none.stage.has_ended() {
        slots.commit(written);
    }
}

pub(super) fn append_pairs<L: Send, R: Send>(
    feed: impl Feed<Item = (Option<L>, Option<R>)>,
    left: &mut Vec<L>,
    right: &mut Vec<R>,
) {
    let len = feed.size();
    let slots = Fan(Slots::reserve(left, len), Slots::reserve(right, len));
    let written = fill(feed, len, &slots);
    slots.0.commit(written.0);
    slots.1.commit(written.1);
}

/// Runs the first `len` items of `feed` into `slots`, which are `len` long.
fn fill<F: Feed, C: Consumer<F::Item>>(feed: F, len: usize, slots: &C) -> C::Output {
    drive_feed(Exact { feed, len }, slots, Run::new(), Place::ROOT).into_output(slots)
}

/// The first `len` slots of a vector's spare capacity.
struct Slots<'a, T> {
    target: &'a mut Vec<T>,
    first: *mut T,
    len: usize,
}

// SAFETY: sharing this only lets threads move values of `T` into disjoint slots.
unsafe impl<T: Send> Sync for Slots<'_, T> {}

impl<'a, T> Slots<'a, T> {
    fn reserve(target: &'a mut Vec<T>, len: usize) -> Self {
        target.reserve(len);
        let spare = &mut target.spare_capacity_mut()[..len];
        advise_huge_pages(spare);
        Self { first: spare.as_mut_ptr().cast(), target, len }
    }

    /// Gives the vector the items, which must fill every slot.
    fn commit(self, written: Written<'a, T>) {
        assert!(
            written.len == self.len,
            "a producer promised {} items, but yielded fewer",
            self.len
        );
        mem::forget(written);
        // SAFETY: a stretch as long as the slots covers them, and no longer owns its items.
        unsafe { self.target.set_len(self.target.len() + self.len) };
    }
}

/// A stretch of slots that hold items, which it owns.
struct Written<'a, T> {
    slots: *mut T,
    start: usize,
    len: usize,
    buffer: PhantomData<&'a mut [T]>,
}

// SAFETY: it owns its items as a `Vec` would.
unsafe impl<T: Send> Send for Written<'_, T> {}

impl<T> Drop for Written<'_, T> {
    fn drop(&mut self) {
        // SAFETY: the stretch lies within the slots, is initialised, and has no other owner.
        unsafe {
            ptr::slice_from_raw_parts_mut(self.slots.add(self.start), self.len).drop_in_place()
        }
    }
}

impl<'a, T: Send> Consumer<T> for Slots<'a, T> {
    type State = Written<'a, T>;
    type Output = Written<'a, T>;
    const PACE: Pace = Pace { vectorize: !needs_drop::<T>(), ..Pace::DEFAULT };

    #[inline]
    fn start(&self, place: Place) -> Self::State {
        Written { slots: self.first, start: place.position, len: 0, buffer: PhantomData }
    }

    #[inline(always)]
    fn feed(&self, written: Self::State, items: impl Iterator<Item = T>) -> Self::State {
        items.fold(written, push)
    }

    #[inline]
    fn finish(&self, written: Self::State) -> Self::Output {
        written
    }

    fn combine(&self, mut left: Self::Output, mut right: Self::Output) -> Self::Output {
        if left.start + left.len == right.start {
            left.len += mem::take(&mut right.len);
        }
        left
    }
}

#[inline(always)]
fn push<T>(mut written: Written<'_, T>, item: T) -> Written<'_, T> {
    // SAFETY: the slot is among the positions that this thread has claimed; see the module's docs.
    unsafe { written.slots.add(written.start + written.len).write(item) };
    written.len += 1;
    written
}

/// A feed that yields at most `len` items, whatever `feed` says of itself.
struct Exact<F> {
    feed: F,
    len: usize,
}

impl<F: Feed> Feed for Exact<F> {
    type Item = F::Item;
    type State = F::State;
    const GRAINED: bool = F::GRAINED;
    const IS_VIEW: bool = F::IS_VIEW;

    #[inline]
    fn size(&self) -> usize {
        self.len
    }

    #[inline]
    fn cut_front(&mut self, count: usize) -> Self {
        self.len -= count;
        Self { feed: self.feed.cut_front(count), len: count }
    }

    #[inline]
    fn items(self, state: &mut F::State) -> impl Items<Item = F::Item> {
        // std's `take` of a view is a loop with one exit, which vectorises even for a short block.
        let items = self.feed.items(state);
        if F::IS_VIEW { Left(items.take(self.len)) } else { Right(at_most(self.len, items)) }
    }

    #[inline(always)]
    fn view(&self) -> Self {
        Self { feed: self.feed.view(), len: self.len }
    }

    fn grain(&self) -> Grain {
        self.feed.grain()
    }
}
