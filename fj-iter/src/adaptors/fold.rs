use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::{iter, mem};

use super::seed::{Seed, Template};
use crate::ParallelIterator;
use crate::plumbing::{Consumer, Place, RunOf, Stage, drive_through};

/// The iterator of [`fold`](ParallelIterator::fold).
#[derive(Clone)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Fold<I, ID, F> {
    base: I,
    identity: ID,
    op: F,
}

/// The iterator of [`fold_with`](ParallelIterator::fold_with).
pub type FoldWith<I, U, F> = Fold<I, Template<U>, F>;

debug_by_base!(Fold<I, ID, F>);

impl<I, ID, F> Fold<I, ID, F> {
    pub(crate) fn new(base: I, identity: ID, op: F) -> Self {
        Self { base, identity, op }
    }
}

impl<I: ParallelIterator, U: Send, ID: Seed<Value = U>, F> ParallelIterator for Fold<I, ID, F>
where
    F: Fn(U, I::Item) -> U + Send + Sync,
{
    type Item = U;

    fn drive<C: Consumer<U>>(self, consumer: &C, run: RunOf<C, U>, place: Place) -> RunOf<C, U> {
        let stage = Folding { identity: self.identity, op: self.op, has_yielded: false.into() };
        let run = drive_through(self.base, &stage, consumer, run, place);
        if stage.has_yielded.into_inner() {
            return run;
        }
        // As in a serial fold, no items give the identity.
        run.advance(consumer, place, |state| {
            consumer.feed(state, iter::once(stage.identity.make()))
        })
    }
}

struct Folding<ID, F> {
    identity: ID,
    op: F,
    has_yielded: AtomicBool,
}

impl<T, U: Send, ID: Seed<Value = U>, F: Fn(U, T) -> U + Sync> Stage<T> for Folding<ID, F> {
    type Out = U;
    type Own = Option<U>;
    const VECTORIZE: bool = !mem::needs_drop::<U>();

    #[inline(always)]
    fn feed<C: Consumer<U>>(
        &self,
        total: &mut Option<U>,
        _: &C,
        state: C::State,
        items: impl Iterator<Item = T>,
    ) -> C::State {
        let so_far = total.take().unwrap_or_else(|| self.identity.make());
        *total = Some(items.fold(so_far, &self.op));
        state
    }

    fn flush<C: Consumer<U>>(&self, total: &mut Option<U>, next: &C, state: C::State) -> C::State {
        let Some(total) = total.take() else { return state };
        self.has_yielded.store(true, Relaxed);
        next.feed(state, iter::once(total))
    }
}
