//! Producers with adaptors on them.

use super::{Consumer, Place, RunOf, drive_feed};
use crate::sources::owned::Owned;
use crate::{IndexedParallelIterator, ParallelIterator};

/// A serial iterator that knows its length and runs from both ends.
pub trait Items: DoubleEndedIterator + ExactSizeIterator {}

impl<I: DoubleEndedIterator + ExactSizeIterator> Items for I {}

/// An indexed pipeline in the form that can be cut: a [`Producer`](super::Producer) under any
/// number of adaptors, whose closures it borrows.
pub trait Feed: Send + Sized {
    /// What it yields.
    type Item;
    /// What a thread keeps from one block to the next.
    type State: Default;
    /// Whether [`grain`](Self::grain) may be other than [`Grain::ANY`].
    const GRAINED: bool = false;
    /// Whether making an item runs none of the user's closures, so that skipping it changes nothing.
    const PURE: bool = false;
    /// Whether it owns nothing, and so has a [`view`](Self::view). Short loops over views are faster.
    #[doc(hidden)]
    const IS_VIEW: bool = false;
    /// Whether [`reading_ahead`](Self::reading_ahead) does anything. Then it is a view with no state.
    #[doc(hidden)]
    const READS_AHEAD: bool = false;

    /// How many items are left.
    fn size(&self) -> usize;

    /// Removes and returns the first `count` items, where `count <= self.size()`. It calls no
    /// closure of the user's.
    fn cut_front(&mut self, count: usize) -> Self;

    /// Removes and returns the last `count` items, where `count <= self.size()`.
    #[inline]
    fn cut_back(&mut self, count: usize) -> Self {
        let front = self.cut_front(self.size() - count);
        std::mem::replace(self, front)
    }

    /// The items, serially.
    fn items(self, state: &mut Self::State) -> impl Items<Item = Self::Item>;

    /// A copy, for a feed that [`IS_VIEW`](Self::IS_VIEW).
    #[doc(hidden)]
    fn view(&self) -> Self {
        unreachable!("only a view can be copied")
    }

    /// Calls `work` on these items, which fill a window, where the compiler may load any of them.
    #[doc(hidden)]
    #[inline(always)]
    fn reading_ahead<R>(self, work: impl FnOnce(Self) -> R) -> R {
        work(self)
    }

    /// The piece lengths that the user asked for.
    fn grain(&self) -> Grain {
        Grain::ANY
    }
}

/// Bounds on the length of the pieces into which a loop is cut.
#[derive(Clone, Copy, Debug)]
pub struct Grain {
    pub(crate) min: usize,
    pub(crate) max: usize,
}

impl Grain {
    /// No bounds.
    pub const ANY: Self = Self { min: 1, max: usize::MAX };

    /// The bounds that satisfy both.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }
}

/// The owner of a [`Feed`]. Every such owner is an [`IndexedParallelIterator`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an indexed parallel iterator",
    note = "`filter` and `flat_map` lose the positions: call `enumerate` or `zip` before them",
    note = "a collection becomes a parallel iterator with `.fj_par_iter()`, not `.iter()`"
)]
pub trait IndexedSource: Send + Sized {
    /// What it yields.
    type Item: Send;

    /// How many items it will lend.
    fn length(&self) -> usize;

    /// Lends all the items. This is called at most once.
    fn lend(&mut self) -> impl Feed<Item = Self::Item>;

    /// Moves the items to the end of `target`.
    #[doc(hidden)]
    fn move_to(self, target: &mut Vec<Self::Item>) {
        crate::collections::vec::append(self, target);
    }
}

#[diagnostic::do_not_recommend]
impl<S: IndexedSource> ParallelIterator for S {
    type Item = S::Item;
    const INDEXED: bool = true;

    #[inline(always)]
    fn drive<C: Consumer<S::Item>>(
        mut self,
        consumer: &C,
        run: RunOf<C, S::Item>,
        place: Place,
    ) -> RunOf<C, S::Item> {
        drive_feed(self.lend(), consumer, run, place)
    }

    fn feed(&mut self) -> impl Feed<Item = S::Item> {
        self.lend()
    }

    fn span(&self) -> Option<usize> {
        Some(self.length())
    }

    fn append_to(self, target: &mut Vec<S::Item>) {
        self.move_to(target);
    }
}

#[diagnostic::do_not_recommend]
impl<S: IndexedSource> IndexedParallelIterator for S {
    fn len(&self) -> usize {
        self.length()
    }
}

/// The feed of an iterator that has none.
pub(crate) fn no_feed<'a, T>() -> Owned<'a, T> {
    panic!("an indexed parallel iterator must implement `Producer` or `IndexedSource`")
}
