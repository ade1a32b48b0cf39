//! Sends the two sides of each item to two consumers.

use std::iter::once;

use crate::plumbing::{Consumer, Pace, Place};

/// Two consumers that never stop early.
pub(super) struct Fan<A, B>(pub(super) A, pub(super) B);

impl<L, R, A: Consumer<L>, B: Consumer<R>> Consumer<(Option<L>, Option<R>)> for Fan<A, B> {
    type State = (A::State, B::State);
    type Output = (A::Output, B::Output);
    const PACE: Pace = Pace { vectorize: A::PACE.vectorize && B::PACE.vectorize, ..Pace::DEFAULT };

    fn start(&self, place: Place) -> Self::State {
        (self.0.start(place), self.1.start(place))
    }

    #[inline(always)]
    fn feed(
        &self,
        state: Self::State,
        items: impl Iterator<Item = (Option<L>, Option<R>)>,
    ) -> Self::State {
        items.fold(
            state,
            #[inline(always)]
            |(a, b), (left, right)| {
                (self.0.feed_sparse(a, once(left)), self.1.feed_sparse(b, once(right)))
            },
        )
    }

    fn finish(&self, (a, b): Self::State) -> Self::Output {
        (self.0.finish(a), self.1.finish(b))
    }

    fn combine(&self, left: Self::Output, right: Self::Output) -> Self::Output {
        (self.0.combine(left.0, right.0), self.1.combine(left.1, right.1))
    }
}
