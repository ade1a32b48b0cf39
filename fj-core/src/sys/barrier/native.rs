//! When to register for the process-wide barrier, and who may call it.

use super::os;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize, compiler_fence, fence};

const UNREGISTERED: u8 = 0;
const REGISTERING: u8 = 1;
const READY: u8 = 2;
const REFUSED: u8 = 3;

/// Registering takes milliseconds once a process has threads, so an idle worker does it. If none
/// is idle, a busy thread does after this many requests, when fences have cost as much.
const REQUESTS_WORTH_REGISTERING: usize = 20_000;

static STATE: AtomicU8 = AtomicU8::new(if os::SUPPORTED { UNREGISTERED } else { REFUSED });
static REQUESTS: AtomicUsize = AtomicUsize::new(0);
static IN_USE: AtomicBool = AtomicBool::new(false);

#[inline(always)]
pub(crate) fn light() {
    compiler_fence(SeqCst);
}

/// Whether [`heavy`] works now or may later.
pub(crate) fn is_possible() -> bool {
    os::SUPPORTED && STATE.load(Relaxed) != REFUSED
}

/// Whether [`heavy`] works. If it is only unregistered, asks for that to change.
pub(crate) fn request() -> bool {
    if STATE.load(Relaxed) == UNREGISTERED {
        match REQUESTS.fetch_add(1, Relaxed) {
            0 => register_if_cheap(),
            REQUESTS_WORTH_REGISTERING.. => register(),
            _ => {}
        }
    }
    STATE.load(Acquire) == READY
}

/// Registers if this is the process's only thread, when it takes a microsecond.
pub(crate) fn register_if_cheap() {
    if STATE.load(Relaxed) == UNREGISTERED && os::registering_is_cheap() {
        register();
    }
}

/// Registers if a thread has asked. For threads with time to spare.
pub(crate) fn register_if_requested() {
    if STATE.load(Relaxed) == UNREGISTERED && REQUESTS.load(Relaxed) > 0 {
        register();
    }
}

fn register() {
    if STATE.compare_exchange(UNREGISTERED, REGISTERING, Relaxed, Relaxed).is_ok() {
        STATE.store(if os::register() { READY } else { REFUSED }, Release);
    }
}

/// The manual does not promise that a child of `fork()` inherits the registration.
#[cfg(all(unix, not(target_os = "emscripten"), not(miri)))]
pub(crate) fn forget_registration() {
    STATE.store(if os::SUPPORTED { UNREGISTERED } else { REFUSED }, Relaxed);
    IN_USE.store(false, Relaxed);
}

/// Calls `collect`, fences every thread of the process, and returns what was collected.
///
/// Linux serialises these calls machine-wide, so only one thread makes one at a time. Returns
/// `None` if another is doing so, or the system refuses.
pub(crate) fn heavy<T>(collect: impl FnOnce() -> Option<T>) -> Option<T> {
    if STATE.load(Acquire) != READY || IN_USE.swap(true, Relaxed) {
        return None;
    }
    let collected = collect().filter(|_| {
        fence(SeqCst);
        let done = os::fence_all_threads();
        fence(SeqCst);
        if !done {
            // A seccomp filter has arrived: each lane now fences from its next operation on.
            STATE.store(REFUSED, Relaxed);
        }
        done
    });
    IN_USE.store(false, Relaxed);
    collected
}
