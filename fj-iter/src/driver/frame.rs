//! Runs a loop as one frame of the scheduler, split only by theft.
//!
//! The scheduler sees outputs only as boxes of no type, so its code is compiled once for each kind
//! of work rather than once for each pipeline.
#![allow(unsafe_code)]

use std::cell::Cell;

use fj_core::plumbing::{Claims, Divisible, Runs, divide_by};

use super::home::Home;
use crate::plumbing::{Consumer, Run, RunOf, merge};

/// Calls `work_on` once for the caller, who carries on with `run`, and once for each thief. In a pool
/// that does not let the caller work, every thread is like a thief.
///
/// The run stays where it is, because moving it about would be most of the cost of a short loop.
#[inline]
pub(super) fn share<W: Divisible, T, C: Consumer<T>>(
    work: W,
    block: usize,
    consumer: &C,
    run: &mut RunOf<C, T>,
    work_on: impl Fn(Claims<'_, W>, &mut RunOf<C, T>) + Sync,
) {
    let callers = Home::new(Cell::new(Some(&mut *run)));
    let stolen = divide(work, block, &Sharing { consumer, callers, work_on });
    if stolen.is_some() {
        // SAFETY: the scheduler passes on only what `Sharing` returns, which `consumer` made.
        run.done = merge(consumer, run.take_output(consumer), unsafe { restore(stolen) });
    }
}

/// The boxed output of some runs. The caller's has none, because it stays open.
type Erased<'a> = Option<Box<dyn Send + 'a>>;

#[inline(never)]
fn divide<'a, W: Divisible>(work: W, block: usize, runs: &dyn Runs<W, Erased<'a>>) -> Erased<'a> {
    divide_by(work, block, runs)
}

struct Sharing<'a, T, C: Consumer<T>, F> {
    consumer: &'a C,
    callers: Home<Cell<Option<&'a mut RunOf<C, T>>>>,
    work_on: F,
}

impl<'a, W: Divisible, T, C, F> Runs<W, Erased<'a>> for Sharing<'_, T, C, F>
where
    C: Consumer<T, Output: 'a>,
    F: Fn(Claims<'_, W>, &mut RunOf<C, T>) + Sync,
{
    fn run(&self, claims: Claims<'_, W>) -> Erased<'a> {
        if claims.start() == 0
            && let Some(callers) = self.callers.get()
            && let Some(run) = callers.take()
        {
            (self.work_on)(claims, run);
            return None;
        }
        let mut run = Run::new();
        (self.work_on)(claims, &mut run);
        Some(run.take_output(self.consumer)?)
    }

    fn combine(&self, left: Erased<'a>, right: Erased<'a>) -> Erased<'a> {
        // SAFETY: the scheduler passes on only what this and `run` return.
        Some(unsafe { merge(self.consumer, restore(left), restore(right)) }?)
    }
}

/// # Safety
/// `output` holds an `O`, if anything.
unsafe fn restore<O>(output: Erased<'_>) -> Option<Box<O>> {
    // SAFETY: the caller's promise.
    Some(unsafe { Box::from_raw(Box::into_raw(output?).cast()) })
}
