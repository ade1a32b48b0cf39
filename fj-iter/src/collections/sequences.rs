//! The sequences other than `Vec`, and the heap.

use std::borrow::Cow;
use std::collections::{BinaryHeap, LinkedList, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use super::fill::fill;
use super::ways::{collect_by_extending, collect_through_vec};
use crate::{FromParallelIterator, IntoParallelIterator, ParallelExtend, ParallelIterator};

collect_through_vec! {
    [T: Send] T => Box<[T]>, Self::from;
    [T: Send] T => Rc<[T]>, Self::from;
    [T: Send] T => Arc<[T]>, Self::from;
    [T: Send] T => VecDeque<T>, Self::from;
    [T: Ord + Send] T => BinaryHeap<T>, Self::from;
}

collect_by_extending! {
    [T: Send] T => LinkedList<T>;
    [] () => ();
}

impl<T: Send, E> ParallelExtend<T> for VecDeque<E>
where
    Vec<E>: ParallelExtend<T>,
{
    fn par_extend<I: IntoParallelIterator<Item = T>>(&mut self, items: I) {
        let added = Self::from(vec_of(items));
        if self.capacity() == 0 { *self = added } else { self.append(&mut { added }) }
    }
}

impl<T: Send, E: Ord> ParallelExtend<T> for BinaryHeap<E>
where
    Vec<E>: ParallelExtend<T>,
{
    fn par_extend<I: IntoParallelIterator<Item = T>>(&mut self, items: I) {
        self.extend(vec_of(items));
    }
}

/// The items, or copies of what they refer to.
fn vec_of<T: Send, E>(items: impl IntoParallelIterator<Item = T>) -> Vec<E>
where
    Vec<E>: ParallelExtend<T>,
{
    let mut vec = Vec::new();
    vec.par_extend(items);
    vec
}

impl<T: Send, E: Send> ParallelExtend<T> for LinkedList<E>
where
    Self: Extend<T>,
{
    fn par_extend<I: IntoParallelIterator<Item = T>>(&mut self, items: I) {
        for mut part in fill::<_, _, Self>(self, items.into_par_iter()) {
            self.append(&mut part);
        }
    }
}

/// Runs a loop for its effects, as in `collect::<Result<(), _>>()`.
impl ParallelExtend<()> for () {
    fn par_extend<I: IntoParallelIterator<Item = ()>>(&mut self, items: I) {
        items.into_par_iter().for_each(|()| ());
    }
}

impl<T: Send, C: ToOwned<Owned: FromParallelIterator<T>> + ?Sized> FromParallelIterator<T>
    for Cow<'_, C>
{
    fn from_par_iter<I: IntoParallelIterator<Item = T>>(items: I) -> Self {
        Cow::Owned(C::Owned::from_par_iter(items))
    }
}
