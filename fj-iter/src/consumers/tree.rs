//! The order in which a reduction combines plain values.
//!
//! It is a binary tree over the positions in the source: first each even position with the next,
//! then those pairs in pairs, and so on. Neither blocks nor thefts change its shape, so they do not
//! change a rounded result either, and rounding errors grow only with its depth.

use super::pairwise::{GROUP, Leaves};
use crate::driver::vectorize;

/// The largest whole subtrees within the positions `start..end`, in order. One that has no items,
/// because a filter removed them, is `None`.
pub(super) struct Tree<V> {
    start: usize,
    end: usize,
    values: Vec<Option<V>>,
}

impl<V> Tree<V> {
    pub(super) fn at(position: usize) -> Self {
        Self { start: position, end: position, values: Vec::new() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub(super) fn end(&self) -> usize {
        self.end
    }

    /// Adds one position.
    #[inline]
    pub(super) fn push(&mut self, value: Option<V>, op: &impl Fn(V, V) -> V) {
        self.push_subtree(value, 1, op);
    }

    /// Adds a position for each leaf.
    #[inline]
    pub(super) fn extend(&mut self, leaves: Leaves<'_, V>, op: &impl Fn(V, V) -> V) {
        if leaves.len() > 0 {
            self.grow(leaves, 0, op, Some, op);
        }
    }

    /// Adds a whole group of positions for each leaf.
    #[inline]
    pub(super) fn extend_by_groups(&mut self, totals: Leaves<'_, V>, op: &impl Fn(V, V) -> V) {
        self.grow(totals, GROUP.ilog2(), op, Some, op);
    }

    /// Takes in the positions that come next. If they do not follow on, as after a `flat_map`, only
    /// their order is kept.
    pub(super) fn append(&mut self, next: &mut Self, op: &impl Fn(V, V) -> V) {
        if next.start != self.end {
            return self.push(next.total(op), op);
        }
        for value in &mut next.values {
            self.push_subtree(value.take(), self.next_size(next.end.wrapping_sub(self.end)), op);
        }
    }

    /// Removes and combines everything.
    pub(super) fn total(&mut self, op: &impl Fn(V, V) -> V) -> Option<V> {
        let mut total = None;
        while let Some(value) = self.values.pop() {
            total = merge(value, total, op);
        }
        total
    }

    /// The size of the largest subtree that starts at `end` and has at most `limit` positions.
    #[inline]
    fn next_size(&self, limit: usize) -> usize {
        1 << self.end.trailing_zeros().min(limit.ilog2())
    }

    /// Adds the value of the next `size` positions, which are a subtree.
    #[inline]
    fn push_subtree(&mut self, mut value: Option<V>, mut size: usize, op: &impl Fn(V, V) -> V) {
        let mut at = self.end;
        self.end = at.wrapping_add(size);
        while at & size != 0 && at.wrapping_sub(self.start) >= size {
            value = merge(self.values.pop().flatten(), value, op);
            at -= size;
            size <<= 1;
        }
        self.values.push(value);
    }

    /// [`extend`](Self::extend) by leaves of another type, each the value of a subtree of that `height`.
    #[inline(never)]
    pub(super) fn grow<L>(
        &mut self,
        mut leaves: Leaves<'_, L>,
        height: u32,
        leaf_op: &impl Fn(L, L) -> L,
        into_value: impl Fn(L) -> Option<V>,
        op: &impl Fn(V, V) -> V,
    ) {
        vectorize(
            #[inline(always)]
            move || {
                while leaves.len() > 0 {
                    let size = self.next_size(leaves.len() << height);
                    let value = into_value(leaves.reduce_front(size >> height, leaf_op));
                    self.push_subtree(value, size, op);
                }
            },
        );
    }
}

/// `op` over whichever operands exist.
#[inline]
pub(super) fn merge<V>(left: Option<V>, right: Option<V>, op: &impl Fn(V, V) -> V) -> Option<V> {
    match (left, right) {
        (Some(left), Some(right)) => Some(op(left, right)),
        (only, None) | (None, only) => only,
    }
}
