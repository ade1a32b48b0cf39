//! Carrying panics from one thread to another.

use std::any::Any;
use std::mem::DropGuard;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// What a panic carries.
pub(crate) type Payload = Box<dyn Any + Send>;

/// Runs `work` and catches its panic. Whoever gets the payload hands it on to the caller, so
/// broken invariants are no more visible than in serial code.
#[inline(always)]
pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Payload> {
    catch_unwind(AssertUnwindSafe(work))
}

/// Runs `work`, whose panic has nowhere to go. The panic hook has already printed it.
pub(crate) fn contain(work: impl FnOnce()) {
    if let Err(payload) = catch(work) {
        discard(payload);
    }
}

/// Drops a value whose destructor may panic, even with a payload whose destructor panics too.
pub(crate) fn discard<T>(value: T) {
    if let Err(payload) = catch(|| drop(value))
        && let Err(endless) = catch(|| drop(payload))
    {
        std::mem::forget(endless);
    }
}

/// The message of a panic, if it has one.
pub(crate) fn message(payload: &Payload) -> &str {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    owned.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or("(not a string)")
}

/// Runs scheduler code during which other threads borrow from this stack, so that a bug in it
/// ends the process rather than frees that memory.
pub(crate) fn never<T>(work: impl FnOnce() -> T) -> T {
    let abort = finally(|| {
        // Loom unwinds its threads to report a failure.
        if !cfg!(loom) {
            std::process::abort();
        }
    });
    let result = work();
    std::mem::forget(abort);
    result
}

/// Runs `last` when the result is dropped.
#[inline(always)]
pub(crate) fn finally(last: impl FnOnce()) -> impl Drop {
    DropGuard::new((), |()| last())
}
