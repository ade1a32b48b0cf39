//! What programs compute.

use std::sync::atomic::AtomicIsize;
use std::sync::atomic::Ordering::Relaxed;

/// Relaxed, and not a ledger, whose lock would order threads that the pool had failed to.
static ALIVE: AtomicIsize = AtomicIsize::new(0);

/// A number whose drops are counted. It is on the heap, where sanitizers watch it.
pub struct Value(Box<u64>);

impl Value {
    pub fn new(number: u64) -> Self {
        ALIVE.fetch_add(1, Relaxed);
        Self(Box::new(number))
    }

    pub fn get(&self) -> u64 {
        *self.0
    }

    /// How many more were made than dropped.
    pub fn alive() -> isize {
        ALIVE.load(Relaxed)
    }
}

impl Drop for Value {
    fn drop(&mut self) {
        ALIVE.fetch_sub(1, Relaxed);
    }
}

/// A hash that depends on the order of `numbers`.
pub fn digest(numbers: impl IntoIterator<Item = u64>) -> u64 {
    let mix = |hash: u64, number: u64| {
        (hash ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23)
    };
    numbers.into_iter().fold(1, mix)
}

/// `len` numbers that `seed` fixes, with many repeats.
pub fn numbers(seed: u64, len: usize) -> Vec<u64> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..len).map(|_| random.u64(..=len as u64)).collect()
}
