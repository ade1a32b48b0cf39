//! A signal among the threads of one loop.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// A flag that any thread may raise. An iterator is cloned before it runs, so a clone's is lowered.
#[derive(Default)]
pub(super) struct Flag(pub(super) AtomicBool);

impl Flag {
    #[cold]
    pub(super) fn raise(&self) {
        self.0.store(true, Relaxed);
    }

    #[inline(always)]
    pub(super) fn is_raised(&self) -> bool {
        self.0.load(Relaxed)
    }
}

impl Clone for Flag {
    fn clone(&self) -> Self {
        Self::default()
    }
}
