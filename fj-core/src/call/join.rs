//! `join`: two closures, of which a thief may take the second.
#![allow(unsafe_code)]

use super::enter::enter_global;
use crate::steal::{Frame, Intrusion, Offer, OwnedLane, Stacked, Supply};
use crate::sys::sync::UnsafeCell;
use crate::thread::with_lane;
use crate::unwind::{self, Payload};
use std::mem::ManuallyDrop;
use std::panic::resume_unwind;

/// Runs `a` and `b`, in parallel if a thread is free, and returns both results.
///
/// This thread runs `a`, and then `b` unless another has stolen it; that costs about as much as a
/// function call. While it waits for a thief, it runs only work that `b` has forked.
///
/// # Panics
/// If either closure panics, once both have ended. If both do, with the payload of `a`.
///
/// ```
/// fn fib(n: u32) -> u64 {
///     if n < 2 {
///         return n.into();
///     }
///     let (a, b) = fj_core::join(|| fib(n - 1), || fib(n - 2));
///     a + b
/// }
/// assert_eq!(fib(20), 6765);
/// ```
#[inline]
pub fn join<A, B, RA, RB>(a: A, b: B) -> (RA, RB)
where
    A: FnOnce() -> RA + Send,
    B: FnOnce() -> RB + Send,
    RA: Send,
    RB: Send,
{
    #[cfg(feature = "profile")]
    if crate::profile::simulated_threads().is_some() {
        return crate::profile::join(a, b);
    }
    with_lane(
        #[inline(always)]
        |lane| match lane {
            Some(lane) => join_on(lane, a, b),
            None => join_from_outside(a, b),
        },
    )
}

#[cold]
#[inline(never)]
fn join_from_outside<RA: Send, RB: Send>(
    a: impl FnOnce() -> RA + Send,
    b: impl FnOnce() -> RB + Send,
) -> (RA, RB) {
    enter_global(|| join(a, b))
}

#[inline(always)]
fn join_on<RA, RB: Send>(
    lane: &OwnedLane,
    a: impl FnOnce() -> RA,
    b: impl FnOnce() -> RB + Send,
) -> (RA, RB) {
    let second =
        Stacked::new(lane, Second(UnsafeCell::new(Stage { closure: ManuallyDrop::new(b) })));
    // SAFETY: nothing unwinds before the pop, and `a` pops all that it pushes. After the pop the
    // stage is ours again, and holds the outcome exactly if it was stolen.
    unsafe {
        second.push();
        let first = match unwind::catch(a) {
            Ok(first) => first,
            Err(payload) => Second::finish_after_panic(&second, payload),
        };
        if second.pop() {
            return (first, second.frame.take_outcome().unwrap_or_else(|it| resume_unwind(it)));
        }
        (first, second.frame.take_closure()())
    }
}

union Stage<F, T> {
    closure: ManuallyDrop<F>,
    outcome: ManuallyDrop<Result<T, Payload>>,
}

/// The second half of a join.
struct Second<F, T>(UnsafeCell<Stage<F, T>>);

// SAFETY: the lane gives the stage to one thread at a time, and its contents are `Send`.
unsafe impl<F: Send, T: Send> Sync for Second<F, T> {}

impl<F: FnOnce() -> T + Send, T: Send> Second<F, T> {
    /// # Safety
    /// The stage belongs to the caller, and holds the closure.
    #[inline(always)]
    unsafe fn take_closure(&self) -> F {
        // SAFETY: the caller's promise.
        self.0.with_mut(|stage| unsafe { ManuallyDrop::take(&mut (*stage).closure) })
    }

    /// # Safety
    /// The stage belongs to the caller, and holds the outcome.
    #[inline(always)]
    unsafe fn take_outcome(&self) -> Result<T, Payload> {
        // SAFETY: the caller's promise.
        self.0.with_mut(|stage| unsafe { ManuallyDrop::take(&mut (*stage).outcome) })
    }

    /// Replaces the closure with its outcome.
    ///
    /// # Safety
    /// As for `take_closure`.
    #[inline(never)]
    unsafe fn run(&self) {
        // SAFETY: the caller's promise.
        let outcome = ManuallyDrop::new(unwind::catch(unsafe { self.take_closure() }));
        // SAFETY: the stage is still the caller's.
        self.0.with_mut(|stage| unsafe { stage.write(Stage { outcome }) });
    }

    /// # Safety
    /// `stacked` is the lane's newest frame.
    #[cold]
    #[inline(never)]
    unsafe fn finish_after_panic(stacked: &Stacked<'_, Self>, payload: Payload) -> ! {
        // SAFETY: the caller's promise.
        unsafe {
            if !stacked.pop() {
                stacked.frame.run();
            }
            unwind::discard(stacked.frame.take_outcome());
        }
        resume_unwind(payload)
    }
}

impl<F: FnOnce() -> T + Send, T: Send> Frame for Second<F, T> {
    fn offer(&self, _: &Intrusion<'_>) -> Offer<'_> {
        // SAFETY: the last offer is made once, and the owner keeps off until the work has ended.
        Offer::Work(Box::new(|| unsafe { self.run() }), Supply::Last)
    }
}
