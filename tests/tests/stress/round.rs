//! One round: some pools, and some outside threads that run programs on them.

use crate::parallel::Call;
use crate::program::Generator;
use crate::serial;
use crate::value::Value;
use fastrand::Rng;
use fj_core::{Order, Pool, PoolBuilder, current_num_threads, current_thread_index};
use fj_tests::{HAS_THREADS, PATIENCE, wait_until};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// Whether each thread index of a pool is in use.
type Indices = Arc<[AtomicBool]>;

/// Where a program runs: in one pool, with the round's others in reach.
#[derive(Clone)]
pub struct Site {
    pools: Arc<[(Pool, Indices)]>,
    indices: Indices,
}

impl Site {
    pub fn enter(&self, pool: usize) -> (&Pool, Self) {
        let (pool, indices) = &self.pools[pool];
        (pool, Self { indices: Arc::clone(indices), ..self.clone() })
    }

    /// The site of a new pool of `threads`.
    pub fn with_indices(&self, threads: usize) -> Self {
        Self { indices: indices(threads), ..self.clone() }
    }

    /// Runs `work`, and checks that no other thread has this one's index meanwhile.
    pub fn holding_index(&self, work: impl FnOnce()) {
        assert_eq!(current_num_threads(), self.indices.len(), "work ran in the wrong pool");
        let Some(index) = current_thread_index() else { return work() };
        assert!(!self.indices[index].swap(true, Relaxed), "two threads hold index {index}");
        work();
        self.indices[index].store(false, Relaxed);
    }
}

fn indices(threads: usize) -> Indices {
    (0..threads).map(|_| AtomicBool::new(false)).collect()
}

/// A pool that does not print the planned failures of detached tasks.
pub fn quiet_pool(threads: usize) -> PoolBuilder {
    Pool::builder().threads(threads).on_panic(drop)
}

fn random_pool(random: &mut Rng) -> PoolBuilder {
    let threads = random.choice([1, 1, 2, 2, 3, 4, 8, 17, 64]).expect("a size");
    let order = if random.bool() { Order::Lifo } else { Order::Fifo };
    let builder = quiet_pool(threads).order(order);
    match random.u8(..6) {
        0 if HAS_THREADS => builder.thread_name(|index| format!("stress-{index}")),
        1 => builder.max_spare_threads(random.usize(..3)),
        _ => builder,
    }
}

pub fn play(seed: u64) {
    let random = &mut Rng::with_seed(seed);
    random_pool(random).replace_global().expect("a valid pool");
    let pools = (0..random.usize(1..=3)).map(|_| {
        let pool = random_pool(random).build().expect("a valid pool");
        let indices = indices(pool.threads());
        (pool, indices)
    });
    let site = Site { pools: pools.collect(), indices: indices(Pool::global().threads()) };

    let callers = random.choice([1, 2, 3, 6, 16]).expect("a count");
    let mut generator = Generator { random, pools: site.pools.len(), next_id: 0 };
    std::thread::scope(|threads| {
        for _ in 0..callers {
            let (programs, site) =
                ([5, 30, 300 / callers].map(|size| generator.program(size)), &site);
            let call_each = move || {
                for program in programs {
                    assert_eq!(Call::new(&program, site).outcome(), serial::run(&program));
                }
            };
            if HAS_THREADS { _ = threads.spawn(call_each) } else { call_each() }
        }
    });

    let pools = || site.pools.iter().map(|(pool, _)| pool);
    // Detached tasks may still be calling from pool to pool, and each holds a value.
    wait_until("every value is dropped", || {
        pools()
            .chain([Pool::global()])
            .for_each(|pool| _ = pool.await_quiescence(Duration::from_millis(1)));
        Value::alive() <= 0
    });
    pools().for_each(Pool::shutdown);
    pools().for_each(|pool| assert!(pool.await_termination(PATIENCE), "{pool:?} does not end"));
    assert!(Pool::global().await_quiescence(PATIENCE), "{:?} stays busy", Pool::global());
    assert_eq!(Value::alive(), 0, "a value was dropped twice");
}
