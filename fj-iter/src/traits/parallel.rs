//! The methods of every parallel iterator.

use std::iter::{Product, Sum};

use crate::FromParallelIterator;
use crate::adaptors::*;
use crate::consumers::{for_each, reduce, sum};
use crate::plumbing::{Consumer, Feed, Place, RunOf, consume, no_feed};

/// An iterator whose items may be processed on several threads.
pub trait ParallelIterator: Sized + Send {
    /// What the iterator yields.
    type Item: Send;

    /// Feeds every item to `consumer`, after those that `run` has seen. See [`crate::plumbing`].
    fn drive<C: Consumer<Self::Item>>(
        self,
        consumer: &C,
        run: RunOf<C, Self::Item>,
        place: Place,
    ) -> RunOf<C, Self::Item>;

    /// Whether this is an [`IndexedParallelIterator`](crate::IndexedParallelIterator), for code
    /// that has no such bound.
    #[doc(hidden)]
    const INDEXED: bool = false;

    /// Lends all the items of an indexed iterator.
    #[doc(hidden)]
    fn feed(&mut self) -> impl Feed<Item = Self::Item> {
        no_feed()
    }

    /// How many positions the sources have, counting those that a filter leaves empty.
    #[doc(hidden)]
    fn span(&self) -> Option<usize> {
        None
    }

    /// Moves the items to the end of `target`. An owned `Vec` hands over its buffer instead.
    #[doc(hidden)]
    fn append_to(self, target: &mut Vec<Self::Item>) {
        crate::collections::vec::append(self, target);
    }

    /// The number of items, if the iterator is indexed.
    fn opt_len(&self) -> Option<usize> {
        self.span().filter(|_| Self::INDEXED)
    }

    /// Maps.
    fn map<F: Fn(Self::Item) -> R + Sync + Send, R: Send>(self, f: F) -> Map<Self, F> {
        Map::new(self, map::Call(f))
    }

    /// Filters.
    fn filter<P: Fn(&Self::Item) -> bool + Sync + Send>(self, keep: P) -> Filter<Self, P> {
        Filter::sifting(self, filter::Keep(keep))
    }

    /// Folds.
    fn fold<T: Send, ID, F>(self, identity: ID, op: F) -> Fold<Self, ID, F>
    where
        ID: Fn() -> T + Sync + Send,
        F: Fn(T, Self::Item) -> T + Sync + Send,
    {
        Fold::new(self, identity, op)
    }

    /// Calls `f` on each item.
    fn for_each<F: Fn(Self::Item) + Sync + Send>(self, f: F) {
        consume(self, &for_each::ForEach(f));
    }

    /// Reduces.
    fn reduce<OP, ID>(self, identity: ID, op: OP) -> Self::Item
    where
        OP: Fn(Self::Item, Self::Item) -> Self::Item + Sync + Send,
        ID: Fn() -> Self::Item + Sync + Send,
    {
        reduce::with(self, &op).into_iter().fold(identity(), &op)
    }

    /// Sums.
    fn sum<S: Send + Sum<Self::Item> + Sum<S>>(self) -> S {
        sum::total::<sum::Add<S>, _>(self)
    }

    /// Multiplies.
    fn product<P: Send + Product<Self::Item> + Product<P>>(self) -> P {
        sum::total::<sum::Multiply<P>, _>(self)
    }

    /// The least item.
    fn min(self) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        reduce::select(self, Ord::min)
    }

    /// Collects.
    fn collect<C: FromParallelIterator<Self::Item>>(self) -> C {
        C::from_par_iter(self)
    }
}
