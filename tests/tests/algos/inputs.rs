//! Inputs of many shapes and lengths.

use fastrand::Rng;

/// Tiny lengths, and those on both sides of the sizes of leaves, merges and blocks.
pub const LENGTHS: [usize; 13] = [0, 1, 2, 3, 33, 1000, 2048, 2049, 4096, 4097, 8192, 8193, 20_011];

/// Several blocks, even of four-byte items.
pub const LONG: usize = 100_003;

pub fn random(len: usize) -> Vec<u64> {
    let mut rng = Rng::with_seed(len as u64);
    (0..len).map(|_| rng.u64(..)).collect()
}

/// Named sequences of `len` numbers.
pub fn shapes(len: usize) -> Vec<(&'static str, Vec<u64>)> {
    let (noise, n) = (random(len), len as u64);
    let shape = |at: &dyn Fn(u64, u64) -> u64| (0..).zip(&noise).map(|(i, &r)| at(i, r)).collect();
    vec![
        ("random", shape(&|_, r| r)),
        ("sorted", shape(&|i, _| i)),
        ("reversed", shape(&|i, _| n - i)),
        ("reversed with ties", shape(&|i, _| (n - i) / 3)),
        ("equal", shape(&|_, _| 7)),
        ("few distinct", shape(&|_, r| r % 5)),
        ("nearly sorted", shape(&|i, r| if r % 100 == 0 { r % n } else { i / 2 })),
        ("locally shuffled", shape(&|i, r| i + r % 8)),
        ("random tail", shape(&|i, r| if i < n - n / 16 { i } else { r % n })),
        ("saw", shape(&|i, _| i % 1500)),
        ("organ pipe", shape(&|i, _| i.min(n - i))),
        ("three runs", shape(&|i, _| i % (n / 3 + 1))),
        (
            "falls in the middle",
            shape(&|i, _| if (n / 9..n - n / 9).contains(&i) { n - i } else { i }),
        ),
        ("two falls that tie", shape(&|i, _| n - i + u64::from(i > n / 2))),
        ("far clusters", shape(&|_, r| [0, 1 << 63, u64::MAX - 99][r as usize % 3] + r % 100)),
    ]
}
