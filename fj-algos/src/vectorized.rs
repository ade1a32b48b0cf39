//! Compiles a loop for each vector instruction set, and picks one at run time.

use fearless_simd::{Level, dispatch};

/// Runs `kernel`, which must be `#[inline(always)]`, with the widest vectors that the CPU has.
#[inline]
pub(crate) fn vectorized<R>(kernel: impl FnOnce() -> R) -> R {
    dispatch!(Level::new(), _ => kernel())
}
