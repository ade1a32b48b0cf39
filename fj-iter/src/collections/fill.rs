//! Extends a collection that only one thread can write to.

use std::marker::PhantomData;

use either::{Either, for_both};

use crate::ParallelIterator;
use crate::plumbing::{Consumer, Pace, Place, Run};

/// Adds the items that the calling thread makes, up to the first theft, straight to `target`.
/// Returns the others in order, in a part `P` for each thief.
pub(super) fn fill<I, C, P>(target: &mut C, items: I) -> Vec<P>
where
    I: ParallelIterator,
    C: Extend<I::Item>,
    P: Extend<I::Item> + Default + Send,
{
    let (consumer, run) = (Fill(PhantomData), Run { done: None, open: Some(Either::Left(target)) });
    items.drive(&consumer, run, Place::ROOT).into_output::<I::Item, _>(&consumer)
}

struct Fill<'a, C, P>(PhantomData<Sinks<'a, C, P>>);

/// Names the types without holding them, so that `Fill` is `Sync` whatever they are.
type Sinks<'a, C, P> = fn() -> Either<&'a mut C, P>;

impl<'a, T, C: Extend<T>, P: Extend<T> + Default + Send> Consumer<T> for Fill<'a, C, P> {
    type State = Either<&'a mut C, P>;
    type Output = Vec<P>;
    const PACE: Pace = Pace { vectorize: false, ..Pace::DEFAULT };

    fn start(&self, _: Place) -> Self::State {
        Either::Right(P::default())
    }

    #[inline]
    fn feed(&self, mut state: Self::State, items: impl Iterator<Item = T>) -> Self::State {
        for_both!(&mut state, sink => sink.extend(items));
        state
    }

    fn finish(&self, state: Self::State) -> Vec<P> {
        state.right().into_iter().collect()
    }

    fn combine(&self, mut left: Vec<P>, right: Vec<P>) -> Vec<P> {
        left.extend(right);
        left
    }
}
