//! Runs a loop as one frame of the scheduler, split only by theft.

use std::cell::Cell;

use fj_core::plumbing::{Claims, Divisible, divide};

use super::home::Home;
use crate::plumbing::{Consumer, Run, RunOf, merge};

/// Calls `work_on` once for the caller, who carries on with `run`, and once for each thief.
#[inline]
pub(super) fn share<W: Divisible, T, C: Consumer<T>>(
    work: W,
    block: usize,
    consumer: &C,
    run: RunOf<C, T>,
    work_on: impl Fn(Claims<'_, W>, RunOf<C, T>) -> RunOf<C, T> + Sync,
) -> RunOf<C, T> {
    let callers = Home::new(Cell::new(run));
    let stolen = divide(
        work,
        block,
        |claims| {
            // Position alone is not enough: a thief may take everything, and some pools do not let
            // the caller work at all.
            let home = if claims.start() == 0 { callers.get() } else { None };
            let run = work_on(claims, home.map_or(Run::new(), Cell::take));
            match home {
                Some(home) => {
                    home.set(run);
                    None
                }
                None => run.close(consumer),
            }
        },
        |left, right| merge(consumer, left, right),
    );
    callers.into_inner().into_inner().then(consumer, stolen)
}
