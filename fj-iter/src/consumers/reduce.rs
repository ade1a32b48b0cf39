//! Reductions by an associative operator.

use std::mem::needs_drop;

use super::floats::Arithmetic;
use super::pairwise::{CAPACITY, GROUP};
use super::shape::Shape;
use super::tree::merge;
use crate::ParallelIterator;
use crate::plumbing::{Aside, Consumer, Pace, Place, block_len, consume, is_float, is_integer};

/// An associative operator over items `T`.
pub(crate) trait Operator<T>: Sync {
    type Value: Send;
    /// Whether values combine in the fixed tree. Those with destructors fold from the left
    /// instead, or concatenation would copy each element once a level.
    const IN_TREE: bool = !needs_drop::<Self::Value>();
    /// Whether it has a [`padding`](Self::padding).
    const PADS: bool = false;
    /// Whether it may have [`arithmetic`](Self::arithmetic), as far as a constant can tell.
    const MAY_BE_FLOAT: bool = Self::PADS && matches!(size_of::<Self::Value>(), 4 | 8);
    /// Likewise, whether it may be a closure over integers that fit the lanes of a vector.
    const MAY_BE_INTEGER: bool =
        Self::IN_TREE && !Self::PADS && matches!(size_of::<Self::Value>(), 1 | 2 | 4 | 8);

    fn lift(&self, item: T) -> Self::Value;

    fn apply(&self, left: Self::Value, right: Self::Value) -> Self::Value;

    /// Folds from the left.
    #[inline(always)]
    fn fold(
        &self,
        total: Option<Self::Value>,
        mut items: impl Iterator<Item = T>,
    ) -> Option<Self::Value> {
        let total = total.or_else(|| Some(self.lift(items.next()?)))?;
        Some(items.fold(total, |total, item| self.apply(total, self.lift(item))))
    }

    /// Whether the grouping cannot change the result, so that no tree is needed.
    #[inline(always)]
    fn is_exact(&self) -> bool {
        false
    }

    /// Its code, if it is arithmetic on floats, which commutes and has a padding.
    #[inline(always)]
    fn arithmetic(&self) -> Option<Arithmetic<Self::Value>> {
        None
    }

    /// An identity that is cheaper to apply than a gap is to skip, if `PADS`.
    #[inline(always)]
    fn padding(&self) -> Option<Self::Value> {
        None
    }
}

/// Reduces `iter` by `operator`.
#[inline]
pub(crate) fn by<I: ParallelIterator, O: Operator<I::Item>>(iter: I, op: O) -> Option<O::Value> {
    let reduce = Reduce(op);
    let mut partial = consume(iter, &reduce);
    if const { O::IN_TREE } && reduce.uses_tree() {
        return partial.shape.get().total(&reduce.tree_op());
    }
    partial.folded
}

/// Reduces `iter` by a user's closure.
pub(crate) fn with<I: ParallelIterator>(
    iter: I,
    op: impl Fn(I::Item, I::Item) -> I::Item + Sync,
) -> Option<I::Item> {
    by(iter, Closure::<_, true>(op))
}

/// Reduces `iter` by a closure that returns one of its arguments, and so never rounds.
pub(crate) fn select<I: ParallelIterator>(
    iter: I,
    choose: impl Fn(I::Item, I::Item) -> I::Item + Sync,
) -> Option<I::Item> {
    by(iter, Closure::<_, false>(choose))
}

struct Closure<F, const MAY_ROUND: bool>(F);

impl<T: Send, F: Fn(T, T) -> T + Sync, const MAY_ROUND: bool> Operator<T>
    for Closure<F, MAY_ROUND>
{
    type Value = T;
    const IN_TREE: bool = MAY_ROUND && !needs_drop::<T>();

    #[inline(always)]
    fn lift(&self, item: T) -> T {
        item
    }

    #[inline(always)]
    fn apply(&self, left: T, right: T) -> T {
        self.0(left, right)
    }
}

struct Reduce<O>(O);

/// The reduction of some adjacent items, in whichever field the operator uses. The optimiser drops
/// the other, whereas it would go on testing an enum's tag for each item.
struct Partial<V> {
    folded: Option<V>,
    shape: Aside<Shape<V>>,
}

impl<O> Reduce<O> {
    #[inline(always)]
    fn op<T>(&self) -> impl Fn(O::Value, O::Value) -> O::Value + Copy
    where
        O: Operator<T>,
    {
        |left, right| self.0.apply(left, right)
    }

    #[inline]
    fn uses_tree<T>(&self) -> bool
    where
        O: Operator<T>,
    {
        O::IN_TREE && !self.0.is_exact()
    }

    /// The operator as a [`Shape`] applies it. For a primitive, which needs none, the assertion lets
    /// the optimiser throw the tree's code away before it has worked on it.
    #[inline(always)]
    fn tree_op<T>(&self) -> impl Fn(O::Value, O::Value) -> O::Value + Copy
    where
        O: Operator<T>,
    {
        |left, right| {
            assert!(self.uses_tree() && self.0.arithmetic().is_none());
            self.0.apply(left, right)
        }
    }

    /// Takes in one position, with no loop: short loops are claimed an item at a time.
    #[inline(always)]
    fn feed_slot<T>(&self, state: Partial<O::Value>, slot: Option<T>) -> Partial<O::Value>
    where
        O: Operator<T>,
    {
        let value = match slot {
            Some(item) => Some(self.0.lift(item)),
            None if self.uses_tree() || self.0.is_exact() => self.0.padding(),
            None => None,
        };
        self.push(state, value)
    }

