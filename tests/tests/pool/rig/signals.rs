//! Ways for threads to meet and be counted, of which the pool knows nothing.

use fj_tests::wait_until;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// Gives other threads the time to do what they must not, or to fall asleep.
pub fn linger() {
    std::thread::sleep(Duration::from_millis(20));
}

/// A count that its clones share.
#[derive(Clone, Default)]
pub struct Counter(Arc<AtomicUsize>);

impl Counter {
    /// Adds one, and returns the count before.
    pub fn bump(&self) -> usize {
        self.0.fetch_add(1, SeqCst)
    }

    /// A closure that adds one.
    pub fn bumper(&self) -> impl Fn() + Send + Sync + use<> {
        let counter = self.clone();
        move || _ = counter.bump()
    }

    pub fn get(&self) -> usize {
        self.0.load(SeqCst)
    }

    #[track_caller]
    pub fn await_count(&self, count: usize) {
        wait_until(&format!("the count is {count}"), || self.get() >= count);
    }
}

/// Holds threads until it is opened. Its clones are the same gate.
#[derive(Clone, Default)]
pub struct Gate {
    opened: Arc<OnceLock<()>>,
    arrivals: Counter,
}

impl Gate {
    pub fn pass(&self) {
        self.arrivals.bump();
        self.opened.wait();
    }

    /// A closure that passes the gate.
    pub fn passer(&self) -> impl Fn() + Send + Sync + use<> {
        let gate = self.clone();
        move || gate.pass()
    }

    pub fn open(&self) {
        self.opened.get_or_init(|| ());
    }

    #[track_caller]
    pub fn await_arrivals(&self, count: usize) {
        self.arrivals.await_count(count);
    }
}

/// Records the most threads that were ever inside it at once.
#[derive(Clone, Default)]
pub struct Gauge(Arc<(AtomicUsize, AtomicUsize)>);

impl Gauge {
    /// Stays inside for long enough that others would come.
    pub fn visit(&self) {
        let (inside, peak) = &*self.0;
        peak.fetch_max(inside.fetch_add(1, SeqCst) + 1, SeqCst);
        std::thread::sleep(Duration::from_millis(1));
        inside.fetch_sub(1, SeqCst);
    }

    #[track_caller]
    pub fn assert_at_most(&self, most: usize) {
        let peak = self.0.1.load(SeqCst);
        assert!((1..=most).contains(&peak), "{peak} threads ran at once, with {most} allowed");
    }
}
