//! The synchronisation primitives: std's, or loom's when the models are checked.

#[cfg(loom)]
mod checked;
#[cfg(loom)]
mod deque;
#[cfg(loom)]
mod weaken;

#[cfg(loom)]
use loom as backend;
#[cfg(not(loom))]
use std as backend;

use std::sync::{PoisonError, TryLockError};

pub(crate) use backend::sync::{Condvar, MutexGuard};
pub(crate) use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
#[cfg(loom)]
pub(crate) use {
    checked::{AtomicBool, AtomicPtr, AtomicUsize, UnsafeCell, fence},
    deque::{Stealer, Worker},
    weaken::keeps,
};
#[cfg(not(loom))]
pub(crate) use {
    crossbeam_deque::{Stealer, Worker},
    std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize, fence},
};

/// A mutex without poisoning: no panic can leave the scheduler's guarded state half changed.
#[derive(Default)]
pub(crate) struct Mutex<T>(backend::sync::Mutex<T>);

impl<T> Mutex<T> {
    #[inline]
    pub(crate) fn new(value: T) -> Self {
        Self(backend::sync::Mutex::new(value))
    }

    #[inline]
    pub(crate) fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self) -> &mut T {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn try_lock(&self) -> Option<MutexGuard<'_, T>> {
        match self.0.try_lock() {
            Ok(guard) => Some(guard),
            Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        }
    }
}

/// std's cell with the interface of loom's, which checks each access for a race.
#[cfg(not(loom))]
pub(crate) struct UnsafeCell<T>(std::cell::UnsafeCell<T>);

#[cfg(not(loom))]
impl<T> UnsafeCell<T> {
    #[inline(always)]
    pub(crate) fn new(value: T) -> Self {
        Self(std::cell::UnsafeCell::new(value))
    }

    #[inline(always)]
    pub(crate) fn with_mut<R>(&self, access: impl FnOnce(*mut T) -> R) -> R {
        access(self.0.get())
    }
}

/// Declares a thread-local with no destructor, which stays usable while its thread exits.
macro_rules! plain_thread_local {
    ($(#[$doc:meta])* static $name:ident: $type:ty = $value:expr;) => {
        #[cfg(not(loom))]
        std::thread_local!($(#[$doc])* static $name: $type = const { $value });
        #[cfg(loom)]
        loom::thread_local!($(#[$doc])* static $name: $type = $value);
    };
}
pub(crate) use plain_thread_local;
