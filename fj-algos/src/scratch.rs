//! Uninitialised working memory.

use std::mem::MaybeUninit;

use fj_core::plumbing::advise_huge_pages;

use crate::blocks::for_each_block;

/// Room for `len` items. No page is touched here: the threads that write them fault them in.
pub(crate) fn scratch<T>(len: usize) -> Box<[MaybeUninit<T>]> {
    let mut slots = Box::new_uninit_slice(len);
    advise_huge_pages(&mut slots);
    slots
}

/// Faults in `slots` from many threads. Without this, a pass whose first block writes all over the
/// buffer would fault in every huge page on one thread.
pub(crate) fn touch_pages<T: Send>(slots: &mut [MaybeUninit<T>]) {
    /// The smallest huge page of any common system.
    const HUGE_PAGE_BYTES: usize = 2 << 20;

    for_each_block(slots, HUGE_PAGE_BYTES.div_ceil(size_of::<T>().max(1)), |page| {
        page.iter_mut().take(1).for_each(|slot| *slot = MaybeUninit::zeroed());
    });
}
