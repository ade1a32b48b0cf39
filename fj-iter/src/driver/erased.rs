//! Hides a loop's output type from the scheduler, whose code is then compiled once for each kind of
//! work rather than once for each pipeline.
#![allow(unsafe_code)]

use fj_core::plumbing::{Claims, Divisible, Runs};

type Erased<'a> = Option<Box<dyn Send + 'a>>;

/// The scheduler's `divide_with_own_run`, where `own` has no output and other runs may have none.
#[inline(always)]
pub(super) fn divide<'a, W: Divisible, O: Send + 'a>(
    work: W,
    block: usize,
    mut own: impl FnMut(Claims<'_, W>),
    run: impl Fn(Claims<'_, W>) -> Option<Box<O>> + Sync,
    combine: impl Fn(O, O) -> O + Sync,
) -> Option<Box<O>> {
    // SAFETY: the scheduler passes on only what the closures below return, which are `Box<O>`.
    let restore =
        |output: Box<dyn Send + 'a>| unsafe { Box::from_raw(Box::into_raw(output).cast::<O>()) };
    let mut own = move |claims: Claims<'_, W>| -> Erased<'a> {
        own(claims);
        None
    };
    let run = move |claims: Claims<'_, W>| -> Erased<'a> { Some(run(claims)?) };
    let combine = move |left, right| -> Erased<'a> {
        match (left, right) {
            (Some(left), Some(right)) => Some(Box::new(combine(*restore(left), *restore(right)))),
            (only, None) | (None, only) => only,
        }
    };
    Some(restore(divide_erased(work, block, &mut own, &(run, combine))?))
}

#[inline(never)]
fn divide_erased<'a, W: Divisible>(
    work: W,
    block: usize,
    own: &mut dyn FnMut(Claims<'_, W>) -> Erased<'a>,
    runs: &dyn Runs<W, Erased<'a>>,
) -> Erased<'a> {
    fj_core::plumbing::divide_with_own_run(work, block, own, runs)
}
