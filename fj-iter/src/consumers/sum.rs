//! Sums and products.

use std::iter::{self, Product, Sum};
use std::marker::PhantomData;

use super::floats::Arithmetic;
use super::reduce::{self, Operator};
use crate::ParallelIterator;
use crate::plumbing::never_rounds;

/// `Sum` or `Product`.
pub(crate) trait Accumulate<T>: Sync {
    type Total: Send;
    const MULTIPLIES: bool;

    fn of_items(items: impl Iterator<Item = T>) -> Self::Total;

    fn of_totals(totals: impl Iterator<Item = Self::Total>) -> Self::Total;
}

pub(crate) struct Add<S>(PhantomData<fn() -> S>);

impl<T, S: Send + Sum<T> + Sum<S>> Accumulate<T> for Add<S> {
    type Total = S;
    const MULTIPLIES: bool = false;

    #[inline(always)]
    fn of_items(items: impl Iterator<Item = T>) -> S {
        S::sum(items)
    }

    #[inline(always)]
    fn of_totals(totals: impl Iterator<Item = S>) -> S {
        S::sum(totals)
    }
}

pub(crate) struct Multiply<P>(PhantomData<fn() -> P>);

impl<T, P: Send + Product<T> + Product<P>> Accumulate<T> for Multiply<P> {
    type Total = P;
    const MULTIPLIES: bool = true;

    #[inline(always)]
    fn of_items(items: impl Iterator<Item = T>) -> P {
        P::product(items)
    }

    #[inline(always)]
    fn of_totals(totals: impl Iterator<Item = P>) -> P {
        P::product(totals)
    }
}

#[inline]
pub(crate) fn total<A: Accumulate<I::Item>, I: ParallelIterator>(iter: I) -> A::Total {
    reduce::by(iter, Totals::<A>(PhantomData)).unwrap_or_else(|| A::of_items(iter::empty()))
}

struct Totals<A>(PhantomData<A>);

impl<T, A: Accumulate<T>> Operator<T> for Totals<A> {
    type Value = A::Total;
    const PADS: bool = true;

    #[inline(always)]
    fn lift(&self, item: T) -> A::Total {
        A::of_items(iter::once(item))
    }

    #[inline]
    fn apply(&self, left: A::Total, right: A::Total) -> A::Total {
        A::of_totals(iter::once(left).chain(iter::once(right)))
    }

    #[inline(always)]
    fn fold(&self, total: Option<A::Total>, items: impl Iterator<Item = T>) -> Option<A::Total> {
        let block = A::of_items(items);
        Some(match total {
            Some(total) => self.apply(total, block),
            None => block,
        })
    }

    #[inline(always)]
    fn is_exact(&self) -> bool {
        never_rounds::<A::Total>()
    }

    #[inline(always)]
    fn arithmetic(&self) -> Option<Arithmetic<A::Total>> {
        Arithmetic::of(A::MULTIPLIES)
    }

    #[inline(always)]
    fn padding(&self) -> Option<A::Total> {
        Some(A::of_totals(iter::empty()))
    }
}
