//! Lets a closure that must be `Sync` reach a value that is not even `Send`.
#![allow(unsafe_code)]

/// A value that only the thread which stored it can see. The raw pointer keeps it from moving to,
/// and being dropped on, another thread.
pub(super) struct Home<T> {
    thread: *const u8,
    value: T,
}

// SAFETY: through a shared reference, other threads only compare `thread`, which never changes.
unsafe impl<T> Sync for Home<T> {}

impl<T> Home<T> {
    #[inline]
    pub(super) fn new(value: T) -> Self {
        Self { thread: this_thread(), value }
    }

    /// The value, if this is its thread.
    #[inline]
    pub(super) fn get(&self) -> Option<&T> {
        if self.thread == this_thread() { Some(&self.value) } else { None }
    }

    #[inline]
    pub(super) fn into_inner(self) -> T {
        self.value
    }
}

/// An address that no other live thread has. A `Home` lives on its thread's stack, so that thread
/// is alive.
#[inline]
fn this_thread() -> *const u8 {
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(std::ptr::from_ref)
}
