//! The place of one block in the slice.

use std::sync::{Mutex, MutexGuard};

use fj_iter::plumbing::vectorize;

use crate::primitive::key::Key;

pub(super) struct Slot<'a, K>(Mutex<Content<'a, K>>);

pub(super) struct Content<'a, K> {
    pub(super) items: &'a mut [K],
    /// Whether this is a block that has yet to be carried to its bucket.
    is_due: bool,
}

impl<K: Key> Content<'_, K> {
    #[inline(never)]
    pub(super) fn fill(&mut self, block: &[K]) {
        self.items.copy_from_slice(block);
        self.is_due = true;
    }
}

impl<'a, K: Key> Slot<'a, K> {
    pub(super) fn new(items: &'a mut [K]) -> Self {
        Self(Mutex::new(Content { items, is_due: false }))
    }

    pub(super) fn content(&mut self) -> &mut Content<'a, K> {
        self.0.get_mut().expect("nothing panics under this lock")
    }

    /// Takes a block that is due.
    pub(super) fn lift(&self) -> Option<Vec<K>> {
        let (content, was_due) = self.visit();
        was_due.then(|| content.items.to_vec())
    }

    /// Puts `block` here for good, and returns a block that was due.
    pub(super) fn put(&self, mut block: Vec<K>) -> Option<Vec<K>> {
        let (mut content, was_due) = self.visit();
        vectorize(
            #[inline(always)]
            || content.items.swap_with_slice(&mut block),
        );
        was_due.then_some(block)
    }

    /// The items, and whether it falls to the caller to carry them.
    fn visit(&self) -> (MutexGuard<'_, Content<'a, K>>, bool) {
        let mut content = self.0.lock().expect("nothing panics under this lock");
        let was_due = std::mem::take(&mut content.is_due);
        (content, was_due)
    }
}
