//! The pool that work runs in when its thread is in no other.

use super::Registry;
use super::builder::Config;
use arc_swap::ArcSwapOption;
use std::sync::Arc;

/// Reading this writes no shared memory, so callers on many threads do not slow each other.
static GLOBAL: ArcSwapOption<Registry> = ArcSwapOption::const_empty();

#[inline]
pub(crate) fn with_global<T>(reader: impl FnOnce(&Arc<Registry>) -> T) -> T {
    let mut global = GLOBAL.load();
    if global.is_none() {
        install_default();
        global = GLOBAL.load();
    }
    reader(global.as_ref().expect("never emptied").in_this_process())
}

#[cold]
fn install_default() {
    let default = Registry::new(super::size::default_threads(), Arc::new(Config::default()));
    GLOBAL.compare_and_swap(&None::<Arc<Registry>>, Some(default));
}

/// Makes `pool` the global one. The old one finishes what it has accepted.
pub(super) fn replace(pool: Arc<Registry>) {
    if let Some(old) = GLOBAL.swap(Some(pool)) {
        old.in_this_process().shut_down();
    }
}
