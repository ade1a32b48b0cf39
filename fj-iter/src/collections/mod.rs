//! `collect` and `extend`, one file for each kind of target.

pub(crate) mod vec;
