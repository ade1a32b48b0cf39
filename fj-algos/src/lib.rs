//! Parallel sorts, reductions and prefix sums over slices.
//!
//! Each function is a recursive task on [`fj_core`]'s current pool. There is nothing to tune: short
//! inputs stay on the calling thread, and faster paths for integers, floats and strings are chosen
//! by type, with the widest vector instructions that the CPU has.
//!
//! ```
//! let mut sizes = vec![30, 10, 20];
//! fj_algos::merge_sort(&mut sizes);
//! assert_eq!(fj_algos::sum(&sizes), 60);
//!
//! fj_algos::exclusive_prefix_sum(&mut sizes);
//! assert_eq!(sizes, [0, 10, 30]);
//! ```
//!
//! | to | call | extra memory |
//! |---|---|---|
//! | sort, keeping ties in order | [`merge_sort`], [`merge_sort_by`], [`merge_sort_by_key`], [`merge_sort_by_cached_key`] | n items, and any stored keys |
//! | sort in place | [`quicksort`], [`quicksort_by`], [`quicksort_by_key`], [`sort_floats`] | little |
//! | find the sorted order | [`argsort`] | 2n words |
//! | find the median, or the top k | [`select_nth`] | little |
//! | split by a predicate | [`partition`], [`stable_partition`] | little; n items |
//! | join slices | [`merge`], [`concat`](fn@concat) | little |
//! | combine all items | [`reduce`], [`sum`], [`product`], [`dot`], [`min_max`] | little |
//! | count by bucket | [`histogram`] | a table for each thread |
//! | keep running totals | [`prefix_sum`], [`exclusive_prefix_sum`], [`scan`], [`exclusive_scan`] | little |
//!
//! Each function states its *work*, the time on one thread, and its *span*, the time with as many
//! threads as it can use.
//!
//! # What holds for all of them
//!
//! - **Results repeat.** Reductions and scans group their items by position alone, so floats give
//!   the same bits in every run, at every thread count and on every instruction set.
//! - **Panics lose nothing.** A closure's panic reaches the caller, and every value is dropped once.
//!   After a panicking or inconsistent comparator, the slice still holds each item once.
//! - **Integers overflow as in std:** with a panic in a debug build, and by wrapping in a release
//!   build.

mod blocks;
mod concat;
mod keyed;
mod kinds;
mod merge_sort;
mod order;
mod partition;
mod presorted;
mod primitive;
mod quicksort;
mod reduce;
mod sample;
mod scan;
mod scratch;
mod sink;
mod stable_partition;
mod stock;

pub use concat::concat;
pub use merge_sort::{
    argsort, merge, merge_sort, merge_sort_by, merge_sort_by_cached_key, merge_sort_by_key,
};
pub use partition::partition;
pub use primitive::{Float, sort_floats};
pub use quicksort::select::{select_nth, select_nth_by, select_nth_by_key};
pub use quicksort::{quicksort, quicksort_by, quicksort_by_key};
pub use reduce::{dot, histogram, min_max, product, reduce, sum};
pub use scan::{exclusive_prefix_sum, exclusive_scan, prefix_sum, scan};
pub use stable_partition::stable_partition;
