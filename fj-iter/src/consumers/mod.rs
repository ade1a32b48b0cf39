//! The ends of pipelines that give a value rather than a collection.

pub(crate) mod by_key;
pub(crate) mod count;
pub(crate) mod find;
mod floats;
pub(crate) mod for_each;
pub(crate) mod ordered;
mod pairwise;
pub(crate) mod reduce;
mod shape;
pub(crate) mod sum;
mod tail;
mod tree;
pub(crate) mod try_reduce;
