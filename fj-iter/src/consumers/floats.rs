//! The order in which floats are added or multiplied.
//!
//! Those operators commute, so each aligned group of positions is folded in halves down to a few
//! lanes, which needs no shuffling of vectors. The usual [`Tree`] combines the groups lane by lane,
//! and the lanes meet last. A group that a claim or a theft has cut waits until it is whole, and the
//! last one is padded with the identity.
//!
//! A pipeline folds a whole group as it makes it. The rest is compiled here, once, because generic
//! code cannot rule it out for other types.
#![allow(unsafe_code)]

use std::any::TypeId;
use std::iter::{self, Product, Sum};
use std::mem;
use std::ops::{Add, Mul};

use super::pairwise::{Buffer, GROUP, Lanes, Leaves, fold_group};
use super::tail::Tail;
use super::tree::Tree;
use crate::driver::vectorize;

/// Room for enough groups to hide the cost of reaching the tree.
type Folded<V> = Buffer<Lanes<V>, [Lanes<f64>; 64]>;

/// The reduction of some adjacent positions, up to their [`Tail`].
pub(super) struct Groups<V> {
    pub(super) arithmetic: Arithmetic<V>,
    start: usize,
    /// The end of a group that began before `start`, once that is all there.
    head: Vec<V>,
    /// The newest whole groups, which are added to the tree together. A short loop has none.
    folded: Option<Box<Folded<V>>>,
    totals: Tree<Lanes<V>>,
}

impl<V> Groups<V> {
    #[inline]
    pub(super) fn at(start: usize, arithmetic: Arithmetic<V>) -> Self {
        Self {
            arithmetic,
            start,
            head: Vec::new(),
            folded: None,
            totals: Tree::at(start.div_ceil(GROUP)),
        }
    }

    /// Adds a whole group.
    #[inline(always)]
    pub(super) fn push(&mut self, group: impl Iterator<Item = V>, op: &impl Fn(V, V) -> V) {
        let folded = self.folded.get_or_insert_with(Buffer::boxed);
        folded.push(fold_group(group, op));
        if folded.is_full() {
            (self.arithmetic.flush)(self);
        }
    }
}

/// The code for one operator on one type of float.
#[derive(Clone, Copy)]
pub(crate) struct Arithmetic<V> {
    /// Adds a position for each value, and empties a tail that is full.
    pub(super) absorb: fn(&mut Groups<V>, &mut Tail<V>, Leaves<'_, V>),
    /// Moves the folded groups to the tree.
    flush: fn(&mut Groups<V>),
    /// Takes in the positions that come next. If they do not follow on, they count as one.
    pub(super) append: Append<V>,
    /// Removes and combines everything.
    pub(super) total: fn(&mut Groups<V>, &mut Tail<V>) -> V,
}

type Append<V> = fn(&mut Groups<V>, &mut Tail<V>, &mut Groups<V>, &mut Tail<V>);

static F32: [Arithmetic<f32>; 2] = [compile::<_, false>(), compile::<_, true>()];
static F64: [Arithmetic<f64>; 2] = [compile::<_, false>(), compile::<_, true>()];

impl<V> Arithmetic<V> {
    /// Multiplication or addition, if `V` is a float.
    #[inline]
    pub(super) fn of(multiplies: bool) -> Option<Self> {
        let (id, index) = (typeid::of::<V>(), usize::from(multiplies));
        if id == TypeId::of::<f32>() {
            // SAFETY: `V` is that type.
            Some(unsafe { mem::transmute::<Arithmetic<f32>, Self>(F32[index]) })
        } else if id == TypeId::of::<f64>() {
            // SAFETY: `V` is that type.
            Some(unsafe { mem::transmute::<Arithmetic<f64>, Self>(F64[index]) })
        } else {
            None
        }
    }
}

pub(super) trait Float:
    Copy + Add<Output = Self> + Mul<Output = Self> + Sum + Product
{
}

impl Float for f32 {}

impl Float for f64 {}

const fn compile<F: Float, const MULTIPLIES: bool>() -> Arithmetic<F> {
    Arithmetic {
        absorb: Groups::absorb::<MULTIPLIES>,
        flush: Groups::flush::<MULTIPLIES>,
        append: Groups::append::<MULTIPLIES>,
        total: Groups::total::<MULTIPLIES>,
    }
}

impl<F: Float> Groups<F> {
    fn absorb<const MULTIPLIES: bool>(&mut self, tail: &mut Tail<F>, mut values: Leaves<'_, F>) {
        if tail.room() < GROUP {
            tail.values.extend(values.split_front(tail.room().min(values.len())));
            self.settle_if_full::<MULTIPLIES>(tail);
        }
        if values.len() >= GROUP {
            let groups = values.split_front(values.len() / GROUP * GROUP);
            tail.start = tail.start.wrapping_add(groups.len());
            self.push_all::<MULTIPLIES>(groups);
        }
        tail.values.extend(values);
    }

