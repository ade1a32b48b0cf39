//! The merge of two sorted runs, by moving their items.
//!
//! A [`Merger`] owns the items that it has not yet moved, and moves them all when it is dropped. So
//! the output holds each item once however the comparator panics or lies, and since an item is
//! compared only before it moves, changes made through a `Cell` move with it.
#![allow(unsafe_code)]

use std::hint::select_unpredictable;
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::{ptr, slice};

use fj_core::join;

use crate::sink::Sink;

/// A merge of this many takes some microseconds: as long as a steal, and far longer than a split.
pub(super) const SERIAL_MERGE_LEN: usize = 4096;

/// A merge that comes from main memory starts each piece with a cold search and cold streams, so it
/// prefers pieces up to this long, as long as there are [`PIECES`] to share out.
const LONG_SERIAL_MERGE_LEN: usize = 1 << 15;
const PIECES: usize = 8;

/// Steps between two looks for a streak. A look costs two comparisons.
const STRIDE: usize = 16;

/// A merge in progress, which consumes its runs from both ends.
pub(super) struct Merger<'a, T> {
    left: Span<T>,
    right: Span<T>,
    /// Vacant, and as long as `left` and `right` together.
    out: Span<T>,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: a merger has exclusive access to its three spans, like a `&mut [T]`.
unsafe impl<T: Send> Send for Merger<'_, T> {}

impl<'a, T> Merger<'a, T> {
    /// Prepares to merge `runs[..middle]` and `runs[middle..]` into `out`.
    ///
    /// # Safety
    /// `runs` is initialised, and `T` has a size. Once the merger is dropped, which it must be, the
    /// items are in `out` and no longer in `runs`.
    pub(super) unsafe fn new(
        runs: &'a mut [MaybeUninit<T>],
        middle: usize,
        out: &'a mut [MaybeUninit<T>],
    ) -> Self {
        debug_assert_eq!(runs.len(), out.len());
        let (left, right) = Span::of(runs).split(middle);
        Self { left, right, out: Span::of(out), borrow: PhantomData }
    }

    pub(super) fn run(self, is_less: &(impl Fn(&T, &T) -> bool + Sync))
    where
        T: Send,
    {
        let serial_len = (self.out.len() / PIECES).clamp(SERIAL_MERGE_LEN, LONG_SERIAL_MERGE_LEN);
        self.run_in_pieces(serial_len, is_less);
    }

    fn run_in_pieces(self, serial_len: usize, is_less: &(impl Fn(&T, &T) -> bool + Sync))
    where
        T: Send,
    {
        if self.out.len() <= serial_len {
            return self.run_serially(is_less);
        }
        let (first, second) = self.halve(is_less);
        join(
            || first.run_in_pieces(serial_len, is_less),
            || second.run_in_pieces(serial_len, is_less),
        );
    }

    fn runs(&self) -> (&[T], &[T]) {
        // SAFETY: both spans hold initialised items that only this merger can reach.
        unsafe { (self.left.items(), self.right.items()) }
    }

    /// The merges that make the two halves of the output.
    fn halve(self, is_less: &impl Fn(&T, &T) -> bool) -> (Self, Self) {
        let (left, right) = self.runs();
        let (from_left, from_right) = first_half(left, right, is_less);
        let whole = ManuallyDrop::new(self);
        let (left, right) = (whole.left.split(from_left), whole.right.split(from_right));
        let out = whole.out.split(from_left + from_right);
        (
            Self { left: left.0, right: right.0, out: out.0, borrow: PhantomData },
            Self { left: left.1, right: right.1, out: out.1, borrow: PhantomData },
        )
    }

    /// Each step waits for the comparison before it, so this works from both ends at once, and the
    /// processor overlaps the two.
    fn run_serially(self, is_less: &impl Fn(&T, &T) -> bool) {
        // A local, unlike an argument, can live in registers.
        let mut merger = Self { ..*ManuallyDrop::new(self) };
        loop {
            match merger.skip_streaks(is_less) {
                0 => return,
                // SAFETY: neither run is empty.
                1 => unsafe { merger.move_least(is_less) },
                shorter => {
                    for _ in 0..STRIDE.min(shorter / 2) {
                        // SAFETY: a step takes one item, so neither run is empty before any of them.
                        unsafe {
                            merger.move_least(is_less);
                            merger.move_greatest(is_less);
                        }
                    }
                }
            }
        }
    }

    /// Moves long streaks from either run at once, and returns the length of the shorter run.
    #[inline(always)]
    fn skip_streaks(&mut self, is_less: &impl Fn(&T, &T) -> bool) -> usize {
        loop {
            let (left, right) = self.runs();
            let (Some(left_first), Some(right_first)) = (left.first(), right.first()) else {
                return 0;
            };
            if let Some(count) = streak(left, |item| !is_less(right_first, item)) {
                // SAFETY: a streak is no longer than its run, and `out` has room for both runs.
                unsafe { self.left.move_front(count, &mut self.out) };
            } else if let Some(count) = streak(right, |item| is_less(item, left_first)) {
                // SAFETY: as above.
                unsafe { self.right.move_front(count, &mut self.out) };
            } else {
                return left.len().min(right.len());
            }
        }
    }

