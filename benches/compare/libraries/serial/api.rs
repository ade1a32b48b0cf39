//! The names that the workloads use, over std's iterators and plain calls.

use std::convert::Infallible;
use std::iter::Sum;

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

    pub fn build(self) -> Result<Self, Infallible> {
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
}

impl<I: IntoIterator> SerialSource for I {}

pub trait SerialSlice<T>: AsRef<[T]> + AsMut<[T]> {
    fn par_iter(&self) -> Serial<std::slice::Iter<'_, T>> {
        Serial(self.as_ref().iter())
    }
}

impl<T> SerialSlice<T> for [T] {}

/// A wrapper, because `fold` and `reduce` take other arguments than `Iterator`'s.
pub struct Serial<I>(I);

impl<I: Iterator> IntoIterator for Serial<I> {
    type Item = I::Item;
    type IntoIter = I;

    fn into_iter(self) -> I {
        self.0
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
