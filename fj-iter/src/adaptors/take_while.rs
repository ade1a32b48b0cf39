use super::filter::Keep;
use super::flag::Flag;
use super::map::Unchanged;
use super::mapped::{Step, bind};
use super::staged::{Sift, Staged};
use crate::plumbing::{Consumer, Stage};

/// The iterator of [`while_some`](crate::ParallelIterator::while_some).
pub type WhileSome<I> = Staged<I, UntilNone<Unchanged>>;

/// The iterator of [`take_any_while`](crate::ParallelIterator::take_any_while).
pub type TakeAnyWhile<I, P> = Staged<I, UntilNone<Keep<P>>>;

/// The iterator of [`skip_any_while`](crate::ParallelIterator::skip_any_while).
pub type SkipAnyWhile<I, P> = Staged<I, Sift<SkipWhile<P>>>;

#[derive(Clone)]
pub struct UntilNone<S> {
    step: S,
    has_ended: Flag,
}

impl<S> UntilNone<S> {
    pub(crate) fn new(step: S) -> Self {
        Self { step, has_ended: Flag::default() }
    }
}

impl<T, U: Send, S: Step<T, Out = Option<U>>> Stage<T> for UntilNone<S> {
    type Out = U;
    type Own = S::Own;
    const VECTORIZE: bool = false;

    #[inline(always)]
    fn feed<C: Consumer<U>>(
        &self,
        own: &mut S::Own,
        next: &C,
        state: C::State,
        items: impl Iterator<Item = T>,
    ) -> C::State {
        let mut step = bind(&self.step, own);
        let kept = items.map_while(|item| {
            let kept = step(item);
            if kept.is_none() {
                self.has_ended.raise();
            }
            kept
        });
        next.feed(state, kept)
    }

    #[inline(always)]
    fn is_done(&self, _: &S::Own) -> bool {
        self.has_ended.is_raised()
    }
}

#[derive(Clone)]
pub struct SkipWhile<P> {
    skip: P,
    has_ended: Flag,
}

impl<P> SkipWhile<P> {
    pub(crate) fn new(skip: P) -> Self {
        Self { skip, has_ended: Flag::default() }
    }
}

impl<T, P: Fn(&T) -> bool + Send + Sync> Step<T> for SkipWhile<P> {
    type Out = Option<T>;
    type Own = ();

    #[inline(always)]
    fn apply(&self, (): &mut (), item: T) -> Option<T> {
        if !self.has_ended.is_raised() {
            if (self.skip)(&item) {
                return None;
            }
            self.has_ended.raise();
        }
        Some(item)
    }
}
