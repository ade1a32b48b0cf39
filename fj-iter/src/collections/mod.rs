//! `collect` and `extend`, one file for each kind of target.

mod fallible;
mod fill;
mod keyed;
pub(crate) mod pair;
mod sequences;
mod strings;
pub(crate) mod vec;
mod ways;
