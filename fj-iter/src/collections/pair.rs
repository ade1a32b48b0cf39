//! Pairs of collections, from pairs of items or from `Either`.
//!
//! Each side is gathered in a `Vec` first. A target that is itself a `Vec` takes that buffer over.

use either::Either;

use super::vec::{append_pairs, append_sides};
use crate::{FromParallelIterator, IntoParallelIterator, ParallelExtend, ParallelIterator};

fn unzipped<L: Send, R: Send>(pairs: impl IntoParallelIterator<Item = (L, R)>) -> (Vec<L>, Vec<R>) {
    let (mut left, mut right) = (Vec::new(), Vec::new());
    append_pairs(pairs.into_par_iter(), &mut left, &mut right);
    (left, right)
}

fn sorted_out<L: Send, R: Send>(
    items: impl IntoParallelIterator<Item = Either<L, R>>,
) -> (Vec<L>, Vec<R>) {
    let (mut left, mut right) = (Vec::new(), Vec::new());
    let sides = items.into_par_iter().map(|item| match item {
        Either::Left(left) => (Some(left), None),
        Either::Right(right) => (None, Some(right)),
    });
    append_sides(sides, &mut left, &mut right);
    (left, right)
}

/// A default collection, extended by `items`.
pub(crate) fn extended<C: Default + ParallelExtend<I::Item>, I: ParallelIterator>(items: I) -> C {
    let mut collection = C::default();
    collection.par_extend(items);
    collection
}

/// Implements both traits for pairs, over items that `$split` takes apart.
macro_rules! collect_sides {
    ($item:ty, $split:ident) => {
        impl<L: Send, R: Send, A, B> ParallelExtend<$item> for (A, B)
        where
            A: ParallelExtend<L> + Send,
            B: ParallelExtend<R> + Send,
        {
            fn par_extend<I: IntoParallelIterator<Item = $item>>(&mut self, items: I) {
                let (left, right) = $split(items);
                fj_core::join(|| self.0.par_extend(left), || self.1.par_extend(right));
            }
        }

        impl<L: Send, R: Send, A, B> FromParallelIterator<$item> for (A, B)
        where
            A: FromParallelIterator<L> + Send,
            B: FromParallelIterator<R> + Send,
        {
            fn from_par_iter<I: IntoParallelIterator<Item = $item>>(items: I) -> Self {
                let (left, right) = $split(items);
                fj_core::join(|| A::from_par_iter(left), || B::from_par_iter(right))
            }
        }
    };
}

collect_sides!((L, R), unzipped);
collect_sides!(Either<L, R>, sorted_out);
