//! From serial iterators to parallel ones.

use crate::ParallelIterator;
use crate::driver::drive_singly;
use crate::plumbing::{Consumer, Place, RunOf};

/// Gives `fj_par_bridge` to every serial iterator that can move between threads.
pub trait FjParBridge: Iterator<Item: Send> + Send + Sized {
    /// Runs the rest of the pipeline in parallel, while threads take turns to call `next`.
    ///
    /// Results keep the source's order. An item is pulled only when a thread is ready to work on it,
    /// so the source may be endless, slow, or waiting for the loop's own output. While items are too
    /// cheap to share, one thread takes them all.
    ///
    /// A source that waits for other tasks of the same pool should do so in [`fj_core::blocking`].
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// use std::io::BufRead;
    ///
    /// let reader = &b"one\nthree\n"[..];
    /// let lengths = reader.lines().fj_par_bridge().map(|line| line.map(|line| line.len()));
    /// assert_eq!(lengths.collect::<Result<Vec<_>, _>>()?, [3, 5]);
    /// # std::io::Result::Ok(())
    /// ```
    fn fj_par_bridge(self) -> IterBridge<Self> {
        IterBridge(self)
    }
}

impl<I: Iterator<Item: Send> + Send> FjParBridge for I {}

/// The iterator of [`fj_par_bridge`](FjParBridge::fj_par_bridge).
#[derive(Clone, Debug)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct IterBridge<I>(I);

impl<I: Iterator<Item: Send> + Send> ParallelIterator for IterBridge<I> {
    type Item = I::Item;

    fn drive<C: Consumer<I::Item>>(
        self,
        consumer: &C,
        run: RunOf<C, I::Item>,
        place: Place,
    ) -> RunOf<C, I::Item> {
        drive_singly(self.0, consumer, run, place)
    }
}
