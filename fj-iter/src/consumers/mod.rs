//! The ends of pipelines that give a value rather than a collection.

pub(crate) mod by_key;
pub(crate) mod count;
pub(crate) mod find;
pub(crate) mod for_each;
mod groups;
pub(crate) mod ordered;
mod pairwise;
pub(crate) mod reduce;
pub(crate) mod sum;
mod tree;
pub(crate) mod try_reduce;
