//! ndarray, hashbrown and indicatif use the real rayon. With the one `[patch]` entry in
//! `Cargo.toml`, they share their threads with fj's own iterators.

use fj_iter::prelude::*;
use hashbrown::HashMap;
use indicatif::{ParallelProgressIterator, ProgressBar};
use ndarray::{Array2, Zip};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::sync::Mutex;

const THREADS: usize = 4;
const SIDE: usize = 400;

/// The names of the threads that have run an item.
#[derive(Default)]
struct Threads(Mutex<BTreeSet<String>>);

impl Threads {
    fn note(&self) {
        let name = std::thread::current().name().unwrap_or("unnamed").to_owned();
        self.0.lock().unwrap().insert(name);
    }

    fn report(self, user: &str) {
        let names = self.0.into_inner().unwrap();
        println!("{user:<30} ran on {names:?}");
        assert!(names.iter().all(|name| name.starts_with("fj-")), "{user} left fj's pool");
    }
}

fn ndarray_zip(threads: &Threads) {
    let left = Array2::from_shape_fn((SIDE, SIDE), |(row, column)| row * column);
    let mut sum = Array2::zeros((SIDE, SIDE));
    Zip::from(&mut sum).and(&left).and(left.t()).par_for_each(|sum, a, b| {
        threads.note();
        *sum = a + b;
    });
    assert_eq!(sum, &left + &left.t());
}

fn hashbrown_around_fj(threads: &Threads) {
    let mut triangles: HashMap<usize, usize> = (0..SIDE).into_par_iter().map(|n| (n, 0)).collect();
    triangles.par_iter_mut().for_each(|(&n, triangle)| {
        *triangle = (0..n + 1).into_fj_par_iter().inspect(|_| threads.note()).sum();
    });
    assert!((0..SIDE).all(|n| triangles[&n] == n * (n + 1) / 2));
}

fn fj_around_indicatif(threads: &Threads) {
    let (rows, bar) = (vec![vec![1; SIDE]; SIDE], ProgressBar::new((SIDE * SIDE) as u64));
    let sum = |row: &Vec<usize>| {
        row.par_iter().progress_with(bar.clone()).inspect(|_| threads.note()).sum::<usize>()
    };
    assert_eq!(rows.fj_par_iter().map(sum).sum::<usize>(), SIDE * SIDE);
    assert_eq!(bar.position(), (SIDE * SIDE) as u64);
    bar.finish_and_clear();
}

fn drop_in_around_rayon(threads: &Threads) {
    let pool: rayon::ThreadPool = fj_rayon::ThreadPoolBuilder::new()
        .num_threads(THREADS - 1)
        .thread_name(|index| format!("fj-local-{index}"))
        .build()
        .expect("three more threads");
    let sizes = (0..SIDE).into_par_iter().inspect(|_| threads.note());
    assert!(pool.install(|| sizes.all(|_| fj_core::current_num_threads() == THREADS - 1)));
}

fn main() -> Result<(), fj_core::BuildError> {
    // Names make the threads recognisable, and keep the work off the main thread.
    fj_core::Pool::builder().threads(THREADS).thread_name(|i| format!("fj-{i}")).build_global()?;
    assert_eq!(rayon::current_num_threads(), THREADS, "rayon has a pool of its own");
    let users: [(_, fn(&Threads)); 4] = [
        ("ndarray's Zip", ndarray_zip),
        ("fj inside hashbrown", hashbrown_around_fj),
        ("indicatif inside fj", fj_around_indicatif),
        ("rayon in a pool of fj-rayon", drop_in_around_rayon),
    ];
    for (user, run) in users {
        let threads = Threads::default();
        run(&threads);
        threads.report(user);
    }
    Ok(())
}
