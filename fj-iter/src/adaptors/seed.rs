//! Where the per-thread values of `fold`, `map_init` and their kin come from.

use std::sync::{Mutex, PoisonError};

/// A maker of starting values.
pub trait Seed: Send + Sync {
    /// What it makes.
    type Value;

    /// A new value.
    fn make(&self) -> Self::Value;

    /// The same for a thread that needs many, and so keeps a `cache`.
    #[inline]
    fn make_again(&self, _cache: &mut Option<Self::Value>) -> Self::Value {
        self.make()
    }
}

impl<T, F: Fn() -> T + Send + Sync> Seed for F {
    type Value = T;

    #[inline]
    fn make(&self) -> T {
        self()
    }
}

/// A value to clone. The lock lets threads do so even if it is not `Sync`.
#[derive(Debug)]
pub struct Template<T>(Mutex<T>);

impl<T> Template<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }
}

impl<T: Clone> Template<T> {
    fn copy(&self) -> T {
        // A `clone` that panicked has left the original as it was.
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl<T: Clone> Clone for Template<T> {
    fn clone(&self) -> Self {
        Self::new(self.copy())
    }
}

impl<T: Clone + Send> Seed for Template<T> {
    type Value = T;

    fn make(&self) -> T {
        self.copy()
    }

    #[inline]
    fn make_again(&self, cache: &mut Option<T>) -> T {
        cache.get_or_insert_with(|| self.copy()).clone()
    }
}
