//! Huge-page advice for large buffers.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

/// Asks the kernel to back a large, untouched buffer with huge pages, which spares 511 of every
/// 512 page faults. Small buffers are skipped.
#[inline]
pub fn advise_huge_pages<T>(buffer: &mut [MaybeUninit<T>]) {
    let bytes = size_of_val(buffer);
    if bytes >= 2 * HUGE_PAGE {
        let start = buffer.as_mut_ptr().cast::<u8>();
        let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
        advise(start.wrapping_add(skipped), (bytes - skipped) / HUGE_PAGE * HUGE_PAGE);
    }
}

const HUGE_PAGE: usize = 2 << 20;

#[cfg(all(target_os = "linux", not(miri)))]
fn advise(start: *mut u8, bytes: usize) {
    // SAFETY: the range lies inside a buffer that we borrow, and this advice never changes its
    // contents. A kernel that refuses it just keeps small pages.
    unsafe { libc::madvise(start.cast(), bytes, libc::MADV_HUGEPAGE) };
}

#[cfg(not(all(target_os = "linux", not(miri))))]
fn advise(_start: *mut u8, _bytes: usize) {}
