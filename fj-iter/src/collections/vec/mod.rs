//! Collecting into a `Vec`: in place if the length is known, else in pieces that are then joined.

mod concatenate;
mod fan;
mod in_place;
mod pieces;
mod sieve;

pub(crate) use concatenate::concatenate;
pub(crate) use pieces::Pieces;

use self::fan::Fan;
use crate::plumbing::consume;
use crate::{FromParallelIterator, IntoParallelIterator, ParallelExtend, ParallelIterator};

/// Moves the items of `iter` to the end of `target`. After a panic, `target` is as it was.
pub(crate) fn append<I: ParallelIterator>(iter: I, target: &mut Vec<I::Item>) {
    let append: fn(I, &mut Vec<I::Item>) = const {
        match I::INDEXED {
            true => |mut iter, target| in_place::append(iter.feed(), target),
            false => |iter, target| concatenate(target, &mut consume(iter, &Pieces)),
        }
    };
    append(iter, target);
}

/// Moves the values of `iter` to the end of `target`. After a `None`, it may leave out any of them.
pub(crate) fn append_while_some<I: ParallelIterator<Item = Option<T>>, T: Send>(
    mut iter: I,
    target: &mut Vec<T>,
) {
    // An early failure must end even a loop whose result could never have been allocated.
    if const { I::INDEXED } && iter.span().is_some_and(|len| target.try_reserve(len).is_ok()) {
        in_place::append_if_all_some(iter.feed(), target);
    } else {
        append(iter.while_some(), target);
    }
}

/// Moves the two sides of each item of `iter` to the ends of two vectors, in one pass.
pub(crate) fn append_pairs<I: ParallelIterator<Item = (L, R)>, L: Send, R: Send>(
    iter: I,
    left: &mut Vec<L>,
    right: &mut Vec<R>,
) {
    let mut sides = iter.map(|(left, right)| (Some(left), Some(right)));
    if const { I::INDEXED } {
        in_place::append_pairs(sides.feed(), left, right);
    } else {
        append_sides(sides, left, right);
    }
}

/// The same where either side may be missing.
pub(crate) fn append_sides<L: Send, R: Send>(
    sides: impl ParallelIterator<Item = (Option<L>, Option<R>)>,
    left: &mut Vec<L>,
    right: &mut Vec<R>,
) {
    let (mut lefts, mut rights) = consume(sides, &Fan(Pieces, Pieces));
    concatenate(left, &mut lefts);
    concatenate(right, &mut rights);
}

impl<T: Send> FromParallelIterator<T> for Vec<T> {
    fn from_par_iter<I: IntoParallelIterator<Item = T>>(items: I) -> Self {
        let mut vec = Self::new();
        vec.par_extend(items);
        vec
    }
}

impl<T: Send> ParallelExtend<T> for Vec<T> {
    fn par_extend<I: IntoParallelIterator<Item = T>>(&mut self, items: I) {
        items.into_par_iter().append_to(self);
    }
}

impl<'a, T: Copy + Send + Sync + 'a> ParallelExtend<&'a T> for Vec<T> {
    fn par_extend<I: IntoParallelIterator<Item = &'a T>>(&mut self, items: I) {
        items.into_par_iter().copied().append_to(self);
    }
}
