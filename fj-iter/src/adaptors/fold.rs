use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::{iter, mem};

use super::seed::{Seed, Template};
use crate::ParallelIterator;
use crate::plumbing::{Consumer, Place, RunOf, Stage, Through};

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
        drive_fold(self.base, Total { identity: self.identity, op: self.op }, consumer, run, place)
    }
}

/// A way to fold items `T`.
pub(super) trait Folder<T>: Sync {
    type Total: Send;

    fn start(&self) -> Self::Total;

    /// Takes in `items`, or breaks with a total that must take in no more.
    fn fold(
        &self,
        total: Self::Total,
        items: impl Iterator<Item = T>,
    ) -> ControlFlow<Self::Total, Self::Total>;
}

struct Total<ID, F> {
    identity: ID,
    op: F,
}

impl<T, U: Send, ID: Seed<Value = U>, F: Fn(U, T) -> U + Sync> Folder<T> for Total<ID, F> {
    type Total = U;

    fn start(&self) -> U {
        self.identity.make()
    }

    #[inline(always)]
    fn fold(&self, total: U, items: impl Iterator<Item = T>) -> ControlFlow<U, U> {
        ControlFlow::Continue(items.fold(total, &self.op))
    }
}

/// Feeds `consumer` a total for each run of `base`.
pub(super) fn drive_fold<I: ParallelIterator, F: Folder<I::Item>, C: Consumer<F::Total>>(
    base: I,
    folder: F,
    consumer: &C,
    run: RunOf<C, F::Total>,
    place: Place,
) -> RunOf<C, F::Total> {
    let stage = Folding { folder, has_yielded: AtomicBool::new(false) };
    let through = Through { stage, next: consumer };
    let run = through.drive(base, run, place);
    let Folding { folder, has_yielded } = through.stage;
    if has_yielded.into_inner() {
        return run;
    }
    // As in a serial fold, no items give the identity.
    run.advance(consumer, place, |state| consumer.feed(state, iter::once(folder.start())))
}

struct Folding<F> {
    folder: F,
    has_yielded: AtomicBool,
}

/// A run's total, and whether the run has ended in a failure.
type Progress<U> = (Option<U>, bool);

impl<T, F: Folder<T>> Stage<T> for Folding<F> {
    type Out = F::Total;
    type Own = Progress<F::Total>;
    const VECTORIZE: bool = !mem::needs_drop::<F::Total>();

    #[inline(always)]
    fn feed<C: Consumer<F::Total>>(
        &self,
        own: &mut Self::Own,
        next: &C,
        state: C::State,
        items: impl Iterator<Item = T>,
    ) -> C::State {
        let so_far = own.0.take().unwrap_or_else(|| self.folder.start());
        match self.folder.fold(so_far, items) {
            ControlFlow::Continue(total) => {
                own.0 = Some(total);
                state
            }
            // The consumer must see a failure at once, to stop the other threads.
            ControlFlow::Break(failure) => {
                *own = (Some(failure), true);
                self.flush(own, next, state)
            }
        }
    }

    #[inline]
    fn flush<C: Consumer<F::Total>>(
        &self,
        (total, _): &mut Self::Own,
        next: &C,
        state: C::State,
    ) -> C::State {
        let Some(total) = total.take() else { return state };
        self.has_yielded.store(true, Relaxed);
        next.feed(state, iter::once(total))
    }

    #[inline(always)]
    fn is_done(&self, &(_, has_failed): &Self::Own) -> bool {
        has_failed
    }
}
