use std::mem::needs_drop;
use std::sync::atomic::AtomicBool;

use super::map::{Call, Unchanged};
use super::mapped::Step;
use crate::plumbing::{Consumer, Fuse, Pace, Place, Run, RunOf, merge};
use crate::{IntoParallelIterator, ParallelIterator};

/// The iterator of [`flat_map`](ParallelIterator::flat_map).
pub type FlatMap<I, F> = Nested<I, Call<F>>;

/// The iterator of [`flatten`](ParallelIterator::flatten).
pub type Flatten<I> = Nested<I, Unchanged>;

/// An iterator that turns each item of `I` into a parallel loop of its own.
#[derive(Clone)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Nested<I, S> {
    pub(crate) base: I,
    pub(crate) step: S,
}

debug_by_base!(Nested<I, S>);

impl<I: ParallelIterator, U: Send, S> ParallelIterator for Nested<I, S>
where
    S: Step<I::Item, Own = (), Out: IntoParallelIterator<Item = U>>,
{
    type Item = U;

    fn drive<C: Consumer<U>>(self, consumer: &C, run: RunOf<C, U>, place: Place) -> RunOf<C, U> {
        let blown = &AtomicBool::new(false);
        let outer = Outer { step: self.step, inner: Fuse { next: consumer, blown } };
        let open = run.open.map(|state| (Run { done: None, open: Some(state) }, place));
        let fuse: Fuse<'_, _> = Fuse { next: &outer, blown };
        match self.base.drive(&fuse, Run { done: run.done, open }, place) {
            Run { done, open: None } => Run { done, open: None },
            Run { done: None, open: Some((inner, _)) } => inner,
            Run { done, open: Some((inner, _)) } => {
                Run { done: merge(consumer, done, inner.done), open: inner.open }
            }
        }
    }
}

/// Consumes the outer items by driving each one's loop into `inner`, one after another.
struct Outer<'a, S, C> {
    step: S,
    inner: Fuse<'a, C, true>,
}

impl<T, U: Send, S, C: Consumer<U>> Consumer<T> for Outer<'_, S, C>
where
    S: Step<T, Own = (), Out: IntoParallelIterator<Item = U>>,
{
    /// The inner loops of one outer run never overlap, so they can all have its place.
    type State = (RunOf<C, U>, Place);
    type Output = C::Output;
    const PACE: Pace = Pace {
        // Short inner loops are compiled into the outer one, and share its instruction set.
        vectorize: C::PACE.vectorize && !C::PACE.stops_early && !needs_drop::<S::Out>(),
        wants_strides: None,
        ..C::PACE
    };

    fn start(&self, place: Place) -> Self::State {
        (Run::new(), place)
    }

    #[inline(always)]
    fn feed(&self, (mut run, place): Self::State, items: impl Iterator<Item = T>) -> Self::State {
        for item in items {
            run = self.step.apply(&mut (), item).into_par_iter().drive(&self.inner, run, place);
            if run.is_done(&self.inner) {
                break;
            }
        }
        (run, place)
    }

    fn finish(&self, (run, _): Self::State) -> C::Output {
        run.into_output(&self.inner)
    }

    fn combine(&self, left: C::Output, right: C::Output) -> C::Output {
        self.inner.next.combine(left, right)
    }

    #[inline(always)]
    fn resume(&self, state: &mut Self::State, place: Place) {
        state.1 = place;
        if let Some(open) = &mut state.0.open {
            self.inner.resume(open, place);
        }
    }

    #[inline(always)]
    fn is_done(&self, (run, _): &Self::State) -> bool {
        run.is_done(&self.inner)
    }

    fn is_final(&self, output: &C::Output) -> bool {
        self.inner.is_final(output)
    }

    fn restart(&self, (run, _): Self::State, place: Place) -> (C::Output, Self::State) {
        let Some(state) = run.open else {
            return (run.into_output(&self.inner), self.start(place));
        };
        let (last, state) = self.inner.restart(state, place);
        let output = match run.done {
            Some(done) => self.inner.combine(*done, last),
            None => last,
        };
        (output, (Run { done: None, open: Some(state) }, place))
    }

    fn deliver(&self, output: C::Output) -> C::Output {
        self.inner.deliver(output)
    }
}
