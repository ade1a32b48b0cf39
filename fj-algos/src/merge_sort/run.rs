//! A stretch of the input, whose items travel between their slice and a buffer as they are merged.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::{ptr, slice};

use super::merger::Merger;
use crate::blocks::{Cut, block_len, for_each_block};
use crate::scratch::scratch;

/// Items that are either at home, in their slice, or away, at the same place in the buffer.
///
/// Dropping a run brings its items home, so a panic leaves each of them in the slice once.
pub(super) struct Run<'a, T> {
    home: *mut T,
    buffer: *mut T,
    len: usize,
    is_away: bool,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: a run has exclusive access to its part of the slice and of the buffer.
unsafe impl<T: Send> Send for Run<'_, T> {}

impl<T: Send> Run<'_, T> {
    /// Lends `items` to `rearrange` as a run with a buffer, and brings home the run it returns.
    pub(super) fn lend(items: &mut [T], rearrange: impl FnOnce(Run<'_, T>) -> Run<'_, T>) {
        assert!(size_of::<T>() > 0);
        let mut buffer = scratch::<T>(items.len());
        let mut run = rearrange(Run {
            home: items.as_mut_ptr(),
            buffer: buffer.as_mut_ptr().cast(),
            len: items.len(),
            is_away: false,
            borrow: PhantomData,
        });
        if run.is_away {
            run.change_sides();
        }
    }

    /// Merges this sorted run with the one that follows it.
    pub(super) fn merge(
        mut self,
        mut next: Self,
        is_less: &(impl Fn(&T, &T) -> bool + Sync),
    ) -> Self {
        assert!(self.home.wrapping_add(self.len) == next.home, "runs must be adjacent");
        let in_order = !is_less(&next.items()[0], &self.items()[self.len - 1]);
        if self.is_away != next.is_away {
            if self.is_away { &mut self } else { &mut next }.change_sides();
        }
        let middle = self.len;
        self.len += ManuallyDrop::new(next).len;
        if !in_order {
            let (from, to) = self.swap_sides();
            // SAFETY: `from` holds the items, and the merger leaves them in `to`, panic or not.
            unsafe { Merger::new(from, middle, to) }.run(is_less);
        }
        self
    }

    fn items(&self) -> &[T] {
        // SAFETY: `is_away` says which side holds the items.
        unsafe {
            slice::from_raw_parts(if self.is_away { self.buffer } else { self.home }, self.len)
        }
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

impl<T: Send> Cut for Run<'_, T> {
    fn len(&self) -> usize {
        self.len
    }

    fn cut(mut self, at: usize) -> (Self, Self) {
        assert!(at <= self.len);
        let (home, buffer) = (self.home.wrapping_add(at), self.buffer.wrapping_add(at));
        let rest = Self { home, buffer, len: self.len - at, ..self };
        self.len = at;
        (self, rest)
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
