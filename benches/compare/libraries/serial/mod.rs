//! The workloads on one thread.

mod api;

#[path = "../../workloads/loops.rs"]
pub mod loops;
#[path = "../../workloads/programs.rs"]
pub mod programs;
#[path = "../../workloads/tasks.rs"]
pub mod tasks;

/// The best plain code, which is seldom the parallel idiom run on one thread.
pub mod slices {
    use crate::workloads::{BUCKETS, bucket_of, by_key, is_even};
    use fj_benches::inputs::{Pair, Record};

    pub fn merge_sort<T: Ord>(items: &mut [T]) {
        items.sort();
    }

    pub fn quicksort<T: Ord>(items: &mut [T]) {
        items.sort_unstable();
    }

    pub fn merge_sort_by_key(records: &mut [Record]) {
        records.sort_by_key(|record| record.key);
    }

    pub fn merge_sort_by(pairs: &mut [Pair]) {
        pairs.sort_by(by_key);
    }

    pub fn quicksort_by(pairs: &mut [Pair]) {
        pairs.sort_unstable_by(by_key);
    }

    pub fn select_median(items: &mut [i32]) {
        items.select_nth_unstable(items.len() / 2);
    }

    pub fn sum(items: &[f32]) -> f32 {
        items.iter().sum()
    }

    pub fn dot(left: &[f32], right: &[f32]) -> f32 {
        left.iter().zip(right).map(|(a, b)| a * b).sum()
    }

    pub fn prefix_sum(items: &mut [u64]) {
        crate::workloads::add_up(items, 0);
    }

    pub fn histogram(items: &[u64]) -> Vec<usize> {
        let mut counts = vec![0; BUCKETS];
        items.iter().for_each(|item| counts[bucket_of(item)] += 1);
        counts
    }

    pub fn concat(parts: &[Vec<u64>]) -> Vec<u64> {
        parts.concat()
    }

    /// std's stable sort finds the two runs and merges them.
    pub fn merge(left: &[i32], right: &[i32]) -> Vec<i32> {
        let mut both = [left, right].concat();
        both.sort();
        both
    }

    pub fn partition(items: &mut [u64]) -> Option<[Vec<u64>; 2]> {
        let mut boundary = 0;
        for index in 0..items.len() {
            items.swap(boundary, index);
            boundary += usize::from(is_even(&items[boundary]));
        }
        None
    }

    pub fn stable_partition(items: &mut [u64]) -> Option<[Vec<u64>; 2]> {
        Some(items.iter().copied().partition(is_even).into())
    }
}
