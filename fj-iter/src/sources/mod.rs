//! Where parallel iterators begin, and the types that they have there.

pub mod array;
pub mod bridge;
pub mod collections;
pub mod drain;
mod either;
mod into;
pub mod option;
pub(crate) mod owned;
pub mod range;
pub mod repeat;
pub mod slice;
pub mod split;
pub mod str;
pub mod subslices;
pub mod tree;
pub mod tuple;
pub mod vec;
