//! Clones of one value.

use std::sync::{Mutex, PoisonError};

use crate::adaptors::Zip;
use crate::plumbing::{Consumer, Feed, IndexedSource, Items, Place, RunOf};
use crate::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

/// Clones of `element` without end. Only a search, a failure or an adaptor can stop the loop.
///
/// ```
/// # use fj_iter::prelude::*;
/// assert_eq!(fj_iter::repeat(2).take_any(3).sum::<i32>(), 6);
/// ```
pub fn repeat<T: Clone + Send>(element: T) -> Repeat<T> {
    Repeat(element)
}

/// `count` clones of `element`.
///
/// ```
/// # use fj_iter::prelude::*;
/// assert_eq!(fj_iter::repeat_n("ha", 3).collect::<String>(), "hahaha");
/// ```
pub fn repeat_n<T: Clone + Send>(element: T, count: usize) -> RepeatN<T> {
    RepeatN { original: Mutex::new(element), count }
}

/// The iterator of [`repeat`].
#[derive(Clone, Debug)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Repeat<T>(T);

impl<T: Clone + Send> Repeat<T> {
    /// Only `count` of the clones, which are indexed.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!(fj_iter::repeat(7).take(2).collect::<Vec<_>>(), [7, 7]);
    /// ```
    pub fn take(self, count: usize) -> RepeatN<T> {
        repeat_n(self.0, count)
    }

    /// Pairs a clone with each item of `other`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!(fj_iter::repeat('a').zip(0..2).collect::<Vec<_>>(), [('a', 0), ('a', 1)]);
    /// ```
    pub fn zip<Z>(self, other: Z) -> Zip<RepeatN<T>, Z::Iter>
    where
        Z: IntoParallelIterator<Iter: IndexedParallelIterator>,
    {
        let other = other.into_par_iter();
        self.take(other.len()).zip(other)
    }
}

impl<T: Clone + Send> ParallelIterator for Repeat<T> {
    type Item = T;

    fn drive<C: Consumer<T>>(
        self,
        consumer: &C,
        mut run: RunOf<C, T>,
        place: Place,
    ) -> RunOf<C, T> {
        /// As many items as can be counted with room to spare.
        const LEG: usize = 1 << (usize::BITS - 1);
        while !run.is_done(consumer) {
            run = repeat_n(self.0.clone(), LEG).drive(consumer, run, place);
        }
        run
    }
}

/// The iterator of [`repeat_n`].
#[derive(Debug)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct RepeatN<T> {
    /// It need not be `Sync`, so each thread locks it once to make a copy of its own.
    original: Mutex<T>,
    count: usize,
}

fn copy_of<T: Clone>(original: &Mutex<T>) -> T {
    original.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

impl<T: Clone> Clone for RepeatN<T> {
    fn clone(&self) -> Self {
        Self { original: Mutex::new(copy_of(&self.original)), count: self.count }
    }
}

impl<T: Clone + Send> IndexedSource for RepeatN<T> {
    type Item = T;

    fn length(&self) -> usize {
        self.count
    }

    fn lend(&mut self) -> impl Feed<Item = T> {
        Clones { original: &self.original, count: self.count }
    }
}

struct Clones<'a, T> {
    original: &'a Mutex<T>,
    count: usize,
}

impl<T: Clone + Send> Feed for Clones<'_, T> {
    type Item = T;
    type State = Option<T>;
    const PURE: bool = true;

    #[inline]
    fn size(&self) -> usize {
        self.count
    }

    #[inline]
    fn cut_front(&mut self, count: usize) -> Self {
        self.count -= count;
        Self { original: self.original, count }
    }

    #[inline]
    fn items(self, copy: &mut Option<T>) -> impl Items<Item = T> {
        let copy = &*copy.get_or_insert_with(|| copy_of(self.original));
        (0..self.count).map(move |_| copy.clone())
    }
}
