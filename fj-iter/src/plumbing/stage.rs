//! The one wrapper that puts an adaptor in front of a consumer.

use super::{Consumer, Pace, Place, Run, RunOf};
use crate::ParallelIterator;

/// An adaptor, as a function from serial iterator to serial iterator.
pub trait Stage<T>: Sync {
    /// What it passes on.
    type Out: Send;
    /// What a thread keeps from one block to the next.
    type Own: Default;
    /// Whether its loop is worth compiling for each instruction set.
    const VECTORIZE: bool = true;
    /// Whether a search can read ahead through it. It must then have no state, and must not need to
    /// know how many items it is fed.
    const TAKES_WINDOWS: bool = false;

    /// Passes on what becomes of `items`.
    fn feed<C: Consumer<Self::Out>>(
        &self,
        own: &mut Self::Own,
        next: &C,
        state: C::State,
        items: impl Iterator<Item = T>,
    ) -> C::State;

    /// The same after a filter. A stage that keeps the gaps keeps reductions reproducible.
    #[inline(always)]
    fn feed_sparse<C: Consumer<Self::Out>>(
        &self,
        own: &mut Self::Own,
        next: &C,
        state: C::State,
        slots: impl Iterator<Item = Option<T>>,
    ) -> C::State {
        self.feed(own, next, state, slots.flatten())
    }

    /// Passes on whatever it has held back.
    #[inline(always)]
    fn flush<C: Consumer<Self::Out>>(&self, _: &mut Self::Own, _: &C, state: C::State) -> C::State {
        state
    }

    /// Whether it will pass on nothing more.
    #[inline(always)]
    fn is_done(&self, _: &Self::Own) -> bool {
        false
    }
}

fn with_default<Own: Default, S>(state: S) -> (Own, S) {
    (Own::default(), state)
}

/// The consumer that `stage` makes of `next`. Owning the stage saves each item a load.
pub(crate) struct Through<'a, S, C> {
    pub(crate) stage: S,
    pub(crate) next: &'a C,
}

impl<S, C> Through<'_, S, C> {
    /// Drives `base` through the stage into the next consumer.
    #[inline(always)]
    pub(crate) fn drive<I: ParallelIterator>(
        &self,
        base: I,
        run: RunOf<C, S::Out>,
        place: Place,
    ) -> RunOf<C, S::Out>
    where
        S: Stage<I::Item>,
        C: Consumer<S::Out>,
    {
        let open = run.open.map(with_default);
        let Run { done, open } = base.drive(self, Run { done: run.done, open }, place);
        match open {
            Some((mut own, state)) => {
                Run { done, open: Some(self.stage.flush(&mut own, self.next, state)) }
            }
            None => Run { done, open: None },
        }
    }
}

impl<T, S: Stage<T>, C: Consumer<S::Out>> Consumer<T> for Through<'_, S, C> {
    type State = (S::Own, C::State);
    type Output = C::Output;
    const PACE: Pace = Pace {
        vectorize: S::VECTORIZE && C::PACE.vectorize && (S::TAKES_WINDOWS || !C::PACE.stops_early),
        ..C::PACE
    };

    #[inline]
    fn start(&self, place: Place) -> Self::State {
        with_default(self.next.start(place))
    }

    #[inline(always)]
    fn feed(&self, (mut own, state): Self::State, items: impl Iterator<Item = T>) -> Self::State {
        let state = self.stage.feed(&mut own, self.next, state, items);
        (own, state)
    }

    #[inline(always)]
    fn feed_sparse(
        &self,
        (mut own, state): Self::State,
        slots: impl Iterator<Item = Option<T>>,
    ) -> Self::State {
        let state = self.stage.feed_sparse(&mut own, self.next, state, slots);
        (own, state)
    }

    #[inline]
    fn finish(&self, (mut own, state): Self::State) -> C::Output {
        self.next.finish(self.stage.flush(&mut own, self.next, state))
    }

    #[inline]
    fn combine(&self, left: C::Output, right: C::Output) -> C::Output {
        self.next.combine(left, right)
    }

    #[inline(always)]
    fn resume(&self, (_, state): &mut Self::State, place: Place) {
        self.next.resume(state, place);
    }

    #[inline(always)]
    fn is_done(&self, (own, state): &Self::State) -> bool {
        self.stage.is_done(own) || self.next.is_done(state)
    }

    #[inline(always)]
    fn is_final(&self, output: &C::Output) -> bool {
        self.next.is_final(output)
    }

    fn restart(&self, (mut own, state): Self::State, place: Place) -> (C::Output, Self::State) {
        let (output, state) =
            self.next.restart(self.stage.flush(&mut own, self.next, state), place);
        (output, (own, state))
    }

    fn deliver(&self, output: C::Output) -> C::Output {
        self.next.deliver(output)
    }
}
