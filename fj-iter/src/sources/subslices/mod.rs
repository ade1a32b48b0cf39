//! Parts of slices: the iterators of [`FjParSlice`] and [`FjParSliceMut`].

mod chunks;
mod methods;
mod offsets;
mod separated;
mod view;
mod windows;

pub use chunks::{
    Chunks, ChunksExact, ChunksExactMut, ChunksMut, Even, RChunks, RChunksExact, RChunksExactMut,
    RChunksMut,
};
pub use methods::{FjParSlice, FjParSliceMut};
pub use offsets::SplitsMut;
pub use separated::{
    ChunkBy, ChunkByMut, Separated, Split, SplitInclusive, SplitInclusiveMut, SplitMut,
};
pub use windows::{ArrayWindows, Windows};
