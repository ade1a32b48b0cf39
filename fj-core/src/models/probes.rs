//! What models use to observe the scheduler.
#![allow(unsafe_code)]

use crate::sys::sync::{Condvar, Mutex, UnsafeCell};
use std::sync::Arc;

/// A counter in ordinary memory. Loom fails a model in which two uses are not ordered.
#[derive(Clone)]
pub(super) struct Plain(Arc<loom::cell::Cell<usize>>);

// SAFETY: loom runs one thread at a time, and reports what would have been a race.
unsafe impl Send for Plain {}
// SAFETY: as above.
unsafe impl Sync for Plain {}

impl Plain {
    #[allow(clippy::arc_with_non_send_sync)]
    pub(super) fn new() -> Self {
        Self(Arc::new(loom::cell::Cell::new(0)))
    }

    pub(super) fn bump(&self) {
        self.0.set(self.get() + 1);
    }

    pub(super) fn get(&self) -> usize {
        self.0.get()
    }

    /// A value that bumps this counter when it is dropped.
    pub(super) fn token(&self) -> Token {
        Token { drops: self.clone(), _contents: UnsafeCell::new(()) }
    }
}

pub(super) struct Token {
    drops: Plain,
    _contents: UnsafeCell<()>,
}

impl Drop for Token {
    fn drop(&mut self) {
        self.drops.bump();
    }
}

/// A wait that the scheduler knows nothing of, like a long stretch of serial code.
#[derive(Clone, Default)]
pub(super) struct Gate(Arc<(Mutex<bool>, Condvar)>);

impl Gate {
    pub(super) fn open(&self) {
        *self.0.0.lock() = true;
        self.0.1.notify_all();
    }

    pub(super) fn wait(&self) {
        let mut is_open = self.0.0.lock();
        while !*is_open {
            is_open = self.0.1.wait(is_open).unwrap();
        }
    }

    pub(super) fn opener(&self) -> impl FnOnce() + Send + use<> {
        let gate = self.clone();
        move || gate.open()
    }
}

impl std::task::Wake for Gate {
    fn wake(self: Arc<Self>) {
        self.open();
    }
}
