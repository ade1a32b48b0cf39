//! Tells a child of `fork()`, which has none of its parent's threads, from that parent.
#![allow(unsafe_code)]

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

static GENERATION: AtomicUsize = AtomicUsize::new(0);

/// Differs between a process and its children, once [`watch`] has been called.
#[inline]
pub(crate) fn generation() -> usize {
    GENERATION.load(Relaxed)
}

/// Makes every later `fork()` start a new generation.
pub(crate) fn watch() {
    #[cfg(all(unix, not(target_os = "emscripten"), not(miri)))]
    {
        use std::sync::atomic::AtomicBool;
        use std::sync::atomic::Ordering::{Acquire, Release};

        extern "C" fn in_child() {
            GENERATION.fetch_add(1, Relaxed);
            super::barrier::forget_registration();
        }
        // A `Once` that another thread is running would never finish in a child. Registering
        // twice is harmless.
        static WATCHING: AtomicBool = AtomicBool::new(false);
        if !WATCHING.load(Acquire) {
            // SAFETY: the handler only writes atomics, which is async-signal-safe.
            unsafe { libc::pthread_atfork(None, None, Some(in_child)) };
            WATCHING.store(true, Release);
        }
    }
}
