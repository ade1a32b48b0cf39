//! The usual life of a fork: its maker joins it before any other thread has touched it. That needs
//! none of the protocol, and the cell then serves for the next fork of its type.

use super::{Cell, Kind, Outcome, REFERENCE, TaskRef};
use crate::sys::sync::{Acquire, AtomicUsize};
use crate::thread::Context;
use std::cell::RefCell;
use std::marker::PhantomData;
use std::mem::{self, MaybeUninit};
use std::ptr::{self, NonNull};
use std::sync::Arc;

/// A recursion has about as many forks outstanding as it is deep.
const MAX_SPARES: usize = 64;

/// Cells of forks, each with one reference and no closure, outcome or links.
#[derive(Default)]
pub(crate) struct Spares(RefCell<Vec<TaskRef>>);

impl Spares {
    /// A new fork, and a second reference for its queue.
    #[inline(always)]
    pub(in crate::task) fn fork<T: Send + 'static, F: FnOnce() -> T + Send + 'static>(
        &self,
        origin: &Arc<Context>,
        closure: F,
    ) -> (Outcome<T>, TaskRef) {
        let suits = |spare: &TaskRef| {
            ptr::eq(spare.header().vtable, Cell::<T, F>::VTABLE)
                && spare.origin().is_some_and(|it| Arc::ptr_eq(it, origin))
        };
        let Some(spare) = self.0.borrow_mut().pop().filter(suits) else {
            return Self::allocate(origin, closure);
        };
        // SAFETY: the vtable is that of this type of cell, and nothing else refers to the cell.
        let cell = unsafe { spare.0.cast::<Cell<T, F>>().as_mut() };
        cell.front.header.state = AtomicUsize::new(2 * REFERENCE);
        // SAFETY: as above, and the cell holds no closure.
        cell.closure.with_mut(|slot| unsafe { slot.write(MaybeUninit::new(closure)) });
        (Outcome(TaskRef(spare.0), PhantomData), spare)
    }

    #[inline(never)]
    fn allocate<T: Send + 'static>(
        origin: &Arc<Context>,
        closure: impl FnOnce() -> T + Send + 'static,
    ) -> (Outcome<T>, TaskRef) {
        Outcome::new(Kind::Fork, Some(Arc::clone(origin)), closure)
    }
}

impl<T: Send, F: FnOnce() -> T + Send> Cell<T, F> {
    /// # Safety
    /// `task` is the only reference to a `Self` that nobody has claimed, and `result` is a place for
    /// a `T`.
    pub(super) unsafe fn run_unshared(task: TaskRef, spares: &Spares, result: NonNull<()>) {
        // SAFETY: the caller's promise.
        let (closure, header) = unsafe { (Self::take_closure(task.0), { task.0 }.as_mut()) };
        header.state = AtomicUsize::new(REFERENCE);
        let is_plain = header.kind == Kind::Fork && header.links.get_mut().is_none();
        if is_plain && spares.0.borrow().len() < MAX_SPARES {
            spares.0.borrow_mut().push(task);
        }
        // SAFETY: the caller's promise.
        unsafe { result.cast::<T>().write(closure()) };
    }
}

impl<T> Outcome<T> {
    /// Runs the closure if `entry` and `self` are the only references to the task and nobody has
    /// touched it. Otherwise drops `entry`, and hands `self` back.
    #[inline(always)]
    pub(in crate::task) fn run_unshared(self, entry: TaskRef, spares: &Spares) -> Result<T, Self> {
        if entry != self.0 || entry.header().state.load(Acquire) != 2 * REFERENCE {
            return Err(self);
        }
        mem::forget(self);
        let (run, mut result) = (entry.header().vtable.run_unshared, MaybeUninit::<T>::uninit());
        // SAFETY: `entry` is the reference that is left, and the closure is unclaimed and returns a `T`.
        unsafe {
            run(entry, spares, NonNull::from(&mut result).cast());
            Ok(result.assume_init())
        }
    }
}
