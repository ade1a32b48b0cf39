//! Times programs written for the real rayon, on whichever `rayon-core` the build has.
//! `scripts/patch-ratios` runs it on both. Each line is a name, seconds and the result, with tabs.

use ndarray::{Array2, Zip};
use rayon::prelude::*;
use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Long enough to take in the pool's naps and wake-ups.
const SAMPLE: Duration = Duration::from_millis(20);
const SAMPLES: usize = 9;

/// Prints the median time of a call of `work`.
fn time(name: &str, mut work: impl FnMut() -> u64) {
    let result = work();
    let mut sample = || {
        let (started, mut calls) = (Instant::now(), 0);
        while started.elapsed() < SAMPLE {
            assert_eq!(black_box(work()), result, "{name} does not repeat");
            calls += 1;
        }
        started.elapsed().as_secs_f64() / f64::from(calls)
    };
    let mut samples = [(); SAMPLES].map(|()| sample());
    samples.sort_by(f64::total_cmp);
    println!("{name}\t{:e}\t{result}", samples[SAMPLES / 2]);
}

fn fib(n: u64) -> u64 {
    if n < 2 {
        return n;
    }
    let (a, b) = rayon::join(|| fib(n - 1), || fib(n - 2));
    a + b
}

/// Work that grows with `rounds` and that the compiler cannot shorten.
fn scramble(seed: u64, rounds: u64) -> u64 {
    (0..rounds).fold(seed, |x, _| (x ^ x >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15)) >> 32
}

fn main() {
    let numbers: Vec<u64> = (0..1_000_000).map(|i| scramble(i, 2)).collect();
    time("join: fib(25)", || fib(black_box(25)));
    for len in [100, 10_000, 1_000_000] {
        time(&format!("map.sum of {len}"), || numbers[..len].par_iter().map(|x| x ^ 7).sum());
    }
    time("filter.collect of 1000000", || {
        numbers.par_iter().filter(|&x| x % 2 == 0).collect::<Vec<_>>().len() as u64
    });
    time("loop with rising costs", || (0..2000_u64).into_par_iter().map(|i| scramble(i, i)).sum());
    time("par_sort of 1000000", || {
        let mut sorted = numbers.clone();
        sorted.par_sort();
        sorted[sorted.len() / 2]
    });
    time("scope of 10000 tasks", || {
        let total = &AtomicU64::new(0);
        let task = |i| _ = total.fetch_add(scramble(i, 20), Relaxed);
        rayon::scope(|s| (0..10_000).for_each(|i| s.spawn(move |_| task(i))));
        total.load(Relaxed)
    });

    let named = rayon::ThreadPoolBuilder::new().thread_name(|i| format!("named-{i}")).build();
    let named = named.expect("a thread for each core");
    time("named pool: map.sum of 10000", || named.install(|| numbers[..10_000].par_iter().sum()));

    let grid = Array2::from_shape_fn((1000, 1000), |(row, column)| (row * column) as f64);
    let mut roots = Array2::zeros(grid.dim());
    time("ndarray: Zip of 1000 x 1000", || {
        Zip::from(&mut roots).and(&grid).par_for_each(|root: &mut f64, x| *root = x.sqrt());
        roots[(999, 999)] as u64
    });
    let map: hashbrown::HashMap<_, _> = numbers.iter().take(200_000).enumerate().collect();
    time("hashbrown: sum of 200000", || map.par_values().map(|&&x| x).sum());
}
