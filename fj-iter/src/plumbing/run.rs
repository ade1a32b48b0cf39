//! A consumer's progress, as it passes from source to source.

use super::{Consumer, Place};

/// What a consumer has made of some adjacent items: a finished output, then an open state.
#[derive(Debug)]
pub struct Run<S, O> {
    /// Boxed, because only a theft makes one, and moving it about would be most of a loop's code.
    pub(crate) done: Option<Box<O>>,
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
        self.then_boxed(consumer, next.map(Box::new))
    }

    #[inline]
    pub(crate) fn then_boxed<T, C: Consumer<T, State = S, Output = O>>(
        mut self,
        consumer: &C,
        next: Option<Box<O>>,
    ) -> Self {
        if next.is_some() {
            self.done = merge(consumer, self.take_output(consumer), next);
        }
        self
    }

    /// The output of everything seen, if a state was ever started.
    #[inline]
    pub fn close<T, C: Consumer<T, State = S, Output = O>>(mut self, consumer: &C) -> Option<O> {
        Some(*self.take_output(consumer)?)
    }

    /// [`close`](Self::close), which leaves a run that has seen nothing.
    #[cold]
    #[inline(never)]
    pub(crate) fn take_output<T, C: Consumer<T, State = S, Output = O>>(
        &mut self,
        consumer: &C,
    ) -> Option<Box<O>> {
        let Some(state) = self.open.take() else { return self.done.take() };
        let last = Box::new(consumer.finish(state));
        merge(consumer, self.done.take(), Some(last))
    }

    /// The output of everything seen, which may be nothing.
    #[inline(always)]
    pub(crate) fn into_output<T, C: Consumer<T, State = S, Output = O>>(self, consumer: &C) -> O {
        match self {
            Self { done: None, open: Some(only) } => consumer.finish(only),
            run => *run.close_or_start(consumer),
        }
    }

    #[inline(never)]
    fn close_or_start<T, C: Consumer<T, State = S, Output = O>>(mut self, consumer: &C) -> Box<O> {
        if self.done.is_none() {
            self.put_state(consumer.start(Place::ROOT));
        }
        self.take_output(consumer).expect("there is an output or a state")
    }
}

/// Combines the outputs of neighbours, either of which may have none.
#[inline(never)]
pub(crate) fn merge<T, C: Consumer<T>>(
    consumer: &C,
    left: Option<Box<C::Output>>,
    right: Option<Box<C::Output>>,
) -> Option<Box<C::Output>> {
    let Some(mut left) = left else { return right };
    if let Some(right) = right {
        *left = consumer.combine(*left, *right);
    }
    Some(left)
}
