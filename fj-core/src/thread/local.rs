//! The thread-local references. Each points into the thread's own stack, for the length of a call.
#![allow(unsafe_code)]

use super::{Context, Presence};
use crate::pool::Worker;
use crate::steal::OwnedLane;
use crate::sys::sync::plain_thread_local;
use crate::unwind::finally;
use std::cell::Cell;
use std::ptr;
use std::sync::Arc;

struct Local {
    /// The presence's lane again, because `join` cannot afford a second load.
    lane: Cell<*const OwnedLane>,
    presence: Cell<*const Presence<'static>>,
    context: Cell<*const Arc<Context>>,
    worker: Cell<*const Worker>,
    hints: Cell<Option<Hints>>,
}

plain_thread_local! {
    static LOCAL: Local = Local {
        lane: Cell::new(ptr::null()),
        presence: Cell::new(ptr::null()),
        context: Cell::new(ptr::null()),
        worker: Cell::new(ptr::null()),
        hints: Cell::new(None),
    };
}

/// Which of the references to use.
type Field<T> = fn(&Local) -> &Cell<*const T>;

#[inline(always)]
fn get<T>(field: Field<T>) -> *const T {
    LOCAL.with(|local| field(local).get())
}

/// Makes `field` point to `value` until the guard is dropped.
#[inline(always)]
fn set<T>(field: Field<T>, value: *const T) -> impl Drop {
    let before = LOCAL.with(|local| field(local).replace(value));
    finally(move || LOCAL.with(|local| field(local).set(before)))
}

#[inline(always)]
fn read<T, R>(field: Field<T>, reader: impl FnOnce(Option<&T>) -> R) -> R {
    // SAFETY: a field is non-null only inside a call that borrows its target, or for a static
    // target. This call is nested in that one, and `reader` cannot keep the reference.
    reader(unsafe { get(field).as_ref() })
}

#[inline(always)]
fn address<T>(value: Option<&T>) -> *const T {
    value.map_or(ptr::null(), ptr::from_ref)
}

/// Reads this thread's lane, which it has while it is in a pool.
#[inline(always)]
pub(crate) fn with_lane<R>(reader: impl FnOnce(Option<&OwnedLane>) -> R) -> R {
    read(|local| &local.lane, reader)
}

/// Reads this thread's identity as one of a pool's own threads.
pub(crate) fn with_worker<R>(reader: impl FnOnce(Option<&Worker>) -> R) -> R {
    read(|local| &local.worker, reader)
}

/// Runs `work` with that identity.
pub(crate) fn work_as(worker: &Worker, work: impl FnOnce()) {
    let _restore = set(|local| &local.worker, worker);
    work();
}

impl Presence<'_> {
    /// Reads this thread's innermost presence.
    #[inline(always)]
    pub(crate) fn with<R>(reader: impl FnOnce(Option<&Presence<'_>>) -> R) -> R {
        // The reader accepts any lifetime, so it cannot take advantage of `'static`.
        read(|local| &local.presence, reader)
    }

    /// Runs `work` with `presence` as this thread's innermost.
    #[inline]
    pub(crate) fn install<R>(presence: Option<&Self>, work: impl FnOnce() -> R) -> R {
        let _restore = set(|local| &local.presence, address(presence).cast());
        let _restore = set(|local| &local.lane, address(presence.map(|presence| &*presence.lane)));
        work()
    }
}

impl Presence<'static> {
    /// Leaves this presence and that identity in place for the rest of the thread's life.
    pub(crate) fn settle_as(&'static self, worker: &'static Worker) {
        LOCAL.with(|local| {
            local.worker.set(worker);
            local.presence.set(self);
            local.lane.set(&*self.lane);
        });
    }
}

impl Context {
    /// Reads the context of the work that this thread is running.
    #[inline(always)]
    pub(crate) fn with<R>(reader: impl FnOnce(Option<&Arc<Self>>) -> R) -> R {
        read(|local| &local.context, reader)
    }

    /// Runs `work` in `context`, as far as this thread is concerned.
    #[inline]
    pub(super) fn install<R>(context: Option<&Arc<Self>>, work: impl FnOnce() -> R) -> R {
        let _restore = set(|local| &local.context, address(context));
        work()
    }
}

/// Where a thread looks first. Threads that keep to their own places share no cache line.
#[derive(Clone, Copy)]
pub(crate) struct Hints {
    pub(crate) seat: usize,
    pub(crate) lane: usize,
    /// Never changes, so one thread's submissions stay in order.
    pub(crate) queue: usize,
}

impl Hints {
    #[inline]
    pub(crate) fn get() -> Self {
        LOCAL.with(|local| local.hints.get()).unwrap_or_else(Self::first)
    }

    #[inline]
    pub(crate) fn set(self) {
        LOCAL.with(|local| local.hints.set(Some(self)));
    }

    #[cold]
    fn first() -> Self {
        use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
        static THREADS_SEEN: AtomicUsize = AtomicUsize::new(0);
        // Loom needs every run of a model to start alike.
        let queue = if cfg!(loom) { 0 } else { THREADS_SEEN.fetch_add(1, Relaxed) };
        let hints = Self { seat: 0, lane: 0, queue };
        hints.set();
        hints
    }
}
