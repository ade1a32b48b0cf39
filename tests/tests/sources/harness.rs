//! Runs a source in every way that a driver can.

use std::fmt::Debug;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Barrier, LazyLock};
use std::time::Duration;

use fj_core::Pool;
use fj_iter::{IndexedParallelIterator, ParallelIterator};
use fj_tests::{POOL_SIZES, pool};

/// Empty, tiny, odd, and long enough for blocks of several items.
pub const LENGTHS: [usize; 8] = [0, 1, 2, 3, 7, 64, 701, 12_345];

/// Runs `test` in a pool of each size. The pools are shared, so items must not wait for each other.
pub fn in_shared_pools(test: impl Fn() + Sync) {
    static POOLS: LazyLock<[Pool; 4]> = LazyLock::new(|| POOL_SIZES.map(pool));
    POOLS.iter().for_each(|pool| pool.invoke(&test));
}

/// The same items, with a stall at the first and at a few others that invites thieves.
pub fn stalling<I: ParallelIterator>(iter: I) -> impl ParallelIterator<Item = I::Item> {
    let seen = AtomicUsize::new(0);
    iter.inspect(move |_| {
        if matches!(seen.fetch_add(1, Relaxed), 0 | 5 | 300 | 5000) {
            std::thread::sleep(Duration::from_micros(200));
        }
    })
}

/// Checks that `make` yields `expected` in order, both collected and streamed.
pub fn assert_yields<I: ParallelIterator<Item: PartialEq + Debug + Sync>>(
    make: impl Fn() -> I + Sync,
    expected: impl IntoIterator<Item = I::Item>,
) {
    let expected = Vec::from_iter(expected);
    in_shared_pools(|| {
        assert_eq!(stalling(make()).collect::<Vec<_>>(), expected);
        let mut streamed = Vec::new();
        stalling(make()).for_each_ordered(|item| streamed.push(item));
        assert_eq!(streamed, expected);
    });
}

/// The same, and also the length and the reverse order.
pub fn assert_indexed<I: IndexedParallelIterator<Item: PartialEq + Debug + Sync>>(
    make: impl Fn() -> I + Sync,
    expected: impl IntoIterator<Item = I::Item>,
) {
    let expected = Vec::from_iter(expected);
    assert_eq!(make().len(), expected.len());
    let backwards: Vec<_> = fj_core::limit(1, || make().rev().collect());
    assert!(backwards.iter().rev().eq(&expected));
    assert_yields(make, expected);
}

/// Finishes only if the four items of `iter` can all run at once.
pub fn assert_four_items_overlap(iter: impl ParallelIterator) {
    let all = Barrier::new(4);
    assert_eq!(pool(4).invoke(|| iter.map(|_| all.wait()).count()), 4);
}

/// `len` seeded values below `bound`.
pub fn digits(len: usize, bound: u32) -> Vec<u32> {
    let mut rng = fastrand::Rng::with_seed(len as u64);
    (0..len).map(|_| rng.u32(..bound)).collect()
}
