//! The walk through a hash table reads only its control bytes, so the entries can load meanwhile.
#![allow(unsafe_code)]

/// An iterator that asks the CPU for each entry that it lends.
#[derive(Clone, Debug)]
pub struct Prefetched<I>(pub(super) I);

/// A borrowed entry.
pub trait Entry {
    fn address(&self) -> *const i8;
}

impl<T> Entry for &T {
    #[inline]
    fn address(&self) -> *const i8 {
        (&raw const **self).cast()
    }
}

impl<K, V> Entry for (&K, V) {
    #[inline]
    fn address(&self) -> *const i8 {
        self.0.address()
    }
}

impl<I: Iterator<Item: Entry>> Iterator for Prefetched<I> {
    type Item = I::Item;

    #[inline]
    fn next(&mut self) -> Option<I::Item> {
        self.0.next().inspect(|entry| prefetch(entry.address()))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<I: ExactSizeIterator<Item: Entry>> ExactSizeIterator for Prefetched<I> {}

#[inline(always)]
fn prefetch(address: *const i8) {
    cfg_select! {
        all(target_arch = "x86_64", target_feature = "sse") => {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            // SAFETY: the target has SSE, and a prefetch accepts any address.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(address) };
        }
        all(target_arch = "aarch64", not(miri)) => {
            // SAFETY: a prefetch accepts any address, and changes nothing that a program can see.
            unsafe {
                std::arch::asm!(
                    "prfm pldl1keep, [{}]",
                    in(reg) address,
                    options(nostack, readonly, preserves_flags),
                );
            }
        }
        _ => {
            _ = address;
        }
    }
}
