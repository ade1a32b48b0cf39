//! A consumer's progress, as it passes from source to source.

use super::{Consumer, Place};

/// What a consumer has made of some adjacent items: a finished output, then an open state.
#[derive(Debug)]
pub struct Run<S, O> {
    pub(crate) done: Option<O>,
    pub(crate) open: Option<S>,
}

/// The [`Run`] of consumer `C` over items `T`.
pub type RunOf<C, T> = Run<<C as Consumer<T>>::State, <C as Consumer<T>>::Output>;

impl<S, O> Default for Run<S, O> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S, O> Run<S, O> {
    /// A run that has seen nothing.
    #[inline]
    pub const fn new() -> Self {
        Self { done: None, open: None }
    }

    /// Advances the open state, which is started at `place` if there is none.
    #[inline(always)]
    #[must_use]
    pub fn advance<T, C: Consumer<T, State = S, Output = O>>(
        mut self,
        consumer: &C,
        place: Place,
        step: impl FnOnce(S) -> S,
    ) -> Self {
        let state = self.take_state(consumer, place);
        Self { open: Some(step(state)), done: self.done }
    }

    /// Removes the state that is to take the items at `place`, or starts one.
    #[inline(always)]
    pub(crate) fn take_state<T, C: Consumer<T, State = S, Output = O>>(
        &mut self,
        consumer: &C,
        place: Place,
    ) -> S {
        let Some(mut state) = self.open.take() else { return consumer.start(place) };
        consumer.resume(&mut state, place);
        state
    }

    /// Returns the state that [`take_state`](Self::take_state) removed.
    #[inline(always)]
    pub(crate) fn put_state(&mut self, state: S) {
        // An assignment would compile a destructor for the `None` that it replaces.
        std::mem::forget(self.open.replace(state));
    }

    /// Whether the consumer wants no more items here.
    #[inline(always)]
    pub fn is_done<T, C: Consumer<T, State = S, Output = O>>(&self, consumer: &C) -> bool {
        matches!(&self.open, Some(state) if consumer.is_done(state))
            || matches!(&self.done, Some(output) if consumer.is_final(output))
    }

    /// Adds the output of the items that come next, if there is one.
    #[inline]
    #[must_use]
    pub fn then<T, C: Consumer<T, State = S, Output = O>>(
        self,
        consumer: &C,
        next: Option<O>,
    ) -> Self {
        match next {
            None => self,
            next => Self { done: merge(consumer, self.close(consumer), next), open: None },
        }
    }

    /// The output of everything seen, if a state was ever started.
    #[inline]
    pub fn close<T, C: Consumer<T, State = S, Output = O>>(self, consumer: &C) -> Option<O> {
        match self.open {
            Some(state) => merge(consumer, self.done, Some(consumer.finish(state))),
            None => self.done,
        }
    }

    /// The output of everything seen, which may be nothing.
    #[inline(always)]
    pub(crate) fn into_output<T, C: Consumer<T, State = S, Output = O>>(self, consumer: &C) -> O {
        match self {
            Self { done: None, open: Some(only) } => consumer.finish(only),
            run => run.close_or_start(consumer).expect("a state was started"),
        }
    }

    /// The `Option` is a place of its own, which lets the usual output stay in registers.
    #[inline(never)]
    fn close_or_start<T, C: Consumer<T, State = S, Output = O>>(self, consumer: &C) -> Option<O> {
        match self.close(consumer) {
            None => Some(consumer.finish(consumer.start(Place::ROOT))),
            output => output,
        }
    }
}

/// Combines the outputs of neighbours, either of which may have none.
#[inline]
pub(crate) fn merge<T, C: Consumer<T>>(
    consumer: &C,
    left: Option<C::Output>,
    right: Option<C::Output>,
) -> Option<C::Output> {
    match (left, right) {
        (Some(left), Some(right)) => Some(consumer.combine(left, right)),
        (only, None) | (None, only) => only,
    }
}
