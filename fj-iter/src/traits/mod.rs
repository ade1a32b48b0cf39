//! The traits that users call and implement.

mod collect;
mod convert;
pub(crate) mod fallible;
mod indexed;
mod parallel;

pub use collect::{FjParExtend, FromParallelIterator, ParallelExtend};
pub use convert::{FjParIter, FjParIterMut, IntoFjParIter, IntoParallelIterator};
pub use indexed::IndexedParallelIterator;
pub use parallel::ParallelIterator;
