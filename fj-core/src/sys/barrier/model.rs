//! The asymmetric fence under loom, which has none. Each model picks a [`Barrier`].
//!
//! Each thread has a lock. A light fence passes through its own thread's, and a heavy one through
//! them all. So each light fence is ordered with each heavy one, and with no other kind of fence.

use crate::sys::sync::{Mutex, SeqCst, keeps};
use loom::sync::atomic::fence;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// How the system behaves in a model.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Barrier {
    /// There is no barrier, so lanes stay fenced.
    Missing,
    /// Lanes stop fencing, but the barrier is refused: only an owner's answer lets a thief in.
    Refused,
    /// Lanes stop fencing, and the barrier works.
    Working,
}

// Loom runs all the threads of a model on the test's own thread.
std::thread_local! {
    pub(crate) static BARRIER: Cell<Barrier> = const { Cell::new(Barrier::Missing) };
    static LOCKS: RefCell<Rc<[Mutex<()>]>> = RefCell::default();
    static LOCKS_TAKEN: Cell<usize> = const { Cell::new(0) };
}

loom::thread_local!(static OWN_LOCK: usize = LOCKS_TAKEN.replace(LOCKS_TAKEN.get() + 1));

/// Prepares for one schedule of a model.
pub(crate) fn install(barrier: Barrier) {
    BARRIER.set(barrier);
    LOCKS.set((1..loom::MAX_THREADS).map(|_| Mutex::default()).collect());
    LOCKS_TAKEN.set(0);
}

#[track_caller]
pub(crate) fn light() {
    if BARRIER.get() == Barrier::Working && keeps("fence") {
        drop(LOCKS.with_borrow(Rc::clone)[OWN_LOCK.with(|index| *index)].lock());
    }
}

/// Where an answer is a thief's only way in, its brief wait for one is a turn for the owner.
pub(crate) fn let_owner_answer(has_answered: impl Fn() -> bool) {
    if BARRIER.get() == Barrier::Refused && !has_answered() {
        loom::thread::yield_now();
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
    LOCKS.with_borrow(Rc::clone).iter().for_each(|lock| drop(lock.lock()));
    fence(SeqCst);
    Some(collected)
}
