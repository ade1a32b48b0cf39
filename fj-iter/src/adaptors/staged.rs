//! What all the adaptors that change the number of items share.

use super::mapped::{Step, bind};
use crate::ParallelIterator;
use crate::plumbing::{Consumer, Place, RunOf, Stage, Through};

/// An iterator that turns each item of `I` into any number of others.
#[derive(Clone)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Staged<I, S> {
    base: I,
    stage: S,
}

debug_by_base!(Staged<I, S>);

impl<I, S> Staged<I, S> {
    pub(crate) fn new(base: I, stage: S) -> Self {
        Self { base, stage }
    }
}

impl<I: ParallelIterator, S: Stage<I::Item> + Send> ParallelIterator for Staged<I, S> {
    type Item = S::Out;

    #[inline(always)]
    fn drive<C: Consumer<S::Out>>(
        self,
        consumer: &C,
        run: RunOf<C, S::Out>,
        place: Place,
    ) -> RunOf<C, S::Out> {
        Through { stage: self.stage, next: consumer }.drive(self.base, run, place)
    }

    fn span(&self) -> Option<usize> {
        self.base.span()
    }
}

/// The stage of a step that may drop its item, and then leaves a gap.
#[derive(Clone)]
pub struct Sift<S>(S);

impl<I, S> Staged<I, Sift<S>> {
    pub(crate) fn sifting(base: I, step: S) -> Self {
        Self::new(base, Sift(step))
    }
}

impl<T, U: Send, S: Step<T, Out = Option<U>>> Stage<T> for Sift<S> {
    type Out = U;
    type Own = S::Own;
    const VECTORIZE: bool = !std::mem::needs_drop::<U>();

    #[inline(always)]
    fn feed<C: Consumer<U>>(
        &self,
        own: &mut S::Own,
        next: &C,
        state: C::State,
        items: impl Iterator<Item = T>,
    ) -> C::State {
        next.feed_sparse(state, items.map(bind(&self.0, own)))
    }

    #[inline(always)]
    fn feed_sparse<C: Consumer<U>>(
        &self,
        own: &mut S::Own,
        next: &C,
        state: C::State,
        slots: impl Iterator<Item = Option<T>>,
    ) -> C::State {
        next.feed_sparse(state, slots.map(skip_gaps(bind(&self.0, own))))
    }
}

#[inline(always)]
fn skip_gaps<T, U>(mut sift: impl FnMut(T) -> Option<U>) -> impl FnMut(Option<T>) -> Option<U> {
    move |slot| sift(slot?)
}
