//! The order in which floats are added or multiplied.
//!
//! Those operators commute, so each aligned group of positions is folded in halves down to a few
//! lanes, which needs no shuffling of vectors. The usual [`Tree`] combines the groups lane by lane,
//! and the lanes meet last. A group that a claim or a theft has cut waits until it is whole, and the
//! last one is padded with the identity.

use super::pairwise::{Aligned, Block, Buffer, CAPACITY, GROUP, Lanes, Leaves};
use super::tree::Tree;
use crate::driver::vectorize;

/// The reduction of some adjacent positions.
pub(super) struct Groups<V> {
    start: usize,
    /// The end of a group that began before `start`, once that is all there.
    head: Vec<V>,
    totals: Tree<Lanes<V>>,
    /// The values after those, which start at `tail_start` and lie in one group.
    tail: Buffer<V, [f64; GROUP]>,
    tail_start: usize,
}

impl<V> Groups<V> {
    #[inline]
    pub(super) fn at(start: usize) -> Self {
        let (totals, tail) = (Tree::at(start.div_ceil(GROUP)), Buffer::new());
        Self { start, head: Vec::new(), totals, tail, tail_start: start }
    }

    /// How many values the open group lacks.
    #[inline(always)]
    fn room(&self) -> usize {
        GROUP - self.tail_start % GROUP - self.tail.len()
    }

    /// Adds one position.
    #[inline(always)]
    pub(super) fn push(&mut self, value: V, op: &impl Fn(V, V) -> V) {
        self.tail.push(value);
        self.settle_if_full(op);
    }

    /// Adds `len` positions, no more than a block holds.
    #[inline(always)]
    pub(super) fn extend(
        &mut self,
        values: impl Iterator<Item = V>,
        len: usize,
        op: &impl Fn(V, V) -> V,
    ) {
        if len <= self.room() {
            self.tail.extend(values.take(len));
            self.settle_if_full(op);
        } else {
            let mut block = Block::new();
            block.extend(values);
            self.absorb(block.take(), op);
        }
    }

    /// Takes in the positions that come next. If they do not follow on, they count as one.
    pub(super) fn append(
        &mut self,
        next: &mut Self,
        identity: impl Fn() -> V,
        op: &impl Fn(V, V) -> V,
    ) {
        if next.start != self.tail_start.wrapping_add(self.tail.len()) {
            return self.push(next.total(identity, op), op);
        }
        next.head.drain(..).for_each(|value| self.push(value, op));
        if !next.totals.is_empty() {
            self.totals.append(&mut next.totals, &lanewise(op));
            self.tail_start = next.tail_start;
        }
        self.absorb(next.tail.take(), op);
    }

    /// Removes and combines everything.
    pub(super) fn total(&mut self, identity: impl Fn() -> V, op: &impl Fn(V, V) -> V) -> V {
        self.tail.extend(std::iter::repeat_with(&identity).take(GROUP - self.tail.len()));
        let mut lanes = self.tail.take().fold_group(op);
        if !self.totals.is_empty() {
            self.totals.push(Some(lanes), &lanewise(op));
            lanes = self.totals.total(&lanewise(op)).expect("there is a group");
        }
        let [a, b, c, d, e, f, g, h] = lanes;
        let total = op(op(op(a, e), op(c, g)), op(op(b, f), op(d, h)));
        self.head.drain(..).fold(total, op)
    }

    #[inline(always)]
    fn settle_if_full(&mut self, op: &impl Fn(V, V) -> V) {
        if self.room() == 0 {
            self.settle(op);
        }
    }

    #[inline(never)]
    fn settle(&mut self, op: &impl Fn(V, V) -> V) {
        let mut values = self.tail.take();
        self.tail_start = self.tail_start.wrapping_add(values.len());
        match values.len() {
            GROUP => self.totals.push(Some(values.fold_group(op)), &lanewise(op)),
            _ => self.head.extend(values),
        }
    }

    /// Adds a position for each value. It is compiled once for an operator, not for each pipeline.
    #[inline(never)]
    fn absorb(&mut self, mut values: Leaves<'_, V>, op: &impl Fn(V, V) -> V) {
        if self.room() < GROUP {
            self.tail.extend(values.split_front(self.room().min(values.len())));
            self.settle_if_full(op);
        }
        let mut totals = Buffer::<_, Aligned<[Lanes<V>; CAPACITY / GROUP]>>::new();
        let groups = values.split_front(values.len() / GROUP * GROUP);
        self.tail_start = self.tail_start.wrapping_add(groups.len());
        let filled = &mut totals;
        vectorize(
            #[inline(always)]
            move || {
                let mut groups = groups;
                while groups.len() > 0 {
                    filled.push(groups.fold_group(op));
                }
            },
        );
        self.totals.grow(totals.take(), &lanewise(op), Some, &lanewise(op));
        self.tail.extend(values);
    }
}

#[inline(always)]
fn lanewise<V>(op: &impl Fn(V, V) -> V) -> impl Fn(Lanes<V>, Lanes<V>) -> Lanes<V> {
    #[inline(always)]
    move |[a, b, c, d, e, f, g, h], [i, j, k, l, m, n, o, p]| {
        [op(a, i), op(b, j), op(c, k), op(d, l), op(e, m), op(f, n), op(g, o), op(h, p)]
    }
}
