//! Uninitialised working memory.

use std::mem::MaybeUninit;

use fj_core::plumbing::advise_huge_pages;

/// Room for `len` items. No page is touched here: the threads that write them fault them in.
pub(crate) fn scratch<T>(len: usize) -> Box<[MaybeUninit<T>]> {
    let mut slots = Box::new_uninit_slice(len);
    advise_huge_pages(&mut slots);
    slots
}
