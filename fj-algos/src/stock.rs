//! Working memory that passes from task to task, so that there is only as much as there are threads.

use std::sync::{Mutex, MutexGuard};

/// Tools that nobody is using. The last one put back comes out first, since it is still in a cache.
pub(crate) struct Stock<T>(Mutex<Vec<T>>);

impl<T> Stock<T> {
    pub(crate) fn new() -> Self {
        Self(Mutex::default())
    }

    pub(crate) fn take(&self) -> Option<T> {
        self.idle().pop()
    }

    pub(crate) fn put_back(&self, tool: T) {
        self.idle().push(tool);
    }

    pub(crate) fn into_vec(self) -> Vec<T> {
        std::mem::take(&mut self.idle())
    }

    fn idle(&self) -> MutexGuard<'_, Vec<T>> {
        self.0.lock().expect("nothing panics under this lock")
    }
}
