//! What every library's copy of the workloads has in common.
//!
//! The files of this folder that are not declared here are modules of each library: see
//! `crate::libraries`.

mod data;
pub mod digest;

pub use data::{Body, Node, Point, Sources, Sparse};

use fj_benches::inputs::Pair;
use std::cmp::Ordering;

pub const BUCKETS: usize = 256;

#[inline]
pub fn bucket_of(item: &u64) -> usize {
    *item as usize % BUCKETS
}

#[inline]
pub fn is_even(item: &u64) -> bool {
    item.is_multiple_of(2)
}

/// A comparator, so no sort can know that the order is that of an integer.
#[inline]
pub fn by_key(a: &Pair, b: &Pair) -> Ordering {
    a.0.cmp(&b.0)
}

/// Replaces the items by their running totals.
pub fn add_up(items: &mut [u64], mut total: u64) {
    for item in items {
        total += *item;
        *item = total;
    }
}
