//! Runs a loop as one frame of the scheduler, split only by theft.

use std::mem;

use fj_core::plumbing::{Claims, Divisible};

use super::erased::divide;
use crate::plumbing::{Consumer, Run, RunOf};

/// Calls `work_on` once for the caller, who carries on with `run`, and once for each thief. In a pool
/// that does not let the caller work, every thread is like a thief.
///
/// The run stays where it is, and the thieves' outputs are boxed, because moving them about would
/// be most of the cost of a short loop.
#[inline]
pub(super) fn share<W: Divisible, T, C: Consumer<T>>(
    work: W,
    block: usize,
    consumer: &C,
    run: &mut RunOf<C, T>,
    work_on: impl Fn(Claims<'_, W>, &mut RunOf<C, T>) + Sync + Copy,
) {
    let own_run = &mut *run;
    let stolen = divide(
        work,
        block,
        move |claims| work_on(claims, own_run),
        move |claims| {
            let mut run = Run::new();
            work_on(claims, &mut run);
            close(consumer, &mut run)
        },
        move |left, right| consumer.combine(left, right),
    );
    if let Some(stolen) = stolen {
        append(consumer, run, *stolen);
    }
}

#[cold]
#[inline(never)]
fn close<T, C: Consumer<T>>(consumer: &C, run: &mut RunOf<C, T>) -> Option<Box<C::Output>> {
    Some(Box::new(mem::take(run).close(consumer)?))
}

#[cold]
#[inline(never)]
fn append<T, C: Consumer<T>>(consumer: &C, run: &mut RunOf<C, T>, stolen: C::Output) {
    run.done = Some(match close(consumer, run) {
        Some(before) => consumer.combine(*before, stolen),
        None => stolen,
    });
}
