//! Users implement rayon's traits, and write code that is generic over them.

use fj_rayon::prelude::*;
use fj_rayon::{slice, vec};
use std::ops::RangeBounds;

#[derive(Debug, Default, PartialEq)]
struct Bag<T>(Vec<T>);

impl<T: Send> IntoParallelIterator for Bag<T> {
    type Item = T;
    type Iter = vec::IntoIter<T>;

    fn into_par_iter(self) -> Self::Iter {
        self.0.into_par_iter()
    }
}

impl<'a, T: Sync> IntoParallelIterator for &'a Bag<T> {
    type Item = &'a T;
    type Iter = slice::Iter<'a, T>;

    fn into_par_iter(self) -> Self::Iter {
        self.0.par_iter()
    }
}

impl<'a, T: Send + 'a> IntoParallelRefMutIterator<'a> for Bag<T> {
    type Item = &'a mut T;
    type Iter = slice::IterMut<'a, T>;

    fn par_iter_mut(&'a mut self) -> Self::Iter {
        self.0.par_iter_mut()
    }
}

impl<T: Send> FromParallelIterator<T> for Bag<T> {
    fn from_par_iter<I: IntoParallelIterator<Item = T>>(items: I) -> Self {
        Self(Vec::from_par_iter(items))
    }
}

impl<T: Send> ParallelExtend<T> for Bag<T> {
    fn par_extend<I: IntoParallelIterator<Item = T>>(&mut self, items: I) {
        self.0.par_extend(items);
    }
}

impl<'a, T: Send> ParallelDrainRange<usize> for &'a mut Bag<T> {
    type Item = T;
    type Iter = vec::Drain<'a, T>;

    fn par_drain<R: RangeBounds<usize>>(self, range: R) -> Self::Iter {
        self.0.par_drain(range)
    }
}

impl<T: Send> ParallelSliceMut<T> for Bag<T> {
    fn as_parallel_slice_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

#[test]
fn a_collection_of_ones_own_works_at_both_ends() {
    let mut bag: Bag<i32> = (0..6).into_par_iter().collect();
    bag.par_iter_mut().for_each(|x| *x = -*x);
    bag.par_sort();
    bag.par_extend(Bag(vec![7]));
    assert_eq!(bag.par_drain(..2).sum::<i32>(), -9);
    let (even, odd): (Bag<i32>, Bag<i32>) = bag.par_iter().copied().partition(|x| x % 2 == 0);
    assert_eq!((even, odd), (Bag(vec![-2, 0]), Bag(vec![-3, -1, 7])));
}

#[test]
fn generic_functions_and_extension_traits_take_any_source() {
    trait Mean: IndexedParallelIterator<Item = f64> {
        fn mean(self) -> f64 {
            let len = self.len();
            self.sum::<f64>() / len as f64
        }
    }
    impl<I: IndexedParallelIterator<Item = f64>> Mean for I {}

    fn doubled<'a, C>(of: &'a C) -> impl IndexedParallelIterator<Item = f64>
    where
        C: IntoParallelRefIterator<'a, Item = &'a f64, Iter: IndexedParallelIterator> + ?Sized,
    {
        of.par_iter().map(|x| 2.0 * x)
    }
    assert_eq!(doubled(&Bag(vec![1.0, 2.0])).mean(), 3.0);
    assert_eq!(doubled(&[4.0, 6.0][..]).mean(), 10.0);
}
