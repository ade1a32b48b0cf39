//! Reductions by an associative operator.

use std::mem::{MaybeUninit, needs_drop};

use super::pairwise::{CAPACITY, Leaves};
use super::tree::{Tree, merge};
use crate::ParallelIterator;
use crate::plumbing::{Consumer, Pace, Place, consume};

/// Larger values would take too much stack in a block's buffer, and gain nothing from vectors.
const MAX_BUFFERED_SIZE: usize = 32;

/// An associative operator over items `T`.
pub(crate) trait Operator<T>: Sync {
    type Value: Send;
    /// Whether values combine in the fixed tree. Those with destructors fold from the left
    /// instead, or concatenation would copy each element once a level.
    const IN_TREE: bool = !needs_drop::<Self::Value>();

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

    /// An identity that is cheaper to apply than a gap is to skip.
    #[inline(always)]
    fn padding(&self) -> Option<Self::Value> {
        None
    }
}

/// Reduces `iter` by `operator`.
#[inline]
pub(crate) fn by<I: ParallelIterator, O: Operator<I::Item>>(iter: I, op: O) -> Option<O::Value> {
    let reduce = Reduce(op);
    let Partial { folded, tree } = consume(iter, &reduce);
    if const { O::IN_TREE } && !reduce.0.is_exact() { tree.total(&reduce.op()) } else { folded }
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

/// The reduction of some adjacent items. An operator uses one field or the other.
struct Partial<V> {
    folded: Option<V>,
    tree: Tree<V>,
}

impl<O> Reduce<O> {
    #[inline(always)]
    fn op<T>(&self) -> impl Fn(O::Value, O::Value) -> O::Value
    where
        O: Operator<T>,
    {
        |left, right| self.0.apply(left, right)
    }
}

impl<T, O: Operator<T>> Consumer<T> for Reduce<O> {
    type State = Partial<O::Value>;
    type Output = Partial<O::Value>;
    const PACE: Pace = Pace {
        max_block: if O::IN_TREE { CAPACITY } else { Pace::DEFAULT.max_block },
        vectorize: !needs_drop::<O::Value>(),
        ..Pace::DEFAULT
    };

    #[inline]
    fn start(&self, place: Place) -> Self::State {
        Partial { folded: None, tree: Tree::at(place.position) }
    }

    #[inline(always)]
    fn feed(&self, mut state: Self::State, items: impl Iterator<Item = T>) -> Self::State {
        if const { !O::IN_TREE } || self.0.is_exact() {
            state.folded = self.0.fold(state.folded, items);
        } else if is_block(&items) {
            let values = items.map(|item| self.0.lift(item));
            grow(&mut state.tree, values, self.op(), Some, &self.op());
        } else {
            state.tree.push(self.0.fold(None, items), 1, &self.op());
        }
        state
    }

    #[inline(always)]
    fn feed_sparse(
        &self,
        mut state: Self::State,
        slots: impl Iterator<Item = Option<T>>,
    ) -> Self::State {
        let op = self.op();
        if const { !O::IN_TREE } || self.0.is_exact() {
            state.folded = self.0.fold(state.folded, slots.flatten());
        } else if !is_block(&slots) {
            state.tree.push(self.0.fold(None, slots.flatten()), 1, &op);
        } else {
            let values = slots.map(|slot| Some(self.0.lift(slot?)));
            if self.0.padding().is_some() {
                let padded = values.map(|value| value.or(self.0.padding()).expect("just seen"));
                grow(&mut state.tree, padded, &op, Some, &op);
            } else {
                grow(&mut state.tree, values, |a, b| merge(a, b, &op), |value| value, &op);
            }
        }
        state
    }

    #[inline]
    fn finish(&self, state: Self::State) -> Self::Output {
        state
    }

    fn combine(&self, mut left: Self::Output, right: Self::Output) -> Self::Output {
        if const { O::IN_TREE } && !self.0.is_exact() {
            left.tree.append(right.tree, &self.op());
        } else {
            left.folded = merge(left.folded, right.folded, &self.op());
        }
        left
    }
}

/// Whether `items` may be a block of an indexed source. Anything else has no fixed positions, and
/// counts as one.
#[inline(always)]
fn is_block(items: &impl Iterator) -> bool {
    let (least, most) = items.size_hint();
    least <= CAPACITY && most == Some(least)
}

/// Adds a leaf to `tree` for each position of a block.
#[inline(always)]
fn grow<L, V>(
    tree: &mut Tree<V>,
    leaves: impl Iterator<Item = L>,
    leaf_op: impl Fn(L, L) -> L,
    into_value: impl Fn(L) -> Option<V>,
    op: &impl Fn(V, V) -> V,
) {
    if const { size_of::<V>() > MAX_BUFFERED_SIZE } || leaves.size_hint().0 == 1 {
        for leaf in leaves {
            tree.push(into_value(leaf), 1, op);
        }
    } else {
        let mut buffer = [const { MaybeUninit::uninit() }; CAPACITY];
        let mut leaves = Leaves::new(&mut buffer, leaves);
        while leaves.len() > 0 {
            let size = tree.next_size(leaves.len());
            tree.push(into_value(leaves.reduce_front(size, &leaf_op)), size, op);
        }
    }
}
