//! Hides a loop's output type from the scheduler, whose code is then compiled once for each kind of
//! work rather than once for each pipeline.
#![allow(unsafe_code)]

use fj_core::plumbing::{Claims, Divisible};

type Erased<'a> = Box<dyn Send + 'a>;

/// The scheduler's `divide`, for runs that may have no output.
#[inline(always)]
pub(super) fn divide<W: Divisible, O: Send>(
    work: W,
    block: usize,
    run: impl Fn(Claims<'_, W>) -> Option<Box<O>> + Sync,
    combine: impl Fn(O, O) -> O + Sync,
) -> Option<Box<O>> {
    // SAFETY: the scheduler passes on only what the two closures below return, which are `Box<O>`.
    let restore =
        |output: Box<dyn Send + '_>| unsafe { Box::from_raw(Box::into_raw(output).cast::<O>()) };
    let output = divide_erased(work, block, &|claims| Some(run(claims)?), &|left, right| {
        Box::new(combine(*restore(left), *restore(right)))
    });
    Some(restore(output?))
}

#[inline(never)]
fn divide_erased<'a, W: Divisible>(
    work: W,
    block: usize,
    run: &(dyn Fn(Claims<'_, W>) -> Option<Erased<'a>> + Sync),
    combine: &(dyn Fn(Erased<'a>, Erased<'a>) -> Erased<'a> + Sync),
) -> Option<Erased<'a>> {
    fj_core::plumbing::divide(work, block, run, |left, right| match (left, right) {
        (Some(left), Some(right)) => Some(combine(left, right)),
        (only, None) | (None, only) => only,
    })
}
