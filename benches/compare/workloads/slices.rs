//! rayon's sorts, and the idioms that its users write where fj-algos has a function.

use super::api::*;
use crate::workloads::{BUCKETS, add_up, bucket_of, by_key, is_even};
use fj_benches::inputs::{Pair, Record};

pub fn merge_sort<T: Ord + Send>(items: &mut [T]) {
    items.par_sort();
}

pub fn quicksort<T: Ord + Send>(items: &mut [T]) {
    items.par_sort_unstable();
}

pub fn merge_sort_by_key(records: &mut [Record]) {
    records.par_sort_by_key(|record| record.key);
}

pub fn merge_sort_by(pairs: &mut [Pair]) {
    pairs.par_sort_by(by_key);
}

pub fn quicksort_by(pairs: &mut [Pair]) {
    pairs.par_sort_unstable_by(by_key);
}

pub fn sum(items: &[f32]) -> f32 {
    items.par_iter().sum()
}

pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    left.par_iter().zip(right).map(|(a, b)| a * b).sum()
}

/// The first pass only reads, so each item is written once.
pub fn prefix_sum(items: &mut [u64]) {
    const CHUNK: usize = 1 << 16;
    let mut starts = vec![0];
    starts.par_extend(items.par_chunks(CHUNK).map(|chunk| chunk.iter().sum::<u64>()));
    add_up(&mut starts, 0);
    items.par_chunks_mut(CHUNK).zip(&starts).for_each(|(chunk, &start)| add_up(chunk, start));
}

pub fn histogram(items: &[u64]) -> Vec<usize> {
    let empty = || vec![0; BUCKETS];
    let count = |mut counts: Vec<usize>, item| {
        counts[bucket_of(item)] += 1;
        counts
    };
    let add = |a: Vec<usize>, b: Vec<usize>| a.iter().zip(b).map(|(a, b)| a + b).collect();
    items.par_iter().fold(empty, count).reduce(empty, add)
}

pub fn concat(parts: &[Vec<u64>]) -> Vec<u64> {
    parts.par_iter().flat_map_iter(|part| part.iter().copied()).collect()
}

/// The stable sort finds the two runs and merges them in parallel.
pub fn merge(left: &[i32], right: &[i32]) -> Vec<i32> {
    let mut both: Vec<_> = left.par_iter().chain(right).copied().collect();
    both.par_sort();
    both
}

/// rayon has no partition in place. It returns the two parts, and is not charged for a copy back.
pub fn stable_partition(items: &mut [u64]) -> Option<[Vec<u64>; 2]> {
    Some(items.par_iter().copied().partition(is_even).into())
}

pub use stable_partition as partition;
