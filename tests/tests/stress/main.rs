//! Random programs on random pools, checked against a serial run.
//!
//! `FJ_STRESS_SECONDS` says for how long, and `FJ_STRESS_SEED` where to start. Each round takes
//! the next seed, which fixes its pools and programs, though not the threads' timing.
//! `FJ_STRESS_ROUNDS=1` keeps replaying the first.

mod parallel;
mod program;
mod round;
mod serial;
mod value;

use fj_tests::{CountingAllocator, watchdog};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// Room for the global pool and for queues that await reclamation. It does not grow with time,
/// so a long run shows the smallest leak.
const MOST_BYTES_BETWEEN_ROUNDS: usize = 4 << 20;

static SEED: AtomicU64 = AtomicU64::new(0);

fn setting(name: &str, default: u64) -> u64 {
    let Some(text) = std::env::var_os(name) else { return default };
    let number = text.to_str().and_then(|text| text.parse().ok());
    number.unwrap_or_else(|| panic!("{name}={text:?} is not a whole number"))
}

/// Planned failures bypass the hook, so any panic that reaches it is a fault. It ends the process,
/// since the pool might otherwise discard it in favour of a planned one.
fn exit_on_panic() {
    use std::io::Write;
    std::panic::set_hook(Box::new(|panic| {
        let (seed, trace) = (SEED.load(Relaxed), std::backtrace::Backtrace::capture());
        let replay = format!("FJ_STRESS_SEED={seed} FJ_STRESS_ROUNDS=1 cargo test --test stress");
        _ = writeln!(std::io::stderr(), "{panic}\n{trace}\nreplay with: {replay}");
        std::process::exit(1);
    }));
}

fn play(seed: u64) {
    SEED.store(seed, Relaxed);
    watchdog("the round", move || round::play(seed));
}

/// Rounds that reach a pool out of spare threads, a limit full of waiters, and a waiter with no seat.
const HARD_SEEDS: [u64; 4] = [2457, 5937, 1_009_623, 1_018_851];

#[test]
fn random_programs_match_their_serial_runs() {
    let seconds = setting("FJ_STRESS_SECONDS", 3);
    let (first_seed, rounds) =
        (setting("FJ_STRESS_SEED", 0), setting("FJ_STRESS_ROUNDS", u64::MAX));
    exit_on_panic();
    for seed in HARD_SEEDS {
        play(seed);
    }
    let (started, mut played, mut most_bytes) = (Instant::now(), 0, 0);
    while played == 0 || started.elapsed().as_secs() < seconds {
        play(first_seed.wrapping_add(played % rounds.max(1)));
        most_bytes = most_bytes.max(CountingAllocator::live());
        assert!(most_bytes < MOST_BYTES_BETWEEN_ROUNDS, "{most_bytes} bytes outlive their rounds");
        played += 1;
    }
    println!("{played} rounds from seed {first_seed}; at most {most_bytes} bytes between rounds");
}
