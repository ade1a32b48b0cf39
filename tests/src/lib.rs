//! Instruments that the test suites share.

mod allocations;
mod drops;
mod tripwire;
mod watchdog;

pub use allocations::CountingAllocator;
pub use drops::{Ledger, Tracked};
pub use tripwire::Tripwire;
pub use watchdog::{HAS_THREADS, PATIENCE, wait_until, watchdog};

use fj_core::Pool;
use quickcheck::{Gen, QuickCheck, Testable};

/// The manual, whose code runs with the tests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../README.md")]
    mod readme {}
    #[doc = include_str!("../../docs/guide.md")]
    mod guide {}
    #[doc = include_str!("../../docs/pools.md")]
    mod pools {}
    #[doc = include_str!("../../docs/moving-from-rayon.md")]
    mod moving_from_rayon {}
    #[doc = include_str!("../../docs/performance.md")]
    mod performance {}
}

/// Serial, as many as a laptop has, and far more threads than cores.
pub const POOL_SIZES: [usize; 4] = [1, 2, 8, 64];

/// A pool of `threads` with default options.
pub fn pool(threads: usize) -> Pool {
    Pool::builder().threads(threads).build().expect("a valid size")
}

/// Runs `test` inside a pool of each of [`POOL_SIZES`], and tells it the size.
pub fn in_each_pool(test: impl Fn(usize) + Sync) {
    for threads in POOL_SIZES {
        pool(threads).invoke(|| test(threads));
    }
}

/// Checks `property` on the same hundred inputs in every run.
pub fn check(property: impl Testable) {
    QuickCheck::new().rng(Gen::from_size_and_seed(200, 0xf0_4c)).tests(100).quickcheck(property);
}

/// Panics with `payload`, without the message that the panic hook would print.
pub fn fail(payload: &'static str) -> ! {
    std::panic::resume_unwind(Box::new(payload))
}

/// The message with which `work` panics.
#[track_caller]
pub fn panic_message<T>(work: impl FnOnce() -> T) -> String {
    let Err(payload) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)) else {
        panic!("expected a panic");
    };
    match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(payload) => payload.downcast_ref::<&str>().expect("a text payload").to_string(),
    }
}
