//! The order in which floats are added or multiplied.
//!
//! Those operators commute, so each aligned group of positions is folded in halves down to a few
//! lanes, which needs no shuffling of vectors. The usual [`Tree`] combines the groups lane by lane,
//! and the lanes meet last. A group that a claim or a theft has cut waits until it is whole, and the
//! last one is padded with the identity.
//!
//! All of this is compiled here, once. Generic code cannot rule it out for other types.
#![allow(unsafe_code)]

use std::any::TypeId;
use std::iter::{self, Product, Sum};
use std::mem;
use std::ops::{Add, Mul};

use fearless_simd::{Level, Simd, SimdFrom, dispatch, f32x8, f64x8};

use super::pairwise::{Aligned, Buffer, CAPACITY, GROUP, Lanes, Leaves};
use super::tail::Tail;
use super::tree::Tree;

/// The reduction of some adjacent positions, up to their [`Tail`].
pub(super) struct Groups<V> {
    pub(super) arithmetic: Arithmetic<V>,
    start: usize,
    /// The end of a group that began before `start`, once that is all there.
    head: Vec<V>,
    totals: Tree<Lanes<V>>,
}

impl<V> Groups<V> {
    #[inline]
    pub(super) fn at(start: usize, arithmetic: Arithmetic<V>) -> Self {
        Self { arithmetic, start, head: Vec::new(), totals: Tree::at(start.div_ceil(GROUP)) }
    }
}

/// The code for one operator on one type of float.
#[derive(Clone, Copy)]
pub(crate) struct Arithmetic<V> {
    /// Adds a position for each value, and empties a tail that is full.
    pub(super) absorb: fn(&mut Groups<V>, &mut Tail<V>, Leaves<'_, V>),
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

pub(super) trait Float: Arithmetical + Sum + Product {
    type Vector<S: Simd>: Arithmetical + SimdFrom<Lanes<Self>, S> + Into<Lanes<Self>>;
}

impl Float for f32 {
    type Vector<S: Simd> = f32x8<S>;
}

impl Float for f64 {
    type Vector<S: Simd> = f64x8<S>;
}

pub(super) trait Arithmetical: Copy + Add<Output = Self> + Mul<Output = Self> {}

impl<T: Copy + Add<Output = T> + Mul<Output = T>> Arithmetical for T {}

const fn compile<F: Float, const MULTIPLIES: bool>() -> Arithmetic<F> {
    Arithmetic {
        absorb: Groups::absorb::<MULTIPLIES>,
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
            self.add_groups::<MULTIPLIES>(groups.as_slice());
        }
        tail.values.extend(values);
    }

    #[inline(never)]
    fn add_groups<const MULTIPLIES: bool>(&mut self, groups: &[F]) {
        let mut totals = Buffer::<_, Aligned<[Lanes<F>; CAPACITY / GROUP]>>::new();
        dispatch!(Level::new(), simd => {
            for group in groups.as_chunks::<GROUP>().0 {
                totals.push(fold_in_vectors::<_, F, MULTIPLIES>(simd, group));
            }
        });
        self.totals.extend(totals.take(), &lanewise::<F, MULTIPLIES>);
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
        if !next.totals.is_empty() {
            self.totals.append(&mut next.totals, &lanewise::<F, MULTIPLIES>);
            tail.start = next_tail.start;
        }
        self.absorb::<MULTIPLIES>(tail, next_tail.take());
    }

    fn total<const MULTIPLIES: bool>(&mut self, tail: &mut Tail<F>) -> F {
        let (op, nothing) = (apply::<F, MULTIPLIES>, iter::empty());
        let identity = if MULTIPLIES { F::product(nothing) } else { F::sum(nothing) };
        tail.values.extend(iter::repeat_n(identity, GROUP - tail.values.len()));
        let mut lanes = fold_group::<F, MULTIPLIES>(tail.take().as_slice());
        if !self.totals.is_empty() {
            self.totals.push(Some(lanes), &lanewise::<F, MULTIPLIES>);
            lanes = self.totals.total(&lanewise::<F, MULTIPLIES>).expect("there is a group");
        }
        self.head.drain(..).fold(halve::<F, MULTIPLIES>(lanes), op)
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
        let lanes = fold_group::<F, MULTIPLIES>(values.as_slice());
        self.totals.push(Some(lanes), &lanewise::<F, MULTIPLIES>);
    }
}

fn fold_group<F: Float, const MULTIPLIES: bool>(group: &[F]) -> Lanes<F> {
    dispatch!(Level::baseline(), simd => fold_in_vectors::<_, F, MULTIPLIES>(simd, group))
}

/// Folds the back half of `group` onto its front, until few values are left. The vectors are
/// explicit, because the compiler's own choice shuffles them in some builds.
#[inline(always)]
fn fold_in_vectors<S: Simd, F: Float, const MULTIPLIES: bool>(simd: S, group: &[F]) -> Lanes<F> {
    let rows = &group.as_chunks().0[..8];
    let mut vectors = [F::Vector::<S>::simd_from(simd, rows[0]); 8];
    for (vector, &row) in vectors.iter_mut().zip(rows) {
        *vector = SimdFrom::simd_from(simd, row);
    }
    halve::<_, MULTIPLIES>(vectors).into()
}

#[inline(always)]
fn halve<F: Arithmetical, const MULTIPLIES: bool>([a, b, c, d, e, f, g, h]: [F; 8]) -> F {
    let op = apply::<F, MULTIPLIES>;
    op(op(op(a, e), op(c, g)), op(op(b, f), op(d, h)))
}

#[inline(always)]
fn apply<F: Arithmetical, const MULTIPLIES: bool>(left: F, right: F) -> F {
    if MULTIPLIES { left * right } else { left + right }
}

#[inline(always)]
fn lanewise<F: Float, const MULTIPLIES: bool>(mut left: Lanes<F>, right: Lanes<F>) -> Lanes<F> {
    for (left, right) in left.iter_mut().zip(right) {
        *left = apply::<F, MULTIPLIES>(*left, right);
    }
    left
}
