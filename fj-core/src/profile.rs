//! Predicts how a computation scales to more cores than you have. Needs the `profile` feature.
//!
//! [`measure`] runs it on one thread and times each strand. The *work* is the total, and the
//! *span* is the longest chain of strands that must run one after another. No number of cores can
//! beat their ratio. The method is Cilkview's (He, Leiserson and Leiserson, 2010).
//!
//! Joins and loops count as parallel. Scopes, tasks and bridged iterators count as serial, so they
//! make a prediction too low; memory bandwidth is ignored, which can make it too high. Each join
//! reads the clock, so strands under a microsecond look longer than they are.
//!
//! ```
//! let nap = || std::thread::sleep(std::time::Duration::from_millis(1));
//! let (_, profile) = fj_core::profile::measure(64, || fj_core::join(nap, nap));
//! println!("predicted on 64 cores: {:.1}x", profile.predicted_speedup(64));
//! assert!(profile.span < profile.work);
//! ```

use crate::call::{Divisible, LoopShared, Runs};
use crate::unwind::{self, finally};
use std::cell::Cell;
use std::time::{Duration, Instant};

/// What each level of forks adds to the time in which work spreads: a theft, and a share of the
/// ageing that several frames go through at once.
const STEAL: Duration = Duration::from_micros(5);

/// A loop is timed in this many pieces for each thread, which stand in for splitting by theft.
const PIECES_PER_THREAD: usize = 32;

/// What [`measure`] found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// The time on one thread.
    pub work: Duration,
    /// The time on unlimited threads, if steals were free.
    pub span: Duration,
    /// The span with the cost of each steal along it.
    pub burdened_span: Duration,
}

impl Profile {
    /// Work over span: the most cores that the computation can keep busy.
    pub fn parallelism(&self) -> f64 {
        self.work.div_duration_f64(self.span.max(Duration::from_nanos(1)))
    }

    /// The speed-up over one thread that a greedy scheduler reaches at least, by Brent's bound.
    pub fn predicted_speedup(&self, cores: usize) -> f64 {
        let (work, span) = (self.work.as_secs_f64(), self.burdened_span.as_secs_f64());
        if work == 0.0 { 1.0 } else { work / ((work - span) / cores as f64 + span) }
    }

    fn serial(time: Duration) -> Self {
        Self { work: time, span: time, burdened_span: time }
    }

    fn then(self, next: Self) -> Self {
        Self {
            work: self.work + next.work,
            span: self.span + next.span,
            burdened_span: self.burdened_span + next.burdened_span,
        }
    }

    fn beside(self, other: Self) -> Self {
        let stolen = self.burdened_span.max(other.burdened_span + STEAL);
        let serial = self.then(other);
        let burdened_span = stolen.min(serial.burdened_span);
        Self { work: serial.work, span: self.span.max(other.span), burdened_span }
    }
}

#[derive(Clone, Copy)]
struct Meter {
    threads: usize,
    /// The present branch, up to `since`.
    so_far: Profile,
    since: Instant,
}

impl Meter {
    fn read(self) -> Profile {
        self.so_far.then(Profile::serial(self.since.elapsed()))
    }
}

thread_local!(static METER: Cell<Option<Meter>> = const { Cell::new(None) });

/// Runs `work` on this thread, with its loops and sorts cut up as they are for `threads` threads.
pub fn measure<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> (T, Profile) {
    crate::limit(1, || crate::call::enter_global(|| branch(threads.max(1), work)))
}

/// Measures `work` apart from what surrounds it.
fn branch<T>(threads: usize, work: impl FnOnce() -> T) -> (T, Profile) {
    let outer =
        METER.replace(Some(Meter { threads, so_far: Profile::default(), since: Instant::now() }));
    let _restore = finally(|| METER.set(outer));
    (work(), METER.get().map(Meter::read).unwrap_or_default())
}

/// The number of threads that was given to [`measure`], if this thread is inside it.
#[inline]
pub(crate) fn simulated_threads() -> Option<usize> {
    METER.get().map(|meter| meter.threads)
}

pub(crate) fn join<RA, RB>(a: impl FnOnce() -> RA, b: impl FnOnce() -> RB) -> (RA, RB) {
    let meter = METER.get().expect("inside `measure`");
    let before = meter.read();
    let (a, left) = branch(meter.threads, || unwind::catch(a));
    let (b, right) = branch(meter.threads, || unwind::catch(b));
    METER.set(Some(Meter {
        so_far: before.then(left.beside(right)),
        since: Instant::now(),
        ..meter
    }));
    a.and_then(|a| Ok((a, b?))).unwrap_or_else(|payload| std::panic::resume_unwind(payload))
}

pub(crate) fn divide<W: Divisible, R: Send>(
    threads: usize,
    work: W,
    block: usize,
    runs: &dyn Runs<W, R>,
) -> R {
    let (len, block) = (work.len(), block.max(1));
    let piece = block.max(len / threads.saturating_mul(PIECES_PER_THREAD));
    let shared = LoopShared::new(block, runs);
    Pieces { shared, runs, block, piece }.run(work, 0, len)
}

struct Pieces<'a, W, R> {
    shared: LoopShared<'a, W, R>,
    runs: &'a dyn Runs<W, R>,
    block: usize,
    piece: usize,
}

impl<W: Divisible, R: Send> Pieces<'_, W, R> {
    fn run(&self, mut work: W, start: usize, end: usize) -> R {
        if end - start <= self.piece {
            return self.shared.run_here(work, start, end);
        }
        let middle = start + (end - start).div_ceil(self.block) / 2 * self.block;
        let front = work.split_front(middle - start);
        let (left, right) = join(|| self.run(front, start, middle), || self.run(work, middle, end));
        self.runs.combine(left, right)
    }
}
