use std::marker::PhantomData;
use std::ops::ControlFlow;

use super::fold::{Folder, drive_fold};
use super::seed::{Seed, Template};
use crate::ParallelIterator;
use crate::plumbing::{Consumer, Place, RunOf, try_fold_unrolled};
use crate::traits::fallible::Try;

/// The iterator of [`try_fold`](ParallelIterator::try_fold).
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct TryFold<I, U, ID, F> {
    base: I,
    folder: TryTotal<U, ID, F>,
}

/// The iterator of [`try_fold_with`](ParallelIterator::try_fold_with).
pub type TryFoldWith<I, U, F> = TryFold<I, U, Template<<U as Try>::Output>, F>;

debug_by_base!(TryFold<I, U, ID, F>);

impl<I, U, ID, F> TryFold<I, U, ID, F> {
    pub(crate) fn new(base: I, identity: ID, op: F) -> Self {
        Self { base, folder: TryTotal { identity, op, total: PhantomData } }
    }
}

impl<I: Clone, U, ID: Clone, F: Clone> Clone for TryFold<I, U, ID, F> {
    fn clone(&self) -> Self {
        Self::new(self.base.clone(), self.folder.identity.clone(), self.folder.op.clone())
    }
}

impl<I: ParallelIterator, U: Try + Send, ID, F> ParallelIterator for TryFold<I, U, ID, F>
where
    ID: Seed<Value = U::Output>,
    F: Fn(U::Output, I::Item) -> U + Send + Sync,
{
    type Item = U;

    fn drive<C: Consumer<U>>(self, consumer: &C, run: RunOf<C, U>, place: Place) -> RunOf<C, U> {
        drive_fold(self.base, self.folder, consumer, run, place)
    }
}

struct TryTotal<U, ID, F> {
    identity: ID,
    op: F,
    total: PhantomData<fn() -> U>,
}

impl<T, U: Try + Send, ID: Seed<Value = U::Output>, F> Folder<T> for TryTotal<U, ID, F>
where
    F: Fn(U::Output, T) -> U + Sync,
{
    type Total = U;

    fn start(&self) -> U {
        U::from_output(self.identity.make())
    }

    #[inline(always)]
    fn fold(&self, total: U, items: impl Iterator<Item = T>) -> ControlFlow<U, U> {
        let total = try_fold_unrolled(items, total.branch()?, |total, item| {
            (self.op)(total, item).branch()
        })?;
        ControlFlow::Continue(U::from_output(total))
    }
}
