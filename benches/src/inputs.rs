//! Seeded inputs, and work of a chosen length.

use fastrand::Rng;
use std::hint::black_box;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// `len` values of `draw`.
pub fn random<T>(len: usize, seed: u64, mut draw: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    let mut random = Rng::with_seed(seed);
    (0..len).map(|_| draw(&mut random)).collect()
}

/// Numbers so small that no sum of their squares overflows.
pub fn numbers(len: usize, seed: u64) -> Vec<u64> {
    random(len, seed, |random| random.u64(..1 << 16))
}

/// Any `i32`s.
pub fn i32s(len: usize, seed: u64) -> Vec<i32> {
    random(len, seed, |random| random.i32(..))
}

/// Any `u64`s.
pub fn u64s(len: usize, seed: u64) -> Vec<u64> {
    random(len, seed, |random| random.u64(..))
}

/// Floats from 0 to 1.
pub fn f32s(len: usize, seed: u64) -> Vec<f32> {
    random(len, seed, Rng::f32)
}

/// Sixteen values from all over the range, repeated at random.
pub fn few_distinct(len: usize, seed: u64) -> Vec<i32> {
    let values = i32s(16, seed);
    random(len, seed, |random| values[random.usize(..values.len())])
}

/// Rising by uneven steps, for up to a hundred million items.
pub fn sorted(len: usize, seed: u64) -> Vec<i32> {
    let mut last = 0;
    random(len, seed, |random| {
        last += random.i32(1..16);
        last
    })
}

/// Falling by uneven steps.
pub fn reversed(len: usize, seed: u64) -> Vec<i32> {
    sorted(len, seed).into_iter().rev().collect()
}

/// Two sorted halves, as after appending one sorted list to another.
pub fn two_runs(len: usize, seed: u64) -> Vec<i32> {
    [sorted(len / 2, seed), sorted(len - len / 2, seed + 1)].concat()
}

/// Sorted, but for one swap of two items anywhere in each hundred.
pub fn nearly_sorted(len: usize, seed: u64) -> Vec<i32> {
    let mut items = sorted(len, seed);
    for (from, to) in random(len / 100, seed, |random| (random.usize(..len), random.usize(..len))) {
        items.swap(from, to);
    }
    items
}

/// A key and a payload.
pub type Pair = (i32, u32);

/// Each key with its position, which shows whether a sort was stable.
pub fn pairs(keys: Vec<i32>) -> Vec<Pair> {
    keys.into_iter().zip(0..).collect()
}

/// 32 bytes that are sorted by 4 of them.
#[derive(Clone, PartialEq)]
pub struct Record {
    /// What it is sorted by.
    pub key: u32,
    payload: [u32; 7],
}

/// Records with any keys.
pub fn records(len: usize, seed: u64) -> Vec<Record> {
    random(len, seed, |random| Record { key: random.u32(..), payload: [random.u32(..); 7] })
}

/// Strings of 4 to 20 letters.
pub fn words(len: usize, seed: u64) -> Vec<String> {
    random(len, seed, |random| (0..random.usize(4..=20)).map(|_| random.lowercase()).collect())
}

/// A number under `end`, where `n` is about as likely as `1 / (n + 1)`.
pub fn zipf(random: &mut Rng, end: usize) -> usize {
    (end as f64).powf(random.f64()) as usize - 1
}

/// Lines of ten words, a few of which are very common.
pub fn text(lines: usize, seed: u64) -> String {
    let vocabulary = words(lines.min(50_000) + 1, seed);
    let line = |random: &mut Rng| {
        [(); 10].map(|()| vocabulary[zipf(random, vocabulary.len())].as_str()).join(" ")
    };
    random(lines, seed, line).join("\n")
}

/// A chain of multiplications that no compiler shortens, the same machine code for every side.
#[inline(never)]
pub fn churn(seed: u64, steps: u64) -> u64 {
    (0..steps).fold(seed, |state, step| (state ^ state >> 29 ^ step).wrapping_mul(0x9e37_79b9))
}

/// The steps of [`churn`] that take `time` on this machine.
pub fn steps_lasting(time: Duration) -> u64 {
    const STEPS: u64 = 100_000;
    static BEST: LazyLock<Duration> = LazyLock::new(|| {
        let trial = |seed| {
            let start = Instant::now();
            black_box(churn(seed, black_box(STEPS)));
            start.elapsed()
        };
        (0..50).map(trial).fold(Duration::MAX, Duration::min)
    });
    (STEPS as f64 * time.div_duration_f64(*BEST)) as u64
}
