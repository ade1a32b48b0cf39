//! Sources that can be cut at any index.

use super::{Feed, IndexedSource, Items};

/// A sequence that can be cut at any index. Every producer is an
/// [`IndexedParallelIterator`](crate::IndexedParallelIterator).
///
/// A wrong length may lose items or cause a panic, but never undefined behaviour.
///
/// ```
/// use fj_iter::plumbing::{Items, Producer};
/// use fj_iter::prelude::*;
///
/// /// The midpoints of some equal steps.
/// struct Midpoints { steps: std::ops::Range<usize>, width: f64 }
///
/// impl Producer for Midpoints {
///     type Item = f64;
///
///     fn remaining(&self) -> usize {
///         self.steps.len()
///     }
///     fn split_front(&mut self, count: usize) -> Self {
///         let start = self.steps.start;
///         self.steps.start += count;
///         Midpoints { steps: start..start + count, width: self.width }
///     }
///     fn into_items(self) -> impl Items<Item = f64> {
///         self.steps.map(move |step| (step as f64 + 0.5) * self.width)
///     }
/// }
/// assert_eq!(Midpoints { steps: 0..4, width: 0.25 }.sum::<f64>(), 2.0);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an indexed parallel iterator",
    note = "`filter` and `flat_map` lose the positions: call `enumerate` or `zip` before them",
    note = "a collection becomes a parallel iterator with `.fj_par_iter()`, not `.iter()`"
)]
pub trait Producer: Send + Sized {
    /// What it yields.
    type Item: Send;

    /// How many items are left.
    fn remaining(&self) -> usize;

    /// Removes and returns the first `count` items, where `count <= self.remaining()`. A loop may
    /// call this for every item, and thieves wait for it, so it should be tiny.
    fn split_front(&mut self, count: usize) -> Self;

    /// The items, serially.
    fn into_items(self) -> impl Items<Item = Self::Item>;

    /// `Some(Self::clone)`, if a clone is only a few words. Short loops are then faster.
    const COPY: Option<fn(&Self) -> Self> = None;

    /// As [`Feed::READS_AHEAD`].
    #[doc(hidden)]
    const HAS_WINDOWS: bool = false;

    /// As [`Feed::reading_ahead`].
    #[doc(hidden)]
    #[inline(always)]
    fn in_window<R>(self, work: impl FnOnce(Self) -> R) -> R {
        work(self)
    }
}

impl<P: Producer> Feed for P {
    type Item = P::Item;
    type State = ();
    const PURE: bool = true;
    const IS_VIEW: bool = P::COPY.is_some();
    const READS_AHEAD: bool = P::HAS_WINDOWS;

    #[inline]
    fn size(&self) -> usize {
        self.remaining()
    }

    #[inline]
    fn cut_front(&mut self, count: usize) -> Self {
        self.split_front(count)
    }

    #[inline]
    fn items(self, (): &mut ()) -> impl Items<Item = P::Item> {
        self.into_items()
    }

    #[inline(always)]
    fn view(&self) -> Self {
        P::COPY.expect("only a view can be copied")(self)
    }

    #[inline(always)]
    fn reading_ahead<R>(self, work: impl FnOnce(Self) -> R) -> R {
        self.in_window(work)
    }
}

#[diagnostic::do_not_recommend]
impl<P: Producer> IndexedSource for P {
    type Item = P::Item;

    fn length(&self) -> usize {
        self.remaining()
    }

    fn lend(&mut self) -> impl Feed<Item = P::Item> {
        self.split_front(self.remaining())
    }
}
