//! Times several implementations of the same work against each other.
//!
//! A [`Row`] names a [`Race`] between [`Sides`] and gives its [`Target`]. Running it with some
//! [`Effort`] checks that the sides agree, times them in turns, and gives an [`Outcome`].

mod outcome;
mod race;
mod row;
mod sides;
mod target;

pub use outcome::Outcome;
pub use race::{Close, Race, Sample};
pub use row::{Effort, Row};
pub use sides::{Side, Sides};
pub use target::Target;
