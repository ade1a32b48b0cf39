//! A better error for `enumerate` or `zip` straight after `filter` or `flat_map`.
//!
//! The compiler shows a trait's advice only for a method that it has found, so these types have
//! methods of those names, whose bound never holds.

use super::flat_map::Nested;
use super::staged::Staged;
use crate::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

/// A result that causes no second error further along the pipeline.
type Positioned<T> = crate::sources::vec::IntoIter<T>;

macro_rules! explain_lost_positions {
    ($($adaptor:ident),+) => {$(
        #[doc(hidden)]
        impl<I, S> $adaptor<I, S> {
            pub fn enumerate(self) -> Positioned<(usize, <Self as ParallelIterator>::Item)>
            where
                Self: IndexedParallelIterator,
            {
                unreachable!("the bound never holds")
            }

            pub fn zip<Z: IntoParallelIterator>(
                self,
                _: Z,
            ) -> Positioned<(<Self as ParallelIterator>::Item, Z::Item)>
            where
                Self: IndexedParallelIterator,
            {
                unreachable!("the bound never holds")
            }
        }
    )+};
}

explain_lost_positions!(Staged, Nested);
