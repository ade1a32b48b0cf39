//! What every library's copy of the workloads has in common.
//!
//! The other files of this folder are modules of each library: see `crate::libraries`.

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

pub struct Node {
    pub value: u64,
    pub left: Option<Box<Node>>,
    pub right: Option<Box<Node>>,
}

impl Node {
    pub fn parents_first(levels: u64) -> Option<Box<Self>> {
        let below = levels.checked_sub(1)?;
        let mut node = Box::new(Self { value: levels, left: None, right: None });
        node.left = Self::parents_first(below);
        node.right = Self::parents_first(below);
        Some(node)
    }

    pub fn children_first(levels: u64) -> Option<Box<Self>> {
        let below = levels.checked_sub(1)?;
        let (left, right) = (Self::children_first(below), Self::children_first(below));
        Some(Box::new(Self { value: levels, left, right }))
    }
}
