//! Counting.

use super::reduce::Operator;

pub(crate) struct Count;

impl<T> Operator<T> for Count {
    type Value = usize;
    const IN_TREE: bool = false;

    #[inline(always)]
    fn lift(&self, _: T) -> usize {
        1
    }

    #[inline(always)]
    fn apply(&self, left: usize, right: usize) -> usize {
        left + right
    }

    #[inline(always)]
    fn fold(&self, count: Option<usize>, items: impl Iterator<Item = T>) -> Option<usize> {
        Some(count.unwrap_or(0) + items.count())
    }
}
