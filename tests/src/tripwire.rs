//! Makes a closure panic at a chosen stage of an algorithm.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Counts calls, and panics at one of them.
pub struct Tripwire {
    calls: AtomicUsize,
    fatal: usize,
}

impl Tripwire {
    /// One that only counts.
    pub fn disarmed() -> Self {
        Self { calls: AtomicUsize::new(0), fatal: usize::MAX }
    }

    /// Counts a call.
    pub fn step(&self) {
        if self.calls.fetch_add(1, Relaxed) == self.fatal {
            crate::fail("tripped");
        }
    }

    /// The calls so far.
    pub fn calls(&self) -> usize {
        self.calls.load(Relaxed)
    }

    /// Runs `work`, which must pass on the panic if there is one, and otherwise return.
    #[track_caller]
    pub fn expect_around(&self, work: impl FnOnce()) {
        let panic = catch_unwind(AssertUnwindSafe(work)).err();
        let message = panic.map(|payload| payload.downcast_ref::<&str>().copied());
        assert_eq!(message, (self.calls() > self.fatal).then_some(Some("tripped")));
    }

    /// Has `run` panic after each of these thousandths of its calls, and then at its last.
    pub fn at_stages(permilles: &[usize], run: impl Fn(&Self)) {
        let calls_until = |fatal| {
            let wire = Self { fatal, ..Self::disarmed() };
            run(&wire);
            wire.calls()
        };
        let mut total = calls_until(usize::MAX);
        for permille in permilles.iter().chain([&1000]) {
            // Threads that stop each other early make the number of calls vary from run to run.
            loop {
                let fatal = (total - 1) * permille / 1000;
                match calls_until(fatal) {
                    fewer if fewer <= fatal => total = fewer,
                    _ => break,
                }
            }
        }
    }
}
