//! The asymmetric fence under loom, which has none. Each model picks a [`Barrier`].

use crate::sys::sync::{SeqCst, fence};
use std::cell::Cell;

/// How the system behaves in a model.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Barrier {
    /// There is no barrier, so lanes stay fenced.
    Missing,
    /// Lanes stop fencing, but the barrier is refused: only an owner's answer lets a thief in.
    Refused,
    /// The barrier works, which is the same as a full fence on both sides.
    Working,
}

// Loom runs all the threads of a model on the test's own thread.
std::thread_local!(pub(crate) static BARRIER: Cell<Barrier> = const { Cell::new(Barrier::Missing) });

#[track_caller]
pub(crate) fn light() {
    if BARRIER.get() == Barrier::Working {
        fence(SeqCst);
    }
}

pub(crate) fn is_possible() -> bool {
    BARRIER.get() != Barrier::Missing
}

pub(crate) fn request() -> bool {
    is_possible()
}

pub(crate) fn register_if_cheap() {}

pub(crate) fn register_if_requested() {}

pub(crate) fn forget_registration() {}

pub(crate) fn heavy<T>(collect: impl FnOnce() -> Option<T>) -> Option<T> {
    let collected = (BARRIER.get() == Barrier::Working).then(collect)??;
    fence(SeqCst);
    Some(collected)
}
