//! Hints that memory is about to be read.
#![allow(unsafe_code)]

/// The smallest of any common CPU.
const CACHE_LINE_BYTES: usize = 64;

/// For a loop that has got as far as `items`, and whose scattered stores hold up the CPU's own
/// prefetcher: starts to load as many again, some way ahead.
#[inline(always)]
pub fn prefetch_after<T>(items: &[T]) {
    /// Such a loop takes longer over this much than memory takes to answer.
    const AHEAD_BYTES: usize = 2048;

    prefetch(items.as_ptr().wrapping_byte_add(AHEAD_BYTES), items.len());
}

/// Starts to load `len` items from `start` on. Any address will do: a hint never faults.
#[inline(always)]
pub fn prefetch<T>(start: *const T, len: usize) {
    for offset in (0..len * size_of::<T>()).step_by(CACHE_LINE_BYTES) {
        let line = start.cast::<i8>().wrapping_add(offset);
        cfg_select! {
            miri => { _ = line; }
            all(target_arch = "x86_64", target_feature = "sse") => {
                use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
                // SAFETY: the target has SSE, and a prefetch accepts any address.
                unsafe { _mm_prefetch::<_MM_HINT_T0>(line) };
            }
            target_arch = "aarch64" => {
                // SAFETY: the instruction changes no register and no memory, and cannot trap.
                unsafe {
                    std::arch::asm!("prfm pldl1keep, [{}]", in(reg) line, options(nostack, readonly, preserves_flags));
                }
            }
            _ => { _ = line; }
        }
    }
}
