//! The walk through a hash table reads only its control bytes, so the entries can load meanwhile.

use crate::plumbing::prefetch;

/// An iterator that asks the CPU for each entry that it lends.
#[derive(Clone, Debug)]
pub struct Prefetched<I>(pub(super) I);

/// A borrowed entry.
pub trait Entry {
    fn address(&self) -> *const i8;
}

impl<T> Entry for &T {
    #[inline]
    fn address(&self) -> *const i8 {
        (&raw const **self).cast()
    }
}

impl<K, V> Entry for (&K, V) {
    #[inline]
    fn address(&self) -> *const i8 {
        self.0.address()
    }
}

impl<I: Iterator<Item: Entry>> Iterator for Prefetched<I> {
    type Item = I::Item;

    #[inline]
    fn next(&mut self) -> Option<I::Item> {
        self.0.next().inspect(|entry| prefetch(entry.address(), 1))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<I: ExactSizeIterator<Item: Entry>> ExactSizeIterator for Prefetched<I> {}
