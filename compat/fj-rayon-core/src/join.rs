//! A join whose halves learn whether they were stolen.

use fj_core::plumbing::is_in_pool;
use std::marker::PhantomData;

/// What [`join_context`] tells each of its closures.
#[derive(Debug)]
pub struct FnContext {
    migrated: bool,
    thread_bound: PhantomData<*mut ()>,
}

impl FnContext {
    /// Whether the closure has left the caller's place: it runs on another thread, or the call came
    /// from outside the pool. Splitters take either as a reason to make more pieces.
    #[inline]
    pub fn migrated(&self) -> bool {
        self.migrated
    }

    #[inline(always)]
    fn coming_from(origin: usize) -> Self {
        Self { migrated: origin != this_thread(), thread_bound: PhantomData }
    }
}

/// No thread has this number.
const OUTSIDE: usize = 0;

/// A number that no other live thread has. Unlike a `ThreadId`, it costs no call.
#[inline(always)]
fn this_thread() -> usize {
    thread_local!(static LANDMARK: u8 = const { 0 });
    LANDMARK.with(|landmark| std::ptr::from_ref(landmark).addr())
}

/// [`join`](crate::join), whose closures are told whether they have
/// [migrated](FnContext::migrated).
#[inline]
pub fn join_context<A, B, RA, RB>(a: A, b: B) -> (RA, RB)
where
    A: FnOnce(FnContext) -> RA + Send,
    B: FnOnce(FnContext) -> RB + Send,
    RA: Send,
    RB: Send,
{
    let origin = if is_in_pool() { this_thread() } else { OUTSIDE };
    fj_core::join(
        move || a(FnContext::coming_from(origin)),
        move || b(FnContext::coming_from(origin)),
    )
}
