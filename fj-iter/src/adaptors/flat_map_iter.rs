use super::flag::Flag;
use super::map::{Call, Unchanged};
use super::mapped::Step;
use super::staged::Staged;
use crate::plumbing::{Consumer, Fuse, Stage, feed_until_done, unnumbered};

/// The iterator of [`flat_map_iter`](crate::ParallelIterator::flat_map_iter).
pub type FlatMapIter<I, F> = Staged<I, Spread<Call<F>>>;

/// The iterator of [`flatten_iter`](crate::ParallelIterator::flatten_iter).
pub type FlattenIter<I> = Staged<I, Spread<Unchanged>>;

#[derive(Clone)]
pub struct Spread<S> {
    step: S,
    /// An inner iterator may be long, and the scheduler looks for a panic only between blocks.
    has_panicked: Flag,
}

impl<S> Spread<S> {
    pub(crate) fn new(step: S) -> Self {
        Self { step, has_panicked: Flag::default() }
    }
}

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
        let fuse: Fuse<'_, C> = Fuse { next, blown: &self.has_panicked.0 };
        fuse.guard(
            #[inline(always)]
            || {
                for item in items {
                    let inner = self.step.apply(own, item).into_iter();
                    state = match inner.size_hint().1 {
                        Some(most) if most <= C::PACE.max_block => {
                            next.feed(state, unnumbered(inner))
                        }
                        _ => feed_until_done(&fuse, state, inner),
                    };
                    if fuse.is_done(&state) {
                        break;
                    }
                }
                state
            },
        )
    }
}
