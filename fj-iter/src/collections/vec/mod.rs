//! Collecting into a `Vec`: in place if the length is known, else in a piece for each thread.

mod concatenate;
mod in_place;
mod pieces;

pub(crate) use concatenate::concatenate;
pub(crate) use pieces::Pieces;

use crate::plumbing::{Place, Run};
use crate::{FromParallelIterator, IntoParallelIterator, ParallelExtend, ParallelIterator};

/// Moves the items of `iter` to the end of `target`. After a panic, `target` is as it was.
pub(crate) fn append<I: ParallelIterator>(mut iter: I, target: &mut Vec<I::Item>) {
    if const { I::INDEXED } {
        in_place::append(iter.feed(), target);
    } else {
        match iter.drive(&Pieces, Run::new(), Place::ROOT) {
            Run { done: None, open: Some(only) } => concatenate(target, &mut [only]),
            run => concatenate(target, &mut run.into_output(&Pieces)),
        }
    }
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
        items.into_par_iter().map(|item| *item).append_to(self);
    }
}
