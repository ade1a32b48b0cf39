//! The names that the workloads use, over std's iterators and plain calls.

use std::iter::{self, Sum};
use std::{slice, str};

pub fn join<A, B>(a: impl FnOnce() -> A, b: impl FnOnce() -> B) -> (A, B) {
    (a(), b())
}

pub fn spawn(task: impl FnOnce()) {
    task();
}

pub struct Scope;

impl Scope {
    pub fn spawn(&self, task: impl FnOnce(&Self)) {
        task(self);
    }
}

pub fn scope(body: impl FnOnce(&Scope)) {
    body(&Scope);
}

pub struct ThreadPool;
pub type ThreadPoolBuilder = ThreadPool;

impl ThreadPool {
    pub fn new() -> Self {
        Self
    }

    pub fn build(self) -> Result<Self, !> {
        Ok(self)
    }

    pub fn install<T>(&self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

pub trait SerialSource: IntoIterator + Sized {
    fn into_par_iter(self) -> Serial<Self::IntoIter> {
        Serial(self.into_iter())
    }

    fn par_bridge(self) -> Serial<Self::IntoIter> {
        self.into_par_iter()
    }
}

impl<I: IntoIterator> SerialSource for I {}

pub trait SerialSlice<T>: AsRef<[T]> + AsMut<[T]> {
    fn par_iter(&self) -> Serial<slice::Iter<'_, T>> {
        Serial(self.as_ref().iter())
    }

    fn par_iter_mut(&mut self) -> Serial<slice::IterMut<'_, T>> {
        Serial(self.as_mut().iter_mut())
    }

    fn par_chunks(&self, len: usize) -> Serial<slice::Chunks<'_, T>> {
        Serial(self.as_ref().chunks(len))
    }

    fn par_chunks_mut(&mut self, len: usize) -> Serial<slice::ChunksMut<'_, T>> {
        Serial(self.as_mut().chunks_mut(len))
    }
}

impl<T> SerialSlice<T> for [T] {}

pub trait SerialStr: AsRef<str> {
    fn par_lines(&self) -> Serial<str::Lines<'_>> {
        Serial(self.as_ref().lines())
    }
}

impl SerialStr for str {}

/// A wrapper, because `fold` and `reduce` take other arguments than `Iterator`'s.
pub struct Serial<I>(I);

impl<I: Iterator> IntoIterator for Serial<I> {
    type Item = I::Item;
    type IntoIter = I;

    fn into_iter(self) -> I {
        self.0
    }
}

impl<'a, T: Copy + 'a, I: Iterator<Item = &'a T>> Serial<I> {
    pub fn copied(self) -> Serial<iter::Copied<I>> {
        Serial(self.0.copied())
    }
}

impl<T, I: Iterator<Item = T>> Serial<I> {
    pub fn map<U>(self, f: impl Fn(T) -> U) -> Serial<impl Iterator<Item = U>> {
        Serial(self.0.map(f))
    }

    pub fn filter(self, f: impl Fn(&T) -> bool) -> Serial<impl Iterator<Item = T>> {
        Serial(self.0.filter(f))
    }

    pub fn flat_map<U: IntoIterator>(
        self,
        f: impl Fn(T) -> U,
    ) -> Serial<impl Iterator<Item = U::Item>> {
        Serial(self.0.flat_map(f))
    }

    pub fn flat_map_iter<U: IntoIterator>(
        self,
        f: impl Fn(T) -> U,
    ) -> Serial<impl Iterator<Item = U::Item>> {
        self.flat_map(f)
    }

    pub fn enumerate(self) -> Serial<iter::Enumerate<I>> {
        Serial(self.0.enumerate())
    }

    pub fn zip<U: IntoIterator>(self, other: U) -> Serial<iter::Zip<I, U::IntoIter>> {
        Serial(self.0.zip(other))
    }

    pub fn fold<U>(self, start: impl Fn() -> U, f: impl Fn(U, T) -> U) -> Serial<iter::Once<U>> {
        Serial(iter::once(self.0.fold(start(), f)))
    }

    pub fn reduce(self, identity: impl Fn() -> T, f: impl Fn(T, T) -> T) -> T {
        self.0.reduce(f).unwrap_or_else(identity)
    }

    pub fn for_each(self, f: impl Fn(T)) {
        self.0.for_each(f);
    }

    pub fn sum<S: Sum<T>>(self) -> S {
        self.0.sum()
    }

    pub fn collect<C: FromIterator<T>>(self) -> C {
        self.0.collect()
    }

    pub fn find_first(mut self, f: impl Fn(&T) -> bool) -> Option<T> {
        self.0.find(f)
    }

    pub fn position_first(mut self, f: impl Fn(T) -> bool) -> Option<usize> {
        self.0.position(f)
    }
}
