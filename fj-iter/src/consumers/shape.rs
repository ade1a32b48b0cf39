//! A reduction whose grouping is fixed by the positions of its values.

use std::hint::black_box;

use super::floats::{Arithmetic, Groups};
use super::pairwise::{Block, Buffer, GROUP, Leaves, fits_in_block, reduce_group};
use super::tail::Tail;
use super::tree::{Tree, merge};

/// The reduction of some adjacent positions.
pub(super) struct Shape<V> {
    body: Body<V>,
    /// The totals of whole groups of integers, which lie between the tree and the tail.
    totals: Option<Box<Buffer<V, [u64; 64]>>>,
    tail: Tail<V>,
}

enum Body<V> {
    Tree(Tree<V>),
    Floats(Groups<V>),
}

impl<V> Shape<V> {
    #[inline(never)]
    pub(super) fn at(position: usize, floats: Option<Arithmetic<V>>) -> Box<Self> {
        let body = match floats {
            Some(arithmetic) => Body::Floats(Groups::at(position, arithmetic)),
            None => Body::Tree(Tree::at(position)),
        };
        Box::new(Self { body, totals: None, tail: Tail::at(position) })
    }

    /// Adds one position, and applies `op` at once: it may be slow, and a thief cannot reach it here.
    #[inline(never)]
    pub(super) fn push(&mut self, value: Option<V>, op: &impl Fn(V, V) -> V) {
        self.with_tree(op, |tree| tree.push(value, op));
    }

    /// Adds one position, which may wait in the tail.
    #[inline(always)]
    pub(super) fn push_float(&mut self, value: V, op: &impl Fn(V, V) -> V) {
        self.tail.values.push(value);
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
        if const { !fits_in_block::<V>() } {
            values.for_each(|value| self.push(Some(value), op));
        } else if len <= self.tail.room() {
            self.tail.values.extend_by(len, values);
            self.settle_if_full(op);
        } else {
            let mut block = Block::new();
            block.extend(values);
            self.absorb(block.take(), op);
        }
    }

    /// Whether a stride would be a whole group.
    #[inline(always)]
    pub(super) fn is_between_groups(&self) -> bool {
        self.tail.start.is_multiple_of(GROUP) && self.tail.values.len() == 0
    }

    /// Adds a whole group of floats. It is folded here, so that it need never leave the registers.
    #[inline(always)]
    pub(super) fn push_floats(&mut self, values: impl Iterator<Item = V>, op: &impl Fn(V, V) -> V) {
        let Body::Floats(groups) = &mut self.body else { unreachable!("only floats have groups") };
        groups.push(values, op);
        self.tail.start = self.tail.start.wrapping_add(GROUP);
    }

    /// The same for integers, which the compiler regroups if it knows `op` to be associative.
    #[inline(always)]
    pub(super) fn push_integers(
        &mut self,
        values: impl Iterator<Item = V>,
        op: &impl Fn(V, V) -> V,
    ) {
        let totals = self.totals.get_or_insert_with(Buffer::boxed);
        // The compiler looks for such a tree only behind a store that has no neighbours.
        totals.push(black_box(reduce_group(values, op)));
        self.tail.start = self.tail.start.wrapping_add(GROUP);
        if totals.is_full() {
            self.absorb(Leaves::none(), op);
        }
    }

    /// [`extend`](Self::extend) for positions of which some have no value. Floats have padding instead.
    #[inline(always)]
    pub(super) fn extend_sparse(
        &mut self,
        slots: impl Iterator<Item = Option<V>>,
        op: &impl Fn(V, V) -> V,
    ) {
        if const { !fits_in_block::<Option<V>>() } {
            slots.for_each(|slot| self.push(slot, op));
        } else {
            let mut block = Block::new();
            block.extend(slots);
            let leaf_op = &|left, right| merge(left, right, op);
            self.with_tree(op, |tree| tree.grow(block.take(), 0, leaf_op, |value| value, op));
        }
    }

    /// Applies a user's `op` to what waits in the tail, while each thread still has its own part.
    pub(super) fn settle(&mut self, op: &impl Fn(V, V) -> V) {
        if let Body::Tree(_) = self.body {
            self.settled_tree(op);
        }
    }

    /// Takes in the positions that come next.
    pub(super) fn append(&mut self, next: &mut Self, op: &impl Fn(V, V) -> V) {
        if let (Body::Floats(ours), Body::Floats(theirs)) = (&mut self.body, &mut next.body) {
            return (ours.arithmetic.append)(ours, &mut self.tail, theirs, &mut next.tail);
        }
        let theirs = next.settled_tree(op);
        self.with_tree(op, |tree| tree.append(theirs, op));
    }

    /// Removes and combines everything.
    pub(super) fn total(&mut self, op: &impl Fn(V, V) -> V) -> Option<V> {
        match &mut self.body {
            Body::Floats(groups) => Some((groups.arithmetic.total)(groups, &mut self.tail)),
            Body::Tree(_) => self.settled_tree(op).total(op),
        }
    }

    #[inline(always)]
    fn settle_if_full(&mut self, op: &impl Fn(V, V) -> V) {
        if self.tail.room() == 0 {
            self.absorb(Leaves::none(), op);
        }
    }

    /// Adds a position for each value. It is compiled once for an operator, not for each pipeline.
    #[inline(never)]
    fn absorb(&mut self, values: Leaves<'_, V>, op: &impl Fn(V, V) -> V) {
        match &mut self.body {
            Body::Floats(groups) => (groups.arithmetic.absorb)(groups, &mut self.tail, values),
            Body::Tree(_) => self.with_tree(op, |tree| tree.extend(values, op)),
        }
    }

    /// Has `add` add positions to the tree, after those in the tail.
    #[inline(always)]
    fn with_tree(&mut self, op: &impl Fn(V, V) -> V, add: impl FnOnce(&mut Tree<V>)) {
        let tree = self.settled_tree(op);
        add(tree);
        self.tail.start = tree.end();
    }

    /// Moves all that waits to the tree.
    #[inline]
    fn settled_tree(&mut self, op: &impl Fn(V, V) -> V) -> &mut Tree<V> {
        let Body::Tree(tree) = &mut self.body else { unreachable!("floats have no tree") };
        if const { fits_in_block::<V>() } {
            if let Some(totals) = &mut self.totals {
                tree.extend_by_groups(totals.take(), op);
            }
            tree.extend(self.tail.take(), op);
        }
        tree
    }
}
