//! Turns a hang into a failure with a message.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// Whether this platform can start threads at all.
pub const HAS_THREADS: bool = !cfg!(target_family = "wasm");

/// How long to wait for what must happen: ample even on a loaded machine under an emulator.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// What a main thread has.
const STACK_SIZE: usize = 8 << 20;

/// Runs `work` on a new thread. If it never returns, panics with a message that names `what`.
#[track_caller]
pub fn watchdog<T: Send + 'static>(what: &str, work: impl FnOnce() -> T + Send + 'static) -> T {
    if !HAS_THREADS {
        return work();
    }
    let (running, ended) = mpsc::channel::<()>();
    let work = move || {
        let _running = running;
        work()
    };
    let thread = thread::Builder::new().name(what.into()).stack_size(STACK_SIZE).spawn(work);
    // Longer than any one wait inside `work`, whose own message says more.
    let outcome = ended.recv_timeout(2 * PATIENCE);
    assert!(outcome != Err(RecvTimeoutError::Timeout), "{what}: hangs");
    thread.expect("a thread for the test").join().unwrap_or_else(|payload| resume_unwind(payload))
}

/// Sleeps until `condition` holds, without telling any pool. Panics if it never does.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < PATIENCE, "waited in vain until {what}");
        thread::sleep(Duration::from_millis(1));
    }
}
