//! `collect` and `extend`, one file for each kind of target.

mod fallible;
pub(crate) mod pair;
pub(crate) mod vec;
