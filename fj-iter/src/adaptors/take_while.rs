use super::filter::Keep;
use super::flag::Flag;
use super::map::Unchanged;
use super::mapped::{Step, bind};
use super::staged::Staged;
use crate::plumbing::{Consumer, Stage, unnumbered};

/// The iterator of [`while_some`](crate::ParallelIterator::while_some).
pub type WhileSome<I> = Staged<I, UntilNone<Unchanged>>;

/// The iterator of [`take_any_while`](crate::ParallelIterator::take_any_while).
pub type TakeAnyWhile<I, P> = Staged<I, UntilNone<Keep<P>>>;

/// The iterator of [`skip_any_while`](crate::ParallelIterator::skip_any_while).
pub type SkipAnyWhile<I, P> = Staged<I, SkipWhile<P>>;

#[derive(Clone)]
pub struct UntilNone<S> {
    step: S,
    has_ended: Flag,
}

impl<S> UntilNone<S> {
    pub(crate) fn new(step: S) -> Self {
        Self { step, has_ended: Flag::default() }
    }

    #[inline(always)]
    pub(crate) fn has_ended(&self) -> bool {
        self.has_ended.is_raised()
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
        self.has_ended()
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

impl<T: Send, P: Fn(&T) -> bool + Sync> Stage<T> for SkipWhile<P> {
    type Out = T;
    type Own = ();

    #[inline(always)]
    fn feed<C: Consumer<T>>(
        &self,
        (): &mut (),
        next: &C,
        mut state: C::State,
        mut items: impl Iterator<Item = T>,
    ) -> C::State {
        if !self.has_ended.is_raised() {
            let Some(first) = items.find(|item| !(self.skip)(item)) else { return state };
            self.has_ended.raise();
            state = next.feed(state, unnumbered(std::iter::once(first)));
        }
        next.feed(state, unnumbered(items))
    }
}
