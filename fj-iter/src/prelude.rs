//! The methods of every trait: `use fj_iter::prelude::*`.
//!
//! It imports no names, so that it can stand beside `rayon::prelude::*`. To name a trait in a bound
//! or an `impl`, import it from the crate's root.
//!
//! ```
//! use fj_iter::prelude::*;
//! use fj_iter::{IntoParallelIterator, ParallelIterator};
//!
//! fn squares(of: impl IntoParallelIterator<Item = u32>) -> impl ParallelIterator<Item = u32> {
//!     of.into_fj_par_iter().map(|x| x * x)
//! }
//! assert_eq!(squares(1..4).sum::<u32>(), 14);
//! ```

pub use crate::FjParBridge as _;
pub use crate::FjParDrainFull as _;
pub use crate::FjParDrainRange as _;
pub use crate::FjParExtend as _;
pub use crate::FjParIter as _;
pub use crate::FjParIterMut as _;
pub use crate::FjParSlice as _;
pub use crate::FjParSliceMut as _;
pub use crate::FjParStr as _;
pub use crate::IndexedParallelIterator as _;
pub use crate::IntoFjParIter as _;
pub use crate::ParallelIterator as _;
