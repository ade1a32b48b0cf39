//! Sinks.

use super::{Place, Run, unnumbered};
use crate::ParallelIterator;

/// The end of a pipeline, shared by all its threads. Each thread starts a state, feeds it adjacent
/// blocks of items and finishes it; the outputs of neighbours are combined, left then right.
///
/// ```
/// use fj_iter::plumbing::{Consumer, Place, consume};
/// use fj_iter::prelude::*;
///
/// struct Spell;
///
/// impl Consumer<char> for Spell {
///     type State = String;
///     type Output = String;
///
///     fn start(&self, _: Place) -> String {
///         String::new()
///     }
///     fn feed(&self, mut text: String, letters: impl Iterator<Item = char>) -> String {
///         text.extend(letters);
///         text
///     }
///     fn finish(&self, text: String) -> String {
///         text
///     }
///     fn combine(&self, left: String, right: String) -> String {
///         left + &right
///     }
/// }
/// assert_eq!(consume(('a'..='e').into_fj_par_iter(), &Spell), "abcde");
/// ```
pub trait Consumer<T>: Sync {
    /// One thread's progress. It never leaves that thread.
    type State;
    /// The result of some adjacent items.
    type Output: Send;
    /// How the driver should feed this consumer.
    const PACE: Pace = Pace::DEFAULT;

    /// A state that has seen nothing, for the items from `place` on.
    fn start(&self, place: Place) -> Self::State;

    /// Takes in the next items. It may stop early only if it is then [done](Self::is_done).
    fn feed(&self, state: Self::State, items: impl Iterator<Item = T>) -> Self::State;

    /// Ends a state.
    fn finish(&self, state: Self::State) -> Self::Output;

    /// Merges the outputs of neighbours.
    fn combine(&self, left: Self::Output, right: Self::Output) -> Self::Output;

    /// [`feed`](Self::feed) after a filter, which leaves `None` where it removed an item.
    #[inline(always)]
    fn feed_sparse(
        &self,
        state: Self::State,
        slots: impl Iterator<Item = Option<T>>,
    ) -> Self::State {
        self.feed(state, slots.flatten())
    }

    /// Tells a state that its next items, which follow its last, lie at `place`.
    #[inline(always)]
    fn resume(&self, _state: &mut Self::State, _place: Place) {}

    /// Whether `state` wants no more items. Drivers ask before each block.
    #[inline(always)]
    fn is_done(&self, _state: &Self::State) -> bool {
        false
    }

    /// Whether `output` makes all the items after it irrelevant.
    #[inline(always)]
    fn is_final(&self, _output: &Self::Output) -> bool {
        false
    }

    /// Finishes `state` and starts one at `place`, for a thread whose next items are not adjacent
    /// to its last. Whatever does not depend on order, such as a scratch buffer, is kept.
    fn restart(&self, state: Self::State, place: Place) -> (Self::Output, Self::State) {
        (self.finish(state), self.start(place))
    }

    /// Takes an output before which everything has been delivered, and returns what is left of it.
    /// Calls never overlap. Drivers make them only for a consumer whose pace is ordered.
    fn deliver(&self, output: Self::Output) -> Self::Output {
        output
    }
}

/// Enough items to fill several of the widest vectors.
pub(crate) const STRIDE: usize = 64;

/// How a [`Consumer`] wants to be fed.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// The most items of an indexed source in one block: a power of two.
    pub(crate) max_block: usize,
    /// Whether the loop is worth compiling for each instruction set.
    pub(crate) vectorize: bool,
    /// Whether the loop may stop at any item, and so is vectorised only where it can read ahead.
    pub(crate) stops_early: bool,
    /// Tells whether to cut blocks into pieces of [`STRIDE`] items, a length that the compiler then
    /// knows. The optimiser reduces the answer to a constant.
    pub(crate) wants_strides: Option<fn() -> bool>,
    /// Whether the loop is the inner one of a `flat_map`.
    pub(crate) nested: bool,
    /// Whether the driver should work from the front and deliver outputs as it goes, beginning with
    /// the run that it was given.
    pub(crate) ordered: bool,
}

impl Pace {
    /// Blocks are long enough to hide the cost of claiming them, and short enough for a failure to
    /// stop the loop promptly.
    pub(crate) const DEFAULT: Self = Self {
        max_block: 2048,
        vectorize: true,
        stops_early: false,
        wants_strides: None,
        nested: false,
        ordered: false,
    };
}

/// Runs `iter` into `consumer`.
#[inline]
pub fn consume<I: ParallelIterator, C: Consumer<I::Item>>(iter: I, consumer: &C) -> C::Output {
    iter.drive(consumer, Run::new(), Place::ROOT).into_output(consumer)
}

/// Feeds all of `items`, which may never end, and looks between blocks whether to stop.
pub(crate) fn feed_until_done<T, C: Consumer<T>>(
    consumer: &C,
    mut state: C::State,
    mut items: impl Iterator<Item = T>,
) -> C::State {
    loop {
        let mut taken = 0;
        let block = items.by_ref().take(C::PACE.max_block).inspect(|_| taken += 1);
        state = consumer.feed(state, unnumbered(block));
        if taken < C::PACE.max_block || consumer.is_done(&state) {
            return state;
        }
    }
}