    /// # Safety
    /// Neither run is empty.
    #[inline(always)]
    unsafe fn move_least(&mut self, is_less: &impl Fn(&T, &T) -> bool) {
        // SAFETY: each run has a first item, so `out` has a first slot.
        unsafe {
            let (left, right) = (self.left.start, self.right.start);
            let take_right = is_less(&*right, &*left);
            self.out
                .start
                .copy_from_nonoverlapping(select_unpredictable(take_right, right, left), 1);
            self.out.start = self.out.start.add(1);
            self.left.start = left.add(usize::from(!take_right));
            self.right.start = right.add(usize::from(take_right));
        }
    }

    /// # Safety
    /// Neither run is empty.
    #[inline(always)]
    unsafe fn move_greatest(&mut self, is_less: &impl Fn(&T, &T) -> bool) {
        // SAFETY: each run has a last item, so `out` has a last slot.
        unsafe {
            let (left, right) = (self.left.end.sub(1), self.right.end.sub(1));
            let take_left = is_less(&*right, &*left);
            self.out.end = self.out.end.sub(1);
            self.out.end.copy_from_nonoverlapping(select_unpredictable(take_left, left, right), 1);
            self.left.end = select_unpredictable(take_left, left, self.left.end);
            self.right.end = select_unpredictable(take_left, self.right.end, right);
        }
    }
}

impl<T> Drop for Merger<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: `out` has exactly the room for what is left of both runs.
        unsafe {
            self.left.move_front(self.left.len(), &mut self.out);
            self.right.move_front(self.right.len(), &mut self.out);
        }
    }
}

/// Merges `runs[..middle]` and `runs[middle..]` into `sink`, on this thread.
pub(super) fn merge_into<T>(
    sink: &mut Sink<'_, T>,
    mut runs: Vec<T>,
    middle: usize,
    is_less: &impl Fn(&T, &T) -> bool,
) {
    let len = runs.len();
    assert!(middle <= len);
    if size_of::<T>() == 0 {
        return sink.extend(runs.into_iter());
    }
    // SAFETY: the `Vec` gives up its items to a merger, which fills `out` even if it unwinds.
    unsafe {
        sink.write_with(len, |out| {
            runs.set_len(0);
            Merger::new(&mut runs.spare_capacity_mut()[..len], middle, out).run_serially(is_less);
        });
    }
}

/// How many items of each run make the first half of their stable merge.
pub(super) fn first_half<T>(
    left: &[T],
    right: &[T],
    is_less: &impl Fn(&T, &T) -> bool,
) -> (usize, usize) {
    let half = left.len().midpoint(right.len());
    let (mut low, mut high) = (half.saturating_sub(right.len()), half.min(left.len()));
    while low < high {
        let from_left = low.midpoint(high);
        if is_less(&right[half - from_left - 1], &left[from_left]) {
            high = from_left;
        } else {
            low = from_left + 1;
        }
    }
    (low, half - low)
}

/// How many items at the front of `run` go first, if that is more than [`STRIDE`].
#[inline(always)]
fn streak<T>(run: &[T], goes_first: impl Fn(&T) -> bool) -> Option<usize> {
    if !goes_first(run.get(STRIDE)?) {
        return None;
    }
    let mut known = STRIDE + 1;
    while run.get(2 * known).is_some_and(&goes_first) {
        known = 2 * known + 1;
    }
    Some(known + run[known..run.len().min(2 * known)].partition_point(goes_first))
}

/// The slots from `start` up to `end`, in one allocation.
struct Span<T> {
    start: *mut T,
    end: *mut T,
}

impl<T> Clone for Span<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Span<T> {}

impl<T> Span<T> {
    fn of(slots: &mut [MaybeUninit<T>]) -> Self {
        let range = slots.as_mut_ptr_range();
        Self { start: range.start.cast(), end: range.end.cast() }
    }

    #[inline(always)]
    fn len(self) -> usize {
        (self.end.addr() - self.start.addr()) / size_of::<T>()
    }

    fn split(self, at: usize) -> (Self, Self) {
        debug_assert!(at <= self.len());
        let middle = self.start.wrapping_add(at);
        (Self { end: middle, ..self }, Self { start: middle, ..self })
    }

    /// # Safety
    /// The slots are initialised, and stay so for `'a`.
    #[inline(always)]
    unsafe fn items<'a>(self) -> &'a [T] {
        // SAFETY: the caller's promise.
        unsafe { slice::from_raw_parts(self.start, self.len()) }
    }

    /// # Safety
    /// Both spans have `count` slots, and they do not overlap.
    #[inline(always)]
    unsafe fn move_front(&mut self, count: usize, out: &mut Self) {
        // SAFETY: the caller's promise.
        unsafe {
            ptr::copy_nonoverlapping(self.start, out.start, count);
            self.start = self.start.add(count);
            out.start = out.start.add(count);
        }
    }
}
