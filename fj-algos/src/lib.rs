//! Parallel sorts, reductions and prefix sums.

mod primitive;
mod quicksort;

pub use quicksort::{quicksort, quicksort_by, quicksort_by_key};