    #[inline(never)]
    fn push_all<const MULTIPLIES: bool>(&mut self, mut groups: Leaves<'_, F>) {
        vectorize(
            #[inline(always)]
            move || {
                while groups.len() > 0 {
                    self.push(groups.split_front(GROUP), &apply::<F, MULTIPLIES>);
                }
            },
        );
    }

    fn flush<const MULTIPLIES: bool>(&mut self) {
        if let Some(folded) = &mut self.folded {
            self.totals.extend(folded.take(), &lanewise::<F, MULTIPLIES>);
        }
    }

    fn append<const MULTIPLIES: bool>(
        &mut self,
        tail: &mut Tail<F>,
        next: &mut Self,
        next_tail: &mut Tail<F>,
    ) {
        if next.start != tail.start.wrapping_add(tail.values.len()) {
            tail.values.push(next.total::<MULTIPLIES>(next_tail));
            return self.settle_if_full::<MULTIPLIES>(tail);
        }
        tail.values.extend(next.head.drain(..));
        self.settle_if_full::<MULTIPLIES>(tail);
        next.flush::<MULTIPLIES>();
        if !next.totals.is_empty() {
            self.flush::<MULTIPLIES>();
            self.totals.append(&mut next.totals, &lanewise::<F, MULTIPLIES>);
            tail.start = next_tail.start;
        }
        tail.values.extend(next_tail.take());
    }

    fn total<const MULTIPLIES: bool>(&mut self, tail: &mut Tail<F>) -> F {
        let (op, nothing) = (apply::<F, MULTIPLIES>, iter::empty());
        let identity = if MULTIPLIES { F::product(nothing) } else { F::sum(nothing) };
        tail.values.extend(iter::repeat_n(identity, GROUP - tail.values.len()));
        let mut lanes = fold_group(tail.take(), &op);
        self.flush::<MULTIPLIES>();
        if !self.totals.is_empty() {
            self.totals.push(Some(lanes), &lanewise::<F, MULTIPLIES>);
            lanes = self.totals.total(&lanewise::<F, MULTIPLIES>).expect("there is a group");
        }
        let [a, b, c, d, e, f, g, h] = lanes;
        let total = op(op(op(a, e), op(c, g)), op(op(b, f), op(d, h)));
        self.head.drain(..).fold(total, op)
    }

    #[inline(never)]
    fn settle_if_full<const MULTIPLIES: bool>(&mut self, tail: &mut Tail<F>) {
        if tail.room() > 0 {
            return;
        }
        let values = tail.take();
        if values.len() < GROUP {
            return self.head.extend(values);
        }
        self.push(values, &apply::<F, MULTIPLIES>);
    }
}

#[inline(always)]
fn apply<F: Float, const MULTIPLIES: bool>(left: F, right: F) -> F {
    if MULTIPLIES { left * right } else { left + right }
}

#[inline(always)]
fn lanewise<F: Float, const MULTIPLIES: bool>(mut left: Lanes<F>, right: Lanes<F>) -> Lanes<F> {
    for (left, right) in left.iter_mut().zip(right) {
        *left = apply::<F, MULTIPLIES>(*left, right);
    }
    left
}
