//! Bounded waiting: spinning, and naps that grow.

use std::time::{Duration, Instant};

/// Each look at a busy lane costs its owner a cache miss, so looks are spaced out.
const BETWEEN_LOOKS: Duration = Duration::from_nanos(500);

/// A span of time in which a thread polls rather than parks.
pub(crate) struct Spin {
    budget: Duration,
    started: Option<Instant>,
}

impl Spin {
    /// For about what it costs to park and be woken, which at most doubles the price of a wait.
    pub(crate) fn new() -> Self {
        Self::lasting(Duration::from_micros(50))
    }

    /// For a look between naps: time for a frame to age and for its owner to be forced to fence.
    pub(crate) fn glance() -> Self {
        Self::lasting(Duration::from_micros(15))
    }

    fn lasting(budget: Duration) -> Self {
        Self { budget, started: None }
    }

    /// Pauses before the next look, or until `ready`. Returns false once the time is up.
    pub(crate) fn pause(&mut self, ready: impl Fn() -> bool) -> bool {
        if cfg!(loom) {
            return false;
        }
        let now = Instant::now();
        if now - *self.started.get_or_insert(now) >= self.budget {
            return false;
        }
        while !ready() && now.elapsed() < BETWEEN_LOOKS {
            std::hint::spin_loop();
        }
        true
    }
}

/// Waits for a thread that, if it is running, is a few instructions from making `ready` true.
pub(crate) fn briefly(ready: impl Fn() -> bool) -> bool {
    /// Time for a cache line to cross the machine and come back.
    const ROUND_TRIP: Duration = Duration::from_micros(1);
    let mut spin = Spin::lasting(ROUND_TRIP);
    #[cfg(loom)]
    super::barrier::let_owner_answer(&ready);
    while !ready() {
        if !spin.pause(&ready) {
            return false;
        }
    }
    true
}

/// The lengths of successive naps.
pub(crate) struct Naps {
    next: Duration,
}

impl Naps {
    /// Linux rounds shorter timers up to about this.
    const FIRST: Duration = Duration::from_micros(50);
    /// The longest that forked work goes unnoticed. A nap costs about 1% of this in CPU time.
    const LONGEST: Duration = Duration::from_millis(1);

    pub(crate) fn new() -> Self {
        Self { next: Self::FIRST }
    }

    pub(crate) fn next(&mut self) -> Duration {
        let nap = self.next;
        self.next = (nap * 2).min(Self::LONGEST);
        nap
    }

    /// Whether the wait has gone on long enough to be worth a system call that ends the naps.
    pub(crate) fn are_longest(&self) -> bool {
        cfg!(loom) || self.next == Self::LONGEST
    }
}
