//! Where parallel iterators begin, and the types that they have there.

pub(crate) mod owned;
pub mod range;
pub mod slice;
pub mod vec;
