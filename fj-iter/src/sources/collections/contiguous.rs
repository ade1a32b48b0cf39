//! Collections that keep their elements in one buffer.

use std::collections::{BinaryHeap, VecDeque};

use super::{binary_heap, vec_deque};
use crate::ParallelIterator;
use crate::sources::into::into_parallel;
use crate::sources::slice;
use crate::sources::vec::IntoIter;

into_parallel! {
    [T: Send] Box<[T]> => IntoIter<T>, |boxed| boxed.into_vec().into_par_iter();
    ['a, T: Sync] &'a Box<[T]> => slice::Iter<'a, T>, |boxed| boxed[..].into_par_iter();
    ['a, T: Send] &'a mut Box<[T]> => slice::IterMut<'a, T>, |boxed| (&mut **boxed).into_par_iter();
    [T: Send] BinaryHeap<T> => IntoIter<T>, |heap| heap.into_vec().into_par_iter();
    ['a, T: Sync] &'a BinaryHeap<T> => binary_heap::Iter<'a, T>,
        |heap| heap.as_slice().into_par_iter();
    [T: Send] VecDeque<T> => IntoIter<T>, |deque| Vec::from(deque).into_par_iter();
    ['a, T: Sync] &'a VecDeque<T> => vec_deque::Iter<'a, T>, |deque| {
        let (front, back) = deque.as_slices();
        front.into_par_iter().chain(back)
    };
    ['a, T: Send] &'a mut VecDeque<T> => vec_deque::IterMut<'a, T>, |deque| {
        let (front, back) = deque.as_mut_slices();
        front.into_par_iter().chain(back)
    };
}
