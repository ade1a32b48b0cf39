//! The types that adaptors return.

/// Implements `Debug` for an adaptor by its base alone, because closures have none.
macro_rules! debug_by_base {
    ($name:ident<I $(, $param:ident)*>) => {
        impl<I: std::fmt::Debug $(, $param)*> std::fmt::Debug for $name<I $(, $param)*> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).field("base", &self.base).finish_non_exhaustive()
            }
        }
    };
}

mod blocks;
mod chain;
pub(crate) mod chunks;
pub(crate) mod cloned;
mod enumerate;
pub(crate) mod filter;
mod flag;
mod flat_map;
pub(crate) mod flat_map_iter;
mod fold;
mod grained;
pub(crate) mod inspect;
mod interleave;
mod intersperse;
pub(crate) mod map;
pub(crate) mod map_init;
pub(crate) mod map_scratch;
mod mapped;
pub(crate) mod positions;
pub(crate) mod prefix_scan;
pub(crate) mod rev;
pub(crate) mod seed;
mod skip;
mod staged;
mod take;
pub(crate) mod take_any;
pub(crate) mod take_while;
pub(crate) mod try_fold;
mod unindexed;
mod zip;

pub use blocks::{ExponentialBlocks, InBlocks, UniformBlocks};
pub use chain::Chain;
pub use chunks::{Chunked, Chunks, FoldChunks, FoldChunksWith, StepBy};
pub use cloned::{Cloned, Copied};
pub use enumerate::Enumerate;
pub use filter::{Filter, FilterMap};
pub use flat_map::{FlatMap, Flatten, Nested};
pub use flat_map_iter::{FlatMapIter, FlattenIter};
pub use fold::{Fold, FoldWith};
pub use grained::{Grained, MaxLen, MinLen};
pub use inspect::{Inspect, Update};
pub use interleave::{Interleave, InterleaveShortest};
pub use intersperse::Intersperse;
pub use map::{Map, PanicFuse};
pub use map_init::{MapInit, MapWith};
pub use map_scratch::MapScratch;
pub use mapped::Mapped;
pub use positions::Positions;
pub use prefix_scan::PrefixScan;
pub use rev::Rev;
pub use skip::Skip;
pub use staged::Staged;
pub use take::Take;
pub use take_any::{SkipAny, TakeAny};
pub use take_while::{SkipAnyWhile, TakeAnyWhile, WhileSome};
pub use try_fold::{TryFold, TryFoldWith};
pub use zip::{Zip, ZipEq};
