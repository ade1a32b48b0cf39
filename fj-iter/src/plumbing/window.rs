//! Lets the compiler vectorise a search through a slice.
//!
//! A vector holds items past the one at which the loop stops, so the compiler must know that they
//! can be read. It knows that only of an array behind a function's argument. It still calls nothing
//! on those items that a program could notice. Where it cannot vectorise, the loop is a plain one.

use super::{Feed, Pace, STRIDE, vectorize};

/// As many items as any block has.
pub(crate) const WINDOW: usize = Pace::DEFAULT.max_block;

/// Calls `work` on `window`, with the widest vectors.
#[inline(always)]
pub(crate) fn with_window<'a, T, R>(window: &'a [T; WINDOW], work: impl FnOnce(&'a [T]) -> R) -> R {
    call(window, &mut Some(work))
}

/// The closure holds only two references, so that they are still two arguments in the vector code.
#[inline(never)]
fn call<'a, T, R>(window: &'a [T; WINDOW], work: &mut Option<impl FnOnce(&'a [T]) -> R>) -> R {
    vectorize(
        #[inline(always)]
        move || work.take().expect("it is called once")(window),
    )
}

/// The first `len` items of `window`, which are at least a stride.
#[inline(always)]
pub(crate) fn window_items<F: Feed>(
    mut window: F,
    len: usize,
    own: &mut F::State,
) -> impl Iterator<Item = F::Item> {
    // The compiler needs to see that the loop is entered, stays inside, and counts by an index.
    let block = window.cut_front(len.clamp(STRIDE, WINDOW));
    let mut counted = (0..usize::MAX).zip(block.items(own));
    std::iter::from_fn(move || Some(counted.next()?.1))
}

/// Whether `items` may be [`window_items`]. Drivers give all others a greatest length.
#[inline(always)]
pub(crate) fn is_window(items: &impl Iterator) -> bool {
    items.size_hint().1.is_none()
}
