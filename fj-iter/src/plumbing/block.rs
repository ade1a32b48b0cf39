//! Ways to go through the items that a consumer is fed at once.

use std::ops::ControlFlow;

use super::Pace;

/// The length of `items`, if they may be a block of an indexed source.
#[inline(always)]
pub(crate) fn block_len(items: &impl Iterator) -> Option<usize> {
    let (least, most) = items.size_hint();
    most.filter(|&most| most == least && most <= Pace::DEFAULT.max_block)
}

/// Hides the length of items that have no fixed positions in the loop, so that a reduction folds
/// them rather than fitting each into its tree.
#[inline(always)]
pub(crate) fn unnumbered<I: Iterator>(items: I) -> impl Iterator<Item = I::Item> {
    items.filter(|_| true)
}

/// `try_fold` that jumps back once in several items. A loop this tight is otherwise half as fast
/// whenever it happens to straddle a cache line.
#[inline(always)]
pub(crate) fn try_fold_unrolled<T, Total, Failure>(
    mut items: impl Iterator<Item = T>,
    mut total: Total,
    mut step: impl FnMut(Total, T) -> ControlFlow<Failure, Total>,
) -> ControlFlow<Failure, Total> {
    const STEPS: usize = 8;
    for _ in 0..block_len(&items).unwrap_or(0) / STEPS {
        for _ in 0..STEPS {
            let Some(item) = items.next() else { return ControlFlow::Continue(total) };
            total = step(total, item)?;
        }
    }
    items.try_fold(total, step)
}

/// Passes on `items`, and panics if they are more than `len`. Unlike `take`, it keeps their `fold`.
#[inline(always)]
pub(crate) fn at_most<I>(len: usize, items: I) -> AtMost<I> {
    AtMost { items, left: len }
}

pub(crate) struct AtMost<I> {
    items: I,
    left: usize,
}

#[inline(always)]
fn one_fewer(left: usize) -> usize {
    left.checked_sub(1).expect("an iterator yielded more items than it promised")
}

impl<I: Iterator> Iterator for AtMost<I> {
    type Item = I::Item;

    #[inline(always)]
    fn next(&mut self) -> Option<I::Item> {
        self.items.next().inspect(|_| self.left = one_fewer(self.left))
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }

    /// `items` cannot make up, repeat or alter a total whose type it cannot name, so the count in
    /// it is right. A tuple of integers would be open to a safe downcast.
    #[inline(always)]
    fn fold<T, F: FnMut(T, I::Item) -> T>(self, total: T, mut step: F) -> T {
        struct Counted<T>(T, usize);
        let counting = |Counted(total, left), item| {
            let left = one_fewer(left);
            Counted(step(total, item), left)
        };
        self.items.fold(Counted(total, self.left), counting).0
    }
}

impl<I: DoubleEndedIterator> DoubleEndedIterator for AtMost<I> {
    #[inline(always)]
    fn next_back(&mut self) -> Option<I::Item> {
        self.items.next_back().inspect(|_| self.left = one_fewer(self.left))
    }
}

impl<I: Iterator> ExactSizeIterator for AtMost<I> {}

#[cfg(test)]
mod tests {
    struct Forger;

    impl Iterator for Forger {
        type Item = ();

        fn next(&mut self) -> Option<()> {
            None
        }

        fn fold<T, F>(self, mut total: T, _: F) -> T {
            if let Ok(counts) = castaway::cast!(&mut total, &mut (usize, usize)) {
                *counts = (99, 99);
            }
            total
        }
    }

    #[test]
    fn an_iterator_cannot_forge_the_total_of_its_fold() {
        assert_eq!(super::at_most(2, Forger).fold(0_usize, |count, ()| count + 1), 0);
    }
}
