use super::map::{Call, Unchanged};
use super::mapped::Step;
use super::staged::Staged;
use crate::plumbing::{Consumer, Stage, feed_until_done, unnumbered};

/// The iterator of [`flat_map_iter`](crate::ParallelIterator::flat_map_iter).
pub type FlatMapIter<I, F> = Staged<I, Spread<Call<F>>>;

/// The iterator of [`flatten_iter`](crate::ParallelIterator::flatten_iter).
pub type FlattenIter<I> = Staged<I, Spread<Unchanged>>;

#[derive(Clone)]
pub struct Spread<S>(pub(crate) S);

impl<T, U: Send, S: Step<T, Out: IntoIterator<Item = U>>> Stage<T> for Spread<S> {
    type Out = U;
    type Own = S::Own;

    #[inline(always)]
    fn feed<C: Consumer<U>>(
        &self,
        own: &mut S::Own,
        next: &C,
        mut state: C::State,
        items: impl Iterator<Item = T>,
    ) -> C::State {
        for item in items {
            let inner = self.0.apply(own, item).into_iter();
            state = match inner.size_hint() {
                (_, Some(most)) if most <= C::PACE.max_block => next.feed(state, unnumbered(inner)),
                _ => feed_until_done(next, state, inner),
            };
            if next.is_done(&state) {
                break;
            }
        }
        state
    }
}
