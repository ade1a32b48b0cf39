//! A stretch of the input, whose items travel between their slice and a buffer as they are sorted.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::{ptr, slice};

use fj_core::join;

use super::distribution::Distribution;
use super::merger::Merger;
use crate::blocks::{block_len, for_each_block};
use crate::keyed::Permutation;
use crate::scratch::scratch;

/// Items that are either at home, in their slice, or away, at the same place in the buffer.
///
/// Dropping a run brings its items home, so a panic leaves each of them in the slice once.
pub(super) struct Run<'a, T> {
    home: *mut T,
    buffer: *mut T,
    /// The position of the first item in the whole slice.
    start: usize,
    len: usize,
    is_away: bool,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: a run has exclusive access to its part of the slice and of the buffer.
unsafe impl<T: Send> Send for Run<'_, T> {}

impl<T: Send> Run<'_, T> {
    /// Lends `items` to `rearrange` as a run with a buffer, and brings home the run it returns.
    pub(super) fn lend(items: &mut [T], rearrange: impl FnOnce(Run<'_, T>) -> Run<'_, T>) {
        if size_of::<T>() == 0 {
            return;
        }
        let mut buffer = scratch::<T>(items.len());
        let run = Run {
            home: items.as_mut_ptr(),
            buffer: buffer.as_mut_ptr().cast(),
            start: 0,
            len: items.len(),
            is_away: false,
            borrow: PhantomData,
        };
        rearrange(run).at_home();
    }

    /// Cuts the run at `cuts`, which ascend, maps each piece, and combines neighbours. Halving by
    /// length rather than by count keeps long pieces near the root, where they move least.
    pub(super) fn reduce_pieces(
        self,
        cuts: &[usize],
        map: &(impl Fn(Self) -> Self + Sync),
        combine: &(impl Fn(Self, Self) -> Self + Sync),
    ) -> Self {
        let middle = self.start + self.len / 2;
        let above = cuts.partition_point(|&cut| cut < middle);
        let candidates = above.saturating_sub(1)..cuts.len().min(above + 1);
        let Some(nearest) = candidates.min_by_key(|&at| cuts[at].abs_diff(middle)) else {
            return map(self);
        };
        let left_len = cuts[nearest] - self.start;
        let (left, right) = self.cut(left_len);
        let (left, right) = join(
            || left.reduce_pieces(&cuts[..nearest], map, combine),
            || right.reduce_pieces(&cuts[nearest + 1..], map, combine),
        );
        combine(left, right)
    }

    /// Joins this run and the one that follows it, on the side of the longer.
    pub(super) fn append(mut self, mut next: Self) -> Self {
        assert!(self.home.wrapping_add(self.len) == next.home, "runs must be adjacent");
        if self.is_away != next.is_away {
            if self.len < next.len { &mut self } else { &mut next }.change_sides();
        }
        self.len += ManuallyDrop::new(next).len;
        self
    }

    /// Merges this sorted run with the one that follows it. Neither is empty.
    pub(super) fn merge(self, next: Self, is_less: &(impl Fn(&T, &T) -> bool + Sync)) -> Self {
        let middle = self.len;
        let mut run = self.append(next);
        let (left, right) = run.items().split_at(middle);
        let start = left.partition_point(|item| !is_less(&right[0], item));
        let end = middle + right.partition_point(|item| is_less(item, &left[middle - 1]));
        if end - start >= run.len / 2 {
            run.merge_across(middle, is_less);
            return run;
        }
        // Sending a short overlap there and back moves less than sending everything.
        let (run, after) = run.cut(end);
        let (before, mut overlap) = run.cut(start);
        overlap.merge_across(middle - start, is_less);
        overlap.change_sides();
        before.append(overlap).append(after)
    }

    fn merge_across(&mut self, middle: usize, is_less: &(impl Fn(&T, &T) -> bool + Sync)) {
        assert!(middle <= self.len);
        let (from, to) = self.swap_sides();
        // SAFETY: `from` holds the items, and the merger leaves them in `to`, panic or not.
        unsafe { Merger::new(from, middle, to) }.run(is_less);
    }

    pub(super) fn permute(mut self, order: &Permutation) -> Self {
        assert_eq!(order.len(), self.len);
        let (from, to) = self.swap_sides();
        order.gather(from, to);
        self
    }

    pub(super) fn distribute(mut self, distribution: &Distribution) -> Self {
        assert_eq!(distribution.len(), self.len);
        let (from, to) = self.swap_sides();
        distribution.scatter(from, to);
        self
    }

    pub(super) fn at_home(mut self) -> Self {
        if self.is_away {
            self.change_sides();
        }
        self
    }

    pub(super) fn items(&mut self) -> &mut [T] {
        let side = if self.is_away { self.buffer } else { self.home };
        // SAFETY: `is_away` says which side holds the items.
        unsafe { slice::from_raw_parts_mut(side, self.len) }
    }

    fn cut(mut self, at: usize) -> (Self, Self) {
        assert!(at <= self.len);
        let (home, buffer) = (self.home.wrapping_add(at), self.buffer.wrapping_add(at));
        let rest = Self { home, buffer, start: self.start + at, len: self.len - at, ..self };
        self.len = at;
        (self, rest)
    }

    fn change_sides(&mut self) {
        for_each_block(self.swap_sides(), block_len::<T>(), |(from, to)| {
            // SAFETY: the blocks are distinct and equally long.
            unsafe { ptr::copy_nonoverlapping(from.as_ptr(), to.as_mut_ptr(), to.len()) }
        });
    }

    /// The side that holds the items, and the side to which the caller now has to move them.
    fn swap_sides(&mut self) -> (&mut [MaybeUninit<T>], &mut [MaybeUninit<T>]) {
        // SAFETY: both sides have `len` slots, which belong to this run alone.
        let side = |start: *mut T| unsafe { slice::from_raw_parts_mut(start.cast(), self.len) };
        let (home, buffer) = (side(self.home), side(self.buffer));
        self.is_away = !self.is_away;
        if self.is_away { (home, buffer) } else { (buffer, home) }
    }
}

impl<T> Drop for Run<'_, T> {
    fn drop(&mut self) {
        if self.is_away {
            // SAFETY: the buffer holds the items, and their home is vacant.
            unsafe { ptr::copy_nonoverlapping(self.buffer, self.home, self.len) }
        }
    }
}
