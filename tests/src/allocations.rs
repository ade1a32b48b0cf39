//! Measures heap use. The counts cover the process, so a test that reads them runs alone in it.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

static LIVE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

/// The system allocator with a count of bytes; install it with `#[global_allocator]`.
pub struct CountingAllocator;

impl CountingAllocator {
    /// Bytes allocated and not yet freed.
    pub fn live() -> usize {
        LIVE.load(Relaxed)
    }

    /// Runs `work`, and returns the most bytes that it held at once beside its result.
    pub fn peak_during<T>(work: impl FnOnce() -> T) -> (usize, T) {
        let before = Self::live();
        PEAK.store(before, Relaxed);
        let result = work();
        (PEAK.load(Relaxed).saturating_sub(before), result)
    }
}

// SAFETY: every request goes unchanged to `System`.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(LIVE.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        // SAFETY: the caller's contract is `System`'s.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LIVE.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller's contract is `System`'s.
        unsafe { System.dealloc(block, layout) }
    }
}
