//! Ranges of integers, of `NonZero` and of `char`.

use std::ops::{Range, RangeInclusive};
use std::range;

use super::into::into_parallel;
use crate::driver::out_of_line;
use crate::plumbing::{Consumer, Feed, Items, Place, Producer, RunOf, drive_feed};
use crate::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};
use sealed::Countable;

/// A parallel iterator over `a..b` or `a..=b`.
///
/// Every range is indexed. One with more than `usize::MAX` items can still be looped over, but the
/// methods that need its length panic.
#[derive(Clone, Debug)]
pub struct Iter<T> {
    first: T,
    /// How many steps lead to the last item, if there is one.
    steps: Option<u128>,
}

impl<T: Countable> IntoParallelIterator for Range<T> {
    type Item = T;
    type Iter = Iter<T>;

    #[inline]
    fn into_par_iter(self) -> Iter<T> {
        let steps = (self.start < self.end).then(|| self.start.forward(1).steps_to(self.end));
        Iter { first: self.start, steps }
    }
}

impl<T: Countable> IntoParallelIterator for RangeInclusive<T> {
    type Item = T;
    type Iter = Iter<T>;

    #[inline]
    fn into_par_iter(self) -> Iter<T> {
        let steps = (!self.is_empty()).then(|| self.start().steps_to(*self.end()));
        Iter { first: *self.start(), steps }
    }
}

into_parallel! {
    [T: Countable] range::Range<T> => Iter<T>, |range| (range.start..range.end).into_par_iter();
    [T: Countable] range::RangeInclusive<T> => Iter<T>,
        |range| (range.start..=range.last).into_par_iter();
    [T: Countable] &range::Range<T> => Iter<T>, |range| (*range).into_par_iter();
    [T: Countable] &range::RangeInclusive<T> => Iter<T>, |range| (*range).into_par_iter();
}

impl<T: Countable> ParallelIterator for Iter<T> {
    type Item = T;
    const INDEXED: bool = true;

    #[inline(always)]
    fn drive<C: Consumer<T>>(self, consumer: &C, run: RunOf<C, T>, place: Place) -> RunOf<C, T> {
        match self.span() {
            Some(len) => drive_feed(Steps { first: self.first, len }, consumer, run, place),
            None => out_of_line(move || self.drive_in_legs(consumer, run, place)),
        }
    }

    fn feed(&mut self) -> impl Feed<Item = T> {
        Steps { first: self.first, len: self.len() }
    }

    #[inline]
    fn span(&self) -> Option<usize> {
        self.steps.map_or(Some(0), |steps| usize::try_from(steps).ok()?.checked_add(1))
    }
}

impl<T: Countable> Iter<T> {
    #[cold]
    fn drive_in_legs<C: Consumer<T>>(
        self,
        consumer: &C,
        mut run: RunOf<C, T>,
        mut place: Place,
    ) -> RunOf<C, T> {
        /// As many items as can be counted with room to spare, and a whole subtree of a reduction.
        const LEG: usize = 1 << (usize::BITS - 1);
        let (mut first, mut steps) = (self.first, self.steps.unwrap_or(0));
        loop {
            let rest = Self { first, steps: Some(steps) }.span();
            run = drive_feed(Steps { first, len: rest.unwrap_or(LEG) }, consumer, run, place);
            if rest.is_some() || run.is_done(consumer) {
                return run;
            }
            (first, steps, place) = (first.forward(LEG), steps - LEG as u128, place.after(LEG));
        }
    }
}

impl<T: Countable> IndexedParallelIterator for Iter<T> {
    fn len(&self) -> usize {
        self.span().expect("the range has more than `usize::MAX` items")
    }
}

/// `len` consecutive values.
#[derive(Clone)]
pub(crate) struct Steps<T> {
    pub(crate) first: T,
    pub(crate) len: usize,
}

impl<T: Countable> Producer for Steps<T> {
    type Item = T;
    const COPY: Option<fn(&Self) -> Self> = Some(Self::clone);

    #[inline]
    fn remaining(&self) -> usize {
        self.len
    }

    #[inline]
    fn split_front(&mut self, count: usize) -> Self {
        let first = self.first;
        *self = Self { first: first.forward(count), len: self.len - count };
        Self { first, len: count }
    }

    #[inline]
    fn into_items(self) -> impl Items<Item = T> {
        (0..self.len).map(move |steps| self.first.forward(steps))
    }
}

mod sealed {
    use std::num::NonZero;

    /// A type whose ranges can be iterated.
    pub trait Countable: Copy + Ord + Send {
        /// The distance to `later`, which is not less than `self`.
        fn steps_to(self, later: Self) -> u128;

        /// The value `steps` further on. Past the type's maximum it is arbitrary.
        fn forward(self, steps: usize) -> Self;
    }

    macro_rules! countable_integers {
        ($($int:ty),+) => {$(
            impl Countable for $int {
                #[inline]
                fn steps_to(self, later: Self) -> u128 {
                    later.abs_diff(self) as u128
                }

                #[inline]
                fn forward(self, steps: usize) -> Self {
                    self.wrapping_add(steps as Self)
                }
            }
        )+};
    }

    countable_integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

    macro_rules! countable_non_zero {
        ($($int:ty),+) => {$(
            impl Countable for NonZero<$int> {
                #[inline]
                fn steps_to(self, later: Self) -> u128 {
                    self.get().steps_to(later.get())
                }

                #[inline]
                fn forward(self, steps: usize) -> Self {
                    self.saturating_add(steps as $int)
                }
            }
        )+};
    }

    countable_non_zero!(u8, u16, u32, u64, u128, usize);

    /// The code points that are not characters.
    const SURROGATES: std::ops::Range<u32> = 0xD800..0xE000;
    const SURROGATE_COUNT: u32 = SURROGATES.end - SURROGATES.start;

    /// How many characters come before this one.
    #[inline]
    fn ordinal(character: char) -> u32 {
        let code = u32::from(character);
        if code < SURROGATES.start { code } else { code - SURROGATE_COUNT }
    }

    impl Countable for char {
        #[inline]
        fn steps_to(self, later: Self) -> u128 {
            (ordinal(later) - ordinal(self)).into()
        }

        #[inline]
        fn forward(self, steps: usize) -> Self {
            let ordinal = ordinal(self) + steps as u32;
            let code = if ordinal < SURROGATES.start { ordinal } else { ordinal + SURROGATE_COUNT };
            Self::from_u32(code).unwrap_or(Self::MAX)
        }
    }
}
