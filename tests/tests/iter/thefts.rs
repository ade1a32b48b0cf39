//! Inputs and sources that make threads steal.

use std::ops::Range;
use std::sync::LazyLock;
use std::thread::sleep;
use std::time::{Duration, Instant};

use fj_core::Pool;
use fj_iter::plumbing::{Consumer, Place, RunOf, Splittable, drive_split};
use fj_iter::prelude::*;
use fj_iter::{IndexedParallelIterator, ParallelIterator};
use fj_tests::{POOL_SIZES, pool};
use quickcheck::{Arbitrary, Gen};

/// Long enough for an idle thread to wake and steal.
pub fn stall() {
    sleep(Duration::from_micros(300));
}

/// Stalls at about one item in `period`.
pub fn stall_sometimes(item: usize, period: usize) {
    if fastrand::Rng::with_seed(item as u64).usize(..period.max(1)) == 0 {
        stall();
    }
}

/// Waits for another thread to make `condition` true.
#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "no other thread came");
        stall();
    }
}

/// Numbers, the places where a thread stalls among them, and a pool to run in.
#[derive(Clone, Debug)]
pub struct Case {
    len: usize,
    seed: u64,
    pool: usize,
}

impl Arbitrary for Case {
    fn arbitrary(g: &mut Gen) -> Self {
        // Empty, tiny, claimed item by item, and claimed in blocks.
        let bound = *g.choose(&[1, 4, 4, 40, 40, 40, 300, 300, 1500, 24_000]).unwrap();
        let pool = usize::arbitrary(g) % POOL_SIZES.len();
        Self { len: usize::arbitrary(g) % bound, seed: u64::arbitrary(g), pool }
    }
}

impl Case {
    pub fn values(&self) -> Vec<u32> {
        let mut rng = fastrand::Rng::with_seed(self.seed);
        (0..self.len).map(|_| rng.u32(..1000)).collect()
    }

    pub fn serial(&self) -> std::vec::IntoIter<u32> {
        self.values().into_iter()
    }

    /// The same values, from threads that stall at a few of them.
    pub fn parallel(&self) -> impl IndexedParallelIterator<Item = u32> + Clone + use<> {
        let mut rng = fastrand::Rng::with_seed(!self.seed);
        let stalls = [0, rng.usize(..=self.len), rng.usize(..=self.len)];
        self.values().into_fj_par_iter().enumerate().map(move |(index, value)| {
            if stalls.contains(&index) {
                stall();
            }
            value
        })
    }

    /// A count of about this case's size, which may exceed it.
    pub fn count(&self, choice: usize) -> usize {
        choice % (self.len + 3)
    }

    pub fn run(&self, test: impl FnOnce() + Send) {
        static POOLS: LazyLock<[Pool; POOL_SIZES.len()]> = LazyLock::new(|| POOL_SIZES.map(pool));
        POOLS[self.pool].invoke(test);
    }
}

/// A range as a source without a length, which splits unevenly.
#[derive(Clone)]
pub struct Unmeasured(pub Range<u64>);

impl Splittable for Unmeasured {
    type Item = u64;

    fn split(self) -> (Self, Option<Self>) {
        let Range { start, end } = self.0;
        match start + (end - start) / 5 * 2 {
            middle if middle == start => (self, None),
            middle => (Self(start..middle), Some(Self(middle..end))),
        }
    }

    fn into_items(self) -> impl Iterator<Item = u64> {
        self.0
    }
}

impl ParallelIterator for Unmeasured {
    type Item = u64;

    fn drive<C: Consumer<u64>>(self, sink: &C, run: RunOf<C, u64>, place: Place) -> RunOf<C, u64> {
        drive_split(self, sink, run, place)
    }
}
