//! Parallel iterators take the memory that their results need. The counts cover the process, so
//! this binary has one test.

use std::collections::BTreeSet;

use fj_iter::prelude::*;
use fj_tests::{CountingAllocator, pool};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

#[test]
fn loops_hold_little_beyond_their_results() {
    const LEN: usize = 1 << 20;
    const RESULT: usize = LEN * size_of::<usize>();
    const SLACK: usize = RESULT / 16;
    fn peak<T>(work: impl FnOnce() -> T) -> usize {
        CountingAllocator::peak_during(work).0
    }
    pool(4).invoke(|| {
        let numbers = || (0..LEN).into_fj_par_iter();
        assert!(peak(|| numbers().rev().map(|x| x + 1).collect::<Vec<_>>()) < RESULT + SLACK);
        let unzip = || -> (Vec<_>, Vec<_>) { numbers().enumerate().unzip() };
        assert!(peak(unzip) < 2 * RESULT + SLACK);
        assert!(peak(|| numbers().filter(|x| x % 1024 == 0).collect::<Vec<_>>()) < SLACK);
        assert!(
            peak(|| numbers().take(2048).flat_map(|x| 0..x).map(|x| x as f64).sum::<f64>()) < SLACK
        );
        assert!(peak(|| numbers().take(4).flat_map_iter(|_| 0..LEN).count()) < SLACK);
        assert!(peak(|| numbers().for_each_ordered(drop)) < SLACK);
        let (short, long) = (BTreeSet::from_iter(0..LEN / 4), BTreeSet::from_iter(0..LEN + SLACK));
        assert!(peak(|| short.fj_par_iter().any(|&x| x == 0)) < SLACK);
        assert!(peak(|| long.fj_par_iter().count()) < SLACK);
    });
}
