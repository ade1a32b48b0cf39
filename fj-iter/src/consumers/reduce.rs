//! Reductions by an associative operator.

use std::mem::needs_drop;

use super::groups::Groups;
use super::pairwise::CAPACITY;
use super::tree::{Tree, merge};
use crate::ParallelIterator;
use crate::plumbing::{Aside, Consumer, Pace, Place, block_len, consume};

/// An associative operator over items `T`.
pub(crate) trait Operator<T>: Sync {
    type Value: Send;
    /// Whether values combine in the fixed tree. Those with destructors fold from the left
    /// instead, or concatenation would copy each element once a level.
    const IN_TREE: bool = !needs_drop::<Self::Value>();
    /// Whether it has a [`padding`](Self::padding).
    const PADS: bool = false;
    /// Rules out [`Groups`] at compile time, whose buffers of larger values would fill the stack.
    const MAY_BE_FLOAT: bool = Self::PADS && size_of::<Self::Value>() <= size_of::<f64>();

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

    /// Whether it is arithmetic on floats, which commutes and has a padding. It is also so cheap that
    /// a thread may put off a few dozen applications, where no other thread can take them over.
    #[inline(always)]
    fn is_float_arithmetic(&self) -> bool {
        false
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
    match reduce.shape(&mut partial) {
        Some(Shape::Groups(groups)) if const { O::MAY_BE_FLOAT } => {
            Some(groups.total(reduce.identity(), &reduce.op()))
        }
        Some(Shape::Tree(tree)) if const { O::IN_TREE } => tree.total(&reduce.op()),
        _ => partial.folded,
    }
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

/// Matches on this have guards that are constant, so that impossible cases are not even compiled.
#[allow(clippy::large_enum_variant, reason = "it is always boxed")]
enum Shape<V> {
    Tree(Tree<V>),
    Groups(Groups<V>),
}

impl<V> Shape<V> {
    #[inline(never)]
    fn at(position: usize, in_groups: bool) -> Box<Self> {
        match in_groups {
            true => Box::new(Self::Groups(Groups::at(position))),
            false => Box::new(Self::Tree(Tree::at(position))),
        }
    }
}

impl<O> Reduce<O> {
    #[inline(always)]
    fn op<T>(&self) -> impl Fn(O::Value, O::Value) -> O::Value + Copy
    where
        O: Operator<T>,
    {
        |left, right| self.0.apply(left, right)
    }

    #[inline(always)]
    fn uses_tree<T>(&self) -> bool
    where
        O: Operator<T>,
    {
        O::IN_TREE && !self.0.is_exact()
    }

    #[inline(always)]
    fn identity<T>(&self) -> impl Fn() -> O::Value
    where
        O: Operator<T>,
    {
        || lift_or_pad(&self.0)(None)
    }

    #[inline(always)]
    fn shape<'a, T>(&self, state: &'a mut Partial<O::Value>) -> Option<&'a mut Shape<O::Value>>
    where
        O: Operator<T>,
    {
        self.uses_tree().then(|| state.shape.get())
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
        match self.shape(&mut state) {
            Some(Shape::Groups(groups)) if const { O::MAY_BE_FLOAT } => {
                groups.push(value.unwrap_or_else(self.identity()), &self.op());
            }
            Some(Shape::Tree(tree)) if const { O::IN_TREE } => tree.push(value, &self.op()),
            _ => state.folded = merge(state.folded.take(), value, &self.op()),
        }
        state
    }

    /// Takes in `len` positions, for an operator that uses a tree.
    #[inline(always)]
    fn extend<T>(
        &self,
        mut state: Partial<O::Value>,
        values: impl Iterator<Item = O::Value>,
        len: usize,
    ) -> Partial<O::Value>
    where
        O: Operator<T>,
    {
        match state.shape.get() {
            Shape::Groups(groups) if const { O::MAY_BE_FLOAT } && self.0.is_float_arithmetic() => {
                groups.extend(values, len, &self.op())
            }
            Shape::Tree(tree) if !self.0.is_float_arithmetic() => tree.extend(values, &self.op()),
            _ => unreachable!("the operator chose the shape"),
        }
        state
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
        ..Pace::DEFAULT
    };

    #[inline]
    fn start(&self, place: Place) -> Self::State {
        let mut state = Partial { folded: None, shape: Aside::NONE };
        if const { O::IN_TREE } && self.uses_tree() {
            state.shape = Aside::new(Shape::at(place.position, self.0.is_float_arithmetic()));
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
    fn feed(&self, state: Self::State, mut items: impl Iterator<Item = T>) -> Self::State {
        match block_len(&items) {
            Some(1) => self.feed_slot(state, items.next()),
            Some(len @ ..=CAPACITY) if const { O::IN_TREE } && self.uses_tree() => {
                self.extend(state, items.map(lift(&self.0)), len)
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
                self.extend(state, slots.map(lift_or_pad(&self.0)), len)
            }
            Some(..=CAPACITY) if const { O::IN_TREE && !O::PADS } => {
                let values = slots.map(|slot| Some(self.0.lift(slot?)));
                let Shape::Tree(tree) = state.shape.get() else {
                    unreachable!("groups are padded")
                };
                tree.extend_sparse(values, &self.op());
                state
            }
            _ => self.fold(state, slots.flatten()),
        }
    }

    #[inline]
    fn finish(&self, state: Self::State) -> Self::Output {
        state
    }

    fn combine(&self, mut left: Self::Output, mut right: Self::Output) -> Self::Output {
        match (self.shape(&mut left), self.shape(&mut right)) {
            (Some(Shape::Groups(groups)), Some(Shape::Groups(next))) if const { O::MAY_BE_FLOAT } =>
            {
                groups.append(next, self.identity(), &self.op());
            }
            (Some(Shape::Tree(tree)), Some(Shape::Tree(next))) if const { O::IN_TREE } => {
                tree.append(next, &self.op());
            }
            _ => left.folded = merge(left.folded.take(), right.folded, &self.op()),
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
        None => operator.padding().expect("an operator that pads"),
    }
}
