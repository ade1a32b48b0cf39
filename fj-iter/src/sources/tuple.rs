//! Tuples of up to twelve indexed iterators, in step.

use crate::plumbing::{Feed, Grain, IndexedSource, Items};
use crate::{IndexedParallelIterator, IntoParallelIterator};

/// A parallel iterator over tuples with an item from each member of `T`, until the shortest ends.
///
/// ```
/// # use fj_iter::prelude::*;
/// let (mut sums, left, right) = ([0; 2], [1, 2], [10, 20, 30]);
/// (&mut sums, &left, &right).into_fj_par_iter().for_each(|(sum, a, b)| *sum = a + b);
/// assert_eq!(sums, [11, 22]);
/// ```
#[derive(Clone, Debug)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct MultiZip<T>(T);

/// A tuple of feeds of one length.
struct InStep<T>(T);

/// Serial iterators, zipped from the right.
macro_rules! zipped {
    ($only:expr) => { $only };
    ($first:expr, $($rest:expr),+) => { $first.zip(zipped!($($rest),+)) };
}

/// The pattern of an item of `zipped`.
macro_rules! nested {
    ($only:ident) => { $only };
    ($first:ident, $($rest:ident),+) => { ($first, nested!($($rest),+)) };
}

/// Converts a tuple, or a reference to one, whose members are reached as `$member`.
macro_rules! convert {
    ([$($generics:tt)*] $tuple:ty, $($name:ident: $member:ty),+) => {
        impl<$($generics)*> IntoParallelIterator for $tuple
        where
            $($member: IntoParallelIterator<Iter: IndexedParallelIterator>),+
        {
            type Item = ($(<$member as IntoParallelIterator>::Item,)+);
            type Iter = MultiZip<($(<$member as IntoParallelIterator>::Iter,)+)>;

            fn into_par_iter(self) -> Self::Iter {
                let ($($name,)+) = self;
                MultiZip(($($name.into_par_iter(),)+))
            }
        }
    };
}

/// Implements everything for one more member at a time.
macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($done:tt)*] $next:tt $($rest:tt)*) => {
        tuples!(@one $($done)* $next);
        tuples!([$($done)* $next] $($rest)*);
    };
    (@one $(($T:ident $name:ident $index:tt))+) => {
        convert!([$($T),+] ($($T,)+), $($name: $T),+);
        convert!(['a, $($T),+] &'a ($($T,)+), $($name: &'a $T),+);
        convert!(['a, $($T),+] &'a mut ($($T,)+), $($name: &'a mut $T),+);

        impl<$($T: IndexedParallelIterator),+> IndexedSource for MultiZip<($($T,)+)> {
            type Item = ($($T::Item,)+);

            fn length(&self) -> usize {
                usize::MAX$(.min(self.0.$index.len()))+
            }

            fn lend(&mut self) -> impl Feed<Item = Self::Item> {
                let len = self.length();
                InStep(($(self.0.$index.feed(),)+)).cut_front(len)
            }
        }

        impl<$($T: Feed),+> Feed for InStep<($($T,)+)> {
            type Item = ($($T::Item,)+);
            type State = ($($T::State,)+);
            const GRAINED: bool = $($T::GRAINED)||+;
            const PURE: bool = $($T::PURE)&&+;

            #[inline]
            fn size(&self) -> usize {
                self.0.0.size()
            }

            #[inline]
            fn cut_front(&mut self, count: usize) -> Self {
                Self(($(self.0.$index.cut_front(count),)+))
            }

            #[inline]
            fn items(self, state: &mut Self::State) -> impl Items<Item = Self::Item> {
                zipped!($(self.0.$index.items(&mut state.$index)),+)
                    .map(|nested!($($name),+)| ($($name,)+))
            }

            fn grain(&self) -> Grain {
                Grain::ANY$(.and(self.0.$index.grain()))+
            }
        }
    };
}

tuples!([] (A a 0) (B b 1) (C c 2) (D d 3) (E e 4) (F f 5) (G g 6) (H h 7) (I i 8) (J j 9) (K k 10) (L l 11));
