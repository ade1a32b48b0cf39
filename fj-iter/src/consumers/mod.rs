//! The ends of pipelines that give a value rather than a collection.

pub(crate) mod for_each;
mod pairwise;
pub(crate) mod reduce;
pub(crate) mod sum;
mod tree;
