//! The methods of parallel iterators that know their length.

use crate::ParallelIterator;

/// A parallel iterator that knows its length and can be cut at any index.
#[allow(clippy::len_without_is_empty)]
pub trait IndexedParallelIterator: ParallelIterator {
    /// The number of items.
    fn len(&self) -> usize;
}
