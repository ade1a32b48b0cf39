//! The order in which a reduction combines plain values.
//!
//! It is a binary tree over the positions in the source: first each even position with the next,
//! then those pairs in pairs, and so on. Neither blocks nor thefts change its shape, so they do not
//! change a rounded result either, and rounding errors grow only with its depth.

/// The largest whole subtrees within the positions `start..end`, in order. One that has no items,
/// because a filter removed them, is `None`.
pub(crate) struct Tree<V> {
    start: usize,
    end: usize,
    subtrees: Vec<Option<V>>,
}

impl<V> Tree<V> {
    #[inline]
    pub(super) fn at(position: usize) -> Self {
        Self { start: position, end: position, subtrees: Vec::new() }
    }

    /// The size of the largest subtree that starts at the end of this one and has at most `limit`
    /// positions.
    #[inline]
    pub(super) fn next_size(&self, limit: usize) -> usize {
        1 << self.end.trailing_zeros().min(limit.ilog2())
    }

    /// Adds the value of the next `size` positions, which are a subtree.
    #[inline]
    pub(super) fn push(&mut self, mut value: Option<V>, mut size: usize, op: &impl Fn(V, V) -> V) {
        let mut at = self.end;
        self.end = at.wrapping_add(size);
        while at & size != 0 && at.wrapping_sub(self.start) >= size {
            value = merge(self.subtrees.pop().flatten(), value, op);
            at -= size;
            size <<= 1;
        }
        self.subtrees.push(value);
    }

    /// Adds the items that come next. If their positions do not follow on, as after a `flat_map`,
    /// only their order is kept.
    pub(super) fn append(&mut self, next: Self, op: &impl Fn(V, V) -> V) {
        if next.start != self.end {
            return self.push(next.total(op), 1, op);
        }
        for value in next.subtrees {
            self.push(value, self.next_size(next.end.wrapping_sub(self.end)), op);
        }
    }

    pub(super) fn total(mut self, op: &impl Fn(V, V) -> V) -> Option<V> {
        let mut total = None;
        while let Some(subtree) = self.subtrees.pop() {
            total = merge(subtree, total, op);
        }
        total
    }
}

/// `op` over whichever operands exist.
#[inline(always)]
pub(super) fn merge<V>(left: Option<V>, right: Option<V>, op: &impl Fn(V, V) -> V) -> Option<V> {
    match (left, right) {
        (Some(left), Some(right)) => Some(op(left, right)),
        (only, None) | (None, only) => only,
    }
}
