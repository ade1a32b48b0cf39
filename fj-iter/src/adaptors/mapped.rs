//! What all the one-to-one adaptors share.

use crate::plumbing::{Consumer, Feed, Grain, Items, Place, RunOf, Stage, Through};
use crate::{IndexedParallelIterator, ParallelIterator};

/// What an adaptor does to one item.
pub trait Step<T>: Send + Sync {
    /// What the item becomes.
    type Out;
    /// What a thread keeps from one item to the next.
    type Own: Default;

    /// Transforms `item`.
    fn apply(&self, own: &mut Self::Own, item: T) -> Self::Out;
}

/// `step` as a closure. Written in place, its type would repeat all the caller's parameters, and
/// double in length with every adaptor.
#[inline(always)]
pub(super) fn bind<T, S: Step<T>>(step: &S, own: &mut S::Own) -> impl FnMut(T) -> S::Out {
    move |item| step.apply(own, item)
}

#[inline(always)]
fn bind_sparse<T, S: Step<T>>(
    step: &S,
    own: &mut S::Own,
) -> impl FnMut(Option<T>) -> Option<S::Out> {
    move |slot| Some(step.apply(own, slot?))
}

/// An iterator that turns each item of `I` into one other. It is indexed if `I` is.
#[derive(Clone)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Mapped<I, S> {
    base: I,
    step: Each<S>,
}

debug_by_base!(Mapped<I, S>);

impl<I, S> Mapped<I, S> {
    pub(crate) fn new(base: I, step: S) -> Self {
        Self { base, step: Each(step) }
    }
}

impl<I: ParallelIterator, S: Step<I::Item, Out: Send>> ParallelIterator for Mapped<I, S> {
    type Item = S::Out;
    const INDEXED: bool = I::INDEXED;

    #[inline(always)]
    fn drive<C: Consumer<S::Out>>(
        self,
        consumer: &C,
        run: RunOf<C, S::Out>,
        place: Place,
    ) -> RunOf<C, S::Out> {
        Through { stage: self.step, next: consumer }.drive(self.base, run, place)
    }

    fn feed(&mut self) -> impl Feed<Item = S::Out> {
        MappedFeed { base: self.base.feed(), step: &self.step.0 }
    }

    fn span(&self) -> Option<usize> {
        self.base.span()
    }
}

impl<I: IndexedParallelIterator, S: Step<I::Item, Out: Send>> IndexedParallelIterator
    for Mapped<I, S>
{
    fn len(&self) -> usize {
        self.base.len()
    }
}

/// The stage of a step.
#[derive(Clone)]
struct Each<S>(S);

impl<T, S: Step<T, Out: Send>> Stage<T> for Each<S> {
    type Out = S::Out;
    type Own = S::Own;
    const VECTORIZE: bool = !std::mem::needs_drop::<S::Out>();
    const TAKES_WINDOWS: bool = size_of::<S::Own>() == 0;

    #[inline(always)]
    fn feed<C: Consumer<S::Out>>(
        &self,
        own: &mut S::Own,
        next: &C,
        state: C::State,
        items: impl Iterator<Item = T>,
    ) -> C::State {
        next.feed(state, items.map(bind(&self.0, own)))
    }

    #[inline(always)]
    fn feed_sparse<C: Consumer<S::Out>>(
        &self,
        own: &mut S::Own,
        next: &C,
        state: C::State,
        slots: impl Iterator<Item = Option<T>>,
    ) -> C::State {
        next.feed_sparse(state, slots.map(bind_sparse(&self.0, own)))
    }
}

struct MappedFeed<'a, F, S> {
    base: F,
    step: &'a S,
}

impl<F: Feed, S: Step<F::Item>> Feed for MappedFeed<'_, F, S> {
    type Item = S::Out;
    type State = (F::State, S::Own);
    const GRAINED: bool = F::GRAINED;
    const IS_VIEW: bool = F::IS_VIEW;
    const READS_AHEAD: bool = F::READS_AHEAD && size_of::<S::Own>() == 0;

    #[inline]
    fn size(&self) -> usize {
        self.base.size()
    }

    #[inline]
    fn cut_front(&mut self, count: usize) -> Self {
        Self { base: self.base.cut_front(count), step: self.step }
    }

    #[inline]
    fn items(self, (base, own): &mut Self::State) -> impl Items<Item = S::Out> {
        self.base.items(base).map(bind(self.step, own))
    }

    #[inline(always)]
    fn view(&self) -> Self {
        Self { base: self.base.view(), step: self.step }
    }

    #[inline(always)]
    fn reading_ahead<R>(self, work: impl FnOnce(Self) -> R) -> R {
        let Self { base, step } = self;
        base.reading_ahead(
            #[inline(always)]
            |base| work(Self { base, step }),
        )
    }

    fn grain(&self) -> Grain {
        self.base.grain()
    }
}
