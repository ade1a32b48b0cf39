//! Inputs that take different paths through a sort.

use fastrand::Rng;

/// A named way to make the item at an index, given the length.
type Pattern = (&'static str, fn(&mut Rng, u64, u64) -> u64);

const SCRAMBLE: u64 = 0x9e37_79b9_7f4a_7c15;

const PATTERNS: [Pattern; 22] = [
    ("random", |rng, _, _| rng.u64(..)),
    ("sorted", |_, index, _| index),
    ("reversed", |_, index, len| len - index),
    ("reversed with ties", |_, index, len| (len - index) / 3),
    ("sorted but for the last", |_, index, len| (index + 1) % len),
    ("sorted but for the middle", |_, index, len| if index == len / 2 { 0 } else { index }),
    ("strays", |rng, index, len| if rng.u8(..50) == 0 { rng.u64(..len) } else { index }),
    ("many strays", |rng, index, len| if rng.u8(..6) == 0 { rng.u64(..len) } else { index }),
    ("reversed strays", |rng, index, len| {
        len - if rng.u8(..) == 0 { rng.u64(..len) } else { index }
    }),
    ("random tail", |rng, index, len| if index > len - len / 20 { rng.u64(..len) } else { index }),
    ("jitter", |rng, index, _| index + rng.u64(..40)),
    ("jitter and strays", |rng, index, len| {
        index + rng.u64(..if index % 97 == 0 { len } else { 9 })
    }),
    (
        "reversed middle",
        |_, index, len| if index.abs_diff(len / 2) < len / 50 { len - index } else { index },
    ),
    ("organ pipe", |_, index, len| index.min(len - index)),
    ("equal", |_, _, _| 7),
    ("nearly equal", |rng, _, _| if rng.u16(..2000) == 0 { rng.u64(..) } else { 1 << 14 }),
    ("half equal", |rng, _, _| if rng.bool() { rng.u64(..) } else { 0 }),
    ("few", |rng, _, _| rng.u64(..16)),
    ("few scattered", |rng, _, _| rng.u64(..9).wrapping_mul(SCRAMBLE)),
    (
        "few and one more",
        |rng, index, _| if index == 99 { 5 } else { rng.u64(..3) << 13 << rng.u8(..2) },
    ),
    ("extremes", |rng, _, _| {
        (1u64 << (7 + 8 * rng.u8(..8))).wrapping_sub(rng.u64(..2)) ^ rng.u64(..2).wrapping_neg()
    }),
    ("lopsided", |rng, _, _| rng.u64(..) >> rng.u8(..64)),
];

/// Each pattern's name and `len` items of it.
pub fn patterns(len: usize) -> impl Iterator<Item = (&'static str, Vec<u64>)> {
    PATTERNS.into_iter().map(move |(name, _)| (name, pattern(name, len)))
}

/// `len` items of the pattern called `name`.
pub fn pattern(name: &str, len: usize) -> Vec<u64> {
    let (_, item_at) = PATTERNS.into_iter().find(|pattern| pattern.0 == name).expect("a pattern");
    let mut rng = Rng::with_seed(len as u64);
    (0..len as u64).map(|index| item_at(&mut rng, index, len as u64)).collect()
}

/// Lengths at and around the points where a sort on one thread changes its method.
pub fn short_lengths() -> impl Iterator<Item = usize> {
    (0..=10).chain([16, 17, 63, 64, 65, 129, 255, 256, 257, 511, 512, 1024, 1025, 2048, 2049])
}

/// What std makes of `items`.
pub fn sorted<T: Ord + Clone>(items: &[T]) -> Vec<T> {
    let mut sorted = items.to_vec();
    sorted.sort();
    sorted
}
