//! Drains any collection that can pass for a `Vec`.
#![allow(unsafe_code)]

use std::mem;
use std::ops::Range;

use crate::plumbing::{Feed, IndexedSource};
use crate::sources::owned::Owned;

/// A parallel iterator that moves a range of elements out of the collection `C`.
#[derive(Debug)]
pub struct Draining<'a, T, C> {
    loan: Loan<'a, T, C>,
    /// It lies within the vector as it was borrowed.
    range: Range<usize>,
    /// Once the range has been lent, the vector ends where it starts, and this many elements wait
    /// in the spare capacity from where it ends.
    hidden_tail: Option<usize>,
}

/// A collection's elements, which go back to it whatever panics.
#[derive(Debug)]
struct Loan<'a, T, C> {
    vec: Vec<T>,
    owner: &'a mut C,
    restore: fn(Vec<T>) -> C,
}

impl<T, C> Drop for Loan<'_, T, C> {
    fn drop(&mut self) {
        *self.owner = (self.restore)(mem::take(&mut self.vec));
    }
}

impl<'a, T, C: Default + From<Vec<T>> + Into<Vec<T>>> Draining<'a, T, C> {
    pub(super) fn new(range: Range<usize>, owner: &'a mut C) -> Self {
        let loan = Loan { vec: mem::take(owner).into(), owner, restore: C::from };
        assert!(loan.vec.get(range.clone()).is_some());
        Self { loan, range, hidden_tail: None }
    }
}

impl<T: Send, C: Send> IndexedSource for Draining<'_, T, C> {
    type Item = T;

    fn length(&self) -> usize {
        self.range.len()
    }

    fn lend(&mut self) -> impl Feed<Item = T> {
        let vec = &mut self.loan.vec;
        if self.hidden_tail.is_none() {
            self.hidden_tail = Some(vec.len() - self.range.end);
            // SAFETY: the range lies within the vector, so this only shortens it.
            unsafe { vec.set_len(self.range.end) };
        }
        Owned::tail_of(vec, self.range.start)
    }
}

impl<T, C> Drop for Draining<'_, T, C> {
    fn drop(&mut self) {
        let (vec, Range { start, end }) = (&mut self.loan.vec, self.range.clone());
        let Some(tail) = self.hidden_tail else { return drop(vec.drain(start..end)) };
        // SAFETY: the loan of the range has ended, and nothing has touched the hidden tail, which
        // moves up to the vector's end within the same buffer.
        unsafe {
            let first = vec.as_mut_ptr();
            first.add(end).copy_to(first.add(start), tail);
            vec.set_len(start + tail);
        }
    }
}
