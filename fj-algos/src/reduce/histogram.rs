//! Counting by bucket.
//!
//! Each thread counts into a table of its own, and the tables are added up. When the tables would
//! outweigh the input, threads share one table of atomic counters instead.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use fj_core::plumbing::{Claims, divide, width};
use fj_iter::plumbing::prefetch_after;

use crate::blocks::{CLOSURE_BLOCK_LEN, block_len, for_each_block, reduce_blocks};
use crate::sink::map_blocks;

/// A table this small is cheaper to make than a steal is, however short the input.
const SMALL_TABLE_LEN: usize = 4096;

/// With few buckets an increment often waits for the one before. Neighbouring items then count into
/// different copies of each counter.
const FEW_BUCKETS: usize = 64;
const COPIES: usize = 4;

/// Items in one turn of the counting loop, whose own upkeep would otherwise cost as much as a count.
const UNROLL: usize = 8;

/// How many items fall in each of `buckets` buckets, where `bucket_of` gives an item's bucket.
///
/// With b buckets: work O(n + b), span O(log n + min(b, n / threads)), and a table of b counts for
/// each thread, unless those would together outnumber the items.
///
/// ```
/// let ages = [4, 17, 15, 31, 38, 12];
/// assert_eq!(fj_algos::histogram(&ages, 4, |age| age / 10), [1, 3, 0, 2]);
/// ```
///
/// # Panics
/// If `bucket_of` returns `buckets` or more.
pub fn histogram<T: Sync>(
    items: &[T],
    buckets: usize,
    bucket_of: impl Fn(&T) -> usize + Sync,
) -> Vec<usize> {
    if buckets > SMALL_TABLE_LEN && width() > 1 && buckets > items.len() / width() {
        return count_in_shared_table(items, buckets, &bucket_of);
    }
    let count = |items| match buckets <= FEW_BUCKETS {
        true => count_in_own_tables::<COPIES, T>(items, buckets, &bucket_of),
        false => count_in_own_tables::<1, T>(items, buckets, &bucket_of),
    };
    reduce_blocks(items, u32::MAX as usize, count, add_tables)
}

/// Counts no more items than a `u32` holds: narrow counters take half the cache.
fn count_in_own_tables<const N: usize, T: Sync>(
    items: &[T],
    buckets: usize,
    bucket_of: &(impl Fn(&T) -> usize + Sync),
) -> Vec<usize> {
    let count_run = |mut run: Claims<'_, &[T]>| {
        let mut table = vec![[0; N]; buckets];
        while let Some(block) = run.next_block() {
            count(block, &mut table, bucket_of);
        }
        map_blocks(&table[..], block_len::<usize>(), |table, counts| {
            counts.extend(table.iter().map(|copies| copies.iter().sum::<u32>() as usize));
        })
    };
    let block_len = (items.len() / (16 * width())).clamp(1, CLOSURE_BLOCK_LEN);
    divide(items, block_len.next_multiple_of(UNROLL), count_run, add_tables)
}

fn count<const N: usize, T>(items: &[T], table: &mut [[u32; N]], bucket_of: &impl Fn(&T) -> usize) {
    let buckets = table.len();
    let mut tally = |(position, item): (usize, &T)| {
        let bucket = bucket_of(item);
        table.get_mut(bucket).unwrap_or_else(|| out_of_range(bucket, buckets))[position % N] += 1;
    };
    let (turns, rest) = items.as_chunks::<UNROLL>();
    for turn in turns {
        // Memory keeps up with smaller items unaided, and most of a larger one may never be read.
        if matches!(size_of::<T>(), 4..=32) {
            prefetch_after(turn);
        }
        turn.iter().enumerate().for_each(&mut tally);
    }
    rest.iter().enumerate().for_each(tally);
}

fn add_tables(mut totals: Vec<usize>, counts: Vec<usize>) -> Vec<usize> {
    for_each_block((&mut totals[..], &counts[..]), block_len::<usize>(), |(totals, counts)| {
        totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
    });
    totals
}

fn count_in_shared_table<T: Sync>(
    items: &[T],
    buckets: usize,
    bucket_of: &(impl Fn(&T) -> usize + Sync),
) -> Vec<usize> {
    let counts = map_blocks(0..buckets, block_len::<usize>(), |block, counts| {
        counts.extend(block.map(|_| AtomicUsize::new(0)));
    });
    for_each_block(items, CLOSURE_BLOCK_LEN, |block| {
        for bucket in block.iter().map(bucket_of) {
            // The joins that end the loop publish the counts.
            counts
                .get(bucket)
                .unwrap_or_else(|| out_of_range(bucket, buckets))
                .fetch_add(1, Relaxed);
        }
    });
    // This reuses the buffer, and compiles to nothing.
    counts.into_iter().map(AtomicUsize::into_inner).collect()
}

#[cold]
fn out_of_range(bucket: usize, buckets: usize) -> ! {
    panic!("histogram: bucket {bucket} is out of range for {buckets} buckets")
}
