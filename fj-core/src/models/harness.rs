//! Runs a model, and sets its stage.

use crate::Pool;
use crate::pool::Registry;
use crate::steal::{Miss, force_fences};
use crate::sys::barrier::{self, BARRIER, Barrier};
use crate::thread::{Admission, Presence};
use loom::thread::JoinHandle;
use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Once};

/// Far more than any model takes, so that only a livelock gets here.
const MAX_STEPS: usize = 5000;

/// In words. Loom's default is too small for a debug build.
const STACK_SIZE: usize = 1 << 15;

/// Checks `model` with up to `preemptions` of them. It returns whether it got to the situation
/// that it is about, which some schedule must.
pub(super) fn check(barrier: Barrier, preemptions: usize, model: fn() -> bool) {
    exit_on_panic();
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound.get_or_insert(preemptions);
    builder.max_branches = MAX_STEPS;
    let counts = Arc::new([AtomicUsize::new(0), AtomicUsize::new(0)]);
    let shared = Arc::clone(&counts);
    builder.check(move || {
        barrier::install(barrier);
        let counts = Arc::clone(&shared);
        spawn(move || counts[usize::from(model())].fetch_add(1, Relaxed));
    });
    let [missed, reached] = counts.each_ref().map(|count| count.load(Relaxed));
    println!("{reached} of {} schedules are on target", missed + reached);
    assert!(reached > 0, "no schedule reaches what the model is about");
}

/// The scheduler catches panics, and loom cannot unwind it, so the first one ends the run.
fn exit_on_panic() {
    // Loom wraps the hook, to keep from it the panics with which it ends its threads.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        std::panic::set_hook(Box::new(|panic| {
            let model = std::thread::current();
            _ = writeln!(std::io::stderr(), "\n{} {panic}", model.name().unwrap_or("a model"));
            std::process::exit(1);
        }));
    });
}

/// Declares a test for each of the barrier settings under which a model is checked.
macro_rules! models {
    ($($model:ident: $($barrier:ident $preemptions:literal),+;)+) => {$(
        mod $model {$(
            #[test]
            #[allow(non_snake_case)]
            fn $barrier() {
                use crate::{models::harness::check, sys::barrier::Barrier};
                check(Barrier::$barrier, $preemptions, super::$model);
            }
        )+}
    )+};
}
pub(super) use models;

pub(super) fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    loom::thread::Builder::new().stack_size(STACK_SIZE).spawn(work).unwrap()
}

pub(super) fn pool_of(threads: usize) -> Pool {
    Pool::builder().threads(threads).max_spare_threads(0).build().unwrap()
}

/// Shuts `pool` down in just one schedule.
pub(super) fn wind_up(pool: Pool) {
    loom::skip_branch();
    drop(pool);
}

/// A pool that starts no worker, because its only seat is taken. The model's threads play the parts.
pub(super) struct Stage {
    pub(super) pool: Pool,
    pub(super) registry: Arc<Registry>,
}

impl Stage {
    pub(super) fn new() -> Self {
        let pool = pool_of(1);
        let registry = pool.with(Arc::clone);
        assert_eq!(registry.seats.try_take(0), Some(0));
        Self { pool, registry }
    }

    /// Runs `work` in the pool, on the first vacant lane.
    pub(super) fn enter<T>(&self, work: impl FnOnce() -> T) -> T {
        Presence::visit(&self.registry, Admission::Honorary(0), |_| work())
    }

    /// The same on a new thread.
    pub(super) fn spawn<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> JoinHandle<T> {
        let registry = Arc::clone(&self.registry);
        spawn(move || Presence::visit(&registry, Admission::Honorary(0), |_| work()))
    }

    /// Runs `victim` while a thief makes some `attempts` on it. Returns how many succeeded.
    /// Where there is a barrier, the victim starts fence-free.
    pub(super) fn rob(&self, attempts: usize, victim: impl FnOnce()) -> usize {
        self.enter(|| {
            crate::join(|| (), || ());
            let thief = self.spawn(move || (0..attempts).filter(|_| try_to_steal()).count());
            victim();
            thief.join().unwrap()
        })
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        loom::skip_branch();
        self.registry.seats.release(0);
    }
}

/// Makes one attempt on the first lane, as a worker would, and runs the loot.
pub(super) fn try_to_steal() -> bool {
    Presence::expect(|thief| match thief.pool.lanes.get(0).steal(thief) {
        Ok(loot) => {
            loot.run(thief, || ());
            true
        }
        Err(miss) => {
            if miss == Miss::Unanswered && BARRIER.get() == Barrier::Working {
                force_fences(thief.pool);
            } else if miss != Miss::Nothing {
                loom::thread::yield_now();
            }
            false
        }
    })
}
