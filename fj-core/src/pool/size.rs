//! How many threads a pool has when nobody says.

use std::io::Write;
use std::num::NonZero;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// Java's limit too. It catches a negative number that was cast.
pub const MAX_THREADS: usize = 32_767;

static CORES: AtomicUsize = AtomicUsize::new(0);

const VARIABLES: [&str; 2] = ["FJ_NUM_THREADS", "RAYON_NUM_THREADS"];

pub(super) fn default_threads() -> usize {
    (0..VARIABLES.len()).find_map(from_variable).unwrap_or_else(count_cores)
}

/// The last count of the cores, for decisions that only affect speed.
pub(crate) fn cores() -> usize {
    NonZero::new(CORES.load(Relaxed)).map_or_else(count_cores, NonZero::get)
}

/// Respects CPU affinity and cgroup quotas, for which it reads several files.
fn count_cores() -> usize {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get).min(MAX_THREADS);
    CORES.store(cores, Relaxed);
    cores
}

/// An empty value and 0 both mean "the default", as they do for rayon.
fn from_variable(which: usize) -> Option<usize> {
    static WARNED: [AtomicBool; 2] = [const { AtomicBool::new(false) }; 2];
    let name = VARIABLES[which];
    let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
    let count = value.to_string_lossy().trim().parse().ok().filter(|&count| count <= MAX_THREADS);
    if count.is_none() && !WARNED[which].swap(true, Relaxed) {
        let problem = format_args!("is not a thread count from 1 to {MAX_THREADS}");
        _ = writeln!(std::io::stderr(), "fj: ignoring {name}={value:?}, which {problem}");
    }
    count.filter(|&count| count > 0)
}