    #[inline(always)]
    fn push<T>(&self, mut state: Partial<O::Value>, value: Option<O::Value>) -> Partial<O::Value>
    where
        O: Operator<T>,
    {
        if const { !O::IN_TREE } || !self.uses_tree() {
            state.folded = merge(state.folded.take(), value, &self.op());
        } else if const { O::MAY_BE_FLOAT } && self.0.arithmetic().is_some() {
            let value = value.unwrap_or_else(|| pad(&self.0));
            state.shape.get().push_float(value, &self.tree_op());
        } else {
            state.shape.get().push(value, &self.tree_op());
        }
        state
    }

    /// Takes in a block of `len` positions.
    #[inline(always)]
    fn extend<T>(
        &self,
        shape: &mut Shape<O::Value>,
        values: impl Iterator<Item = O::Value>,
        len: usize,
    ) where
        O: Operator<T>,
    {
        let is_group = len == GROUP && shape.is_between_groups();
        if const { O::MAY_BE_FLOAT } && is_float::<O::Value>() && is_group {
            shape.push_floats(values, &self.op());
        } else if const { O::MAY_BE_INTEGER } && is_integer::<O::Value>() && is_group {
            shape.push_integers(values, &self.tree_op());
        } else {
            shape.extend(values, len, &self.tree_op());
        }
    }

    /// Takes in items that have no positions, or whose grouping does not matter.
    #[inline(always)]
    fn fold<T>(
        &self,
        mut state: Partial<O::Value>,
        items: impl Iterator<Item = T>,
    ) -> Partial<O::Value>
    where
        O: Operator<T>,
    {
        let total = self.0.fold(state.folded.take(), items);
        if const { O::IN_TREE } && self.uses_tree() {
            return self.push(state, total);
        }
        state.folded = total;
        state
    }
}

impl<T, O: Operator<T>> Consumer<T> for Reduce<O> {
    type State = Partial<O::Value>;
    type Output = Partial<O::Value>;
    const PACE: Pace = Pace {
        max_block: if O::IN_TREE { CAPACITY } else { Pace::DEFAULT.max_block },
        vectorize: !needs_drop::<O::Value>(),
        wants_strides: match (O::MAY_BE_FLOAT, O::MAY_BE_INTEGER) {
            (true, _) => Some(is_float::<O::Value>),
            (_, true) => Some(is_integer::<O::Value>),
            _ => None,
        },
        ..Pace::DEFAULT
    };

    #[inline]
    fn start(&self, place: Place) -> Self::State {
        let mut state = Partial { folded: None, shape: Aside::NONE };
        if const { O::IN_TREE } && self.uses_tree() {
            state.shape = Aside::new(Shape::at(place.position, self.0.arithmetic()));
        }
        self.resume(&mut state, place);
        state
    }

    /// An integer sum always has a total, which spares its loop a test.
    #[inline(always)]
    fn resume(&self, state: &mut Self::State, _: Place) {
        if self.0.is_exact() {
            state.folded = state.folded.take().or_else(|| self.0.padding());
        }
    }

    #[inline(always)]
    fn feed(&self, mut state: Self::State, mut items: impl Iterator<Item = T>) -> Self::State {
        match block_len(&items) {
            Some(1) => self.feed_slot(state, items.next()),
            Some(len @ ..=CAPACITY) if const { O::IN_TREE } && self.uses_tree() => {
                self.extend(state.shape.get(), items.map(lift(&self.0)), len);
                state
            }
            _ => self.fold(state, items),
        }
    }

    #[inline(always)]
    fn feed_sparse(
        &self,
        mut state: Self::State,
        mut slots: impl Iterator<Item = Option<T>>,
    ) -> Self::State {
        match block_len(&slots) {
            Some(1) => self.feed_slot(state, slots.next().flatten()),
            Some(len @ ..=CAPACITY) if const { O::IN_TREE && O::PADS } && self.uses_tree() => {
                self.extend(state.shape.get(), slots.map(lift_or_pad(&self.0)), len);
                state
            }
            Some(..=CAPACITY) if const { O::IN_TREE && !O::PADS } => {
                let values = slots.map(|slot| Some(self.0.lift(slot?)));
                state.shape.get().extend_sparse(values, &self.tree_op());
                state
            }
            _ => self.fold(state, slots.flatten()),
        }
    }

    #[inline]
    fn finish(&self, mut state: Self::State) -> Self::Output {
        if const { O::IN_TREE } && self.uses_tree() {
            state.shape.get().settle(&self.tree_op());
        }
        state
    }

    fn combine(&self, mut left: Self::Output, mut right: Self::Output) -> Self::Output {
        if const { O::IN_TREE } && self.uses_tree() {
            left.shape.get().append(right.shape.get(), &self.tree_op());
        } else {
            left.folded = merge(left.folded.take(), right.folded, &self.op());
        }
        left
    }
}

#[inline(always)]
fn lift<T, O: Operator<T>>(operator: &O) -> impl Fn(T) -> O::Value {
    |item| operator.lift(item)
}

#[inline(always)]
fn lift_or_pad<T, O: Operator<T>>(operator: &O) -> impl Fn(Option<T>) -> O::Value {
    |slot| match slot {
        Some(item) => operator.lift(item),
        None => pad(operator),
    }
}

#[inline(always)]
fn pad<T, O: Operator<T>>(operator: &O) -> O::Value {
    operator.padding().expect("an operator that pads")
}
