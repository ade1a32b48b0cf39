//! The traits of parallel iterators, their adaptors, and the sources that belong to no collection.

use fj_iter::{FjParBridge, FjParDrainFull, FjParDrainRange};
use std::ops::RangeBounds;

pub use fj_iter::adaptors::{
    Chain, Chunks, Cloned, Copied, Enumerate, ExponentialBlocks, Filter, FilterMap, FlatMap,
    FlatMapIter, Flatten, FlattenIter, Fold, FoldChunks, FoldChunksWith, FoldWith, Inspect,
    Interleave, InterleaveShortest, Intersperse, Map, MapInit, MapWith, MaxLen, MinLen, PanicFuse,
    Positions, Rev, Skip, SkipAny, SkipAnyWhile, StepBy, Take, TakeAny, TakeAnyWhile, TryFold,
    TryFoldWith, UniformBlocks, Update, WhileSome, Zip, ZipEq,
};
pub use fj_iter::sources::bridge::IterBridge;
pub use fj_iter::sources::option::{Empty, Once};
pub use fj_iter::sources::repeat::{Repeat, RepeatN};
pub use fj_iter::sources::split::Split;
pub use fj_iter::sources::tree::{WalkTree, WalkTreePostfix, WalkTreePrefix};
pub use fj_iter::sources::tuple::MultiZip;
pub use fj_iter::{
    Either, FromParallelIterator, IndexedParallelIterator, IntoParallelIterator, ParallelExtend,
    ParallelIterator, empty, once, repeat, repeat_n, split, walk_tree, walk_tree_postfix,
    walk_tree_prefix,
};

/// The older name of [`repeat_n`].
#[deprecated(note = "it is now spelled `repeat_n`")]
pub fn repeatn<T: Clone + Send>(element: T, n: usize) -> RepeatN<T> {
    repeat_n(element, n)
}

/// Gives `par_iter` to every `T` for which `&T` is an [`IntoParallelIterator`].
pub trait IntoParallelRefIterator<'data> {
    /// The iterator.
    type Iter: ParallelIterator<Item = Self::Item>;
    /// What it yields, usually a shared reference.
    type Item: Send + 'data;

    /// The parallel `iter`.
    fn par_iter(&'data self) -> Self::Iter;
}

impl<'data, T: ?Sized + 'data> IntoParallelRefIterator<'data> for T
where
    &'data T: IntoParallelIterator,
{
    type Iter = <&'data T as IntoParallelIterator>::Iter;
    type Item = <&'data T as IntoParallelIterator>::Item;

    fn par_iter(&'data self) -> Self::Iter {
        self.into_par_iter()
    }
}

/// Gives `par_iter_mut` to every `T` for which `&mut T` is an [`IntoParallelIterator`].
pub trait IntoParallelRefMutIterator<'data> {
    /// The iterator.
    type Iter: ParallelIterator<Item = Self::Item>;
    /// What it yields, usually a mutable reference.
    type Item: Send + 'data;

    /// The parallel `iter_mut`.
    fn par_iter_mut(&'data mut self) -> Self::Iter;
}

impl<'data, T: ?Sized + 'data> IntoParallelRefMutIterator<'data> for T
where
    &'data mut T: IntoParallelIterator,
{
    type Iter = <&'data mut T as IntoParallelIterator>::Iter;
    type Item = <&'data mut T as IntoParallelIterator>::Item;

    fn par_iter_mut(&'data mut self) -> Self::Iter {
        self.into_par_iter()
    }
}

/// Gives `par_bridge` to serial iterators.
pub trait ParallelBridge: Sized {
    /// See [`FjParBridge::fj_par_bridge`]. Results keep the serial order.
    fn par_bridge(self) -> IterBridge<Self>;
}

impl<I: Iterator<Item: Send> + Send> ParallelBridge for I {
    fn par_bridge(self) -> IterBridge<Self> {
        self.fj_par_bridge()
    }
}

/// A borrowed collection that is drained as a whole.
pub trait ParallelDrainFull {
    /// The iterator.
    type Iter: ParallelIterator<Item = Self::Item>;
    /// What it yields.
    type Item: Send;

    /// The parallel `drain`.
    fn par_drain(self) -> Self::Iter;
}

impl<C: FjParDrainFull> ParallelDrainFull for C {
    type Iter = C::Iter;
    type Item = <C::Iter as ParallelIterator>::Item;

    fn par_drain(self) -> C::Iter {
        self.fj_par_drain()
    }
}

/// A borrowed collection of which a range is drained.
pub trait ParallelDrainRange<Idx = usize> {
    /// The iterator.
    type Iter: ParallelIterator<Item = Self::Item>;
    /// What it yields.
    type Item: Send;

    /// The parallel `drain`.
    fn par_drain<R: RangeBounds<Idx>>(self, range: R) -> Self::Iter;
}

impl<C: FjParDrainRange> ParallelDrainRange for C {
    type Iter = C::Iter;
    type Item = <C::Iter as ParallelIterator>::Item;

    #[track_caller]
    fn par_drain<R: RangeBounds<usize>>(self, range: R) -> C::Iter {
        self.fj_par_drain(range)
    }
}
