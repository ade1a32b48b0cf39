//! Recognises input that is in order already, and moves runs as wholes.
//!
//! Work O(n), span O(log n), and no allocation.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use fj_core::join;

use crate::blocks::{CLOSURE_BLOCK_LEN, block_len};
use crate::order::Order;

/// Returns true, with `items` sorted, if they ascended or strictly descended. Ties keep their order.
pub(crate) fn settle_if_presorted<T: Send>(
    items: &mut [T],
    is_less: &(impl Fn(&T, &T) -> bool + Sync),
) -> bool {
    let [first, second, ..] = &*items else { return true };
    let descends = is_less(second, first);
    let stops_descending = |next: &T, previous: &T| !is_less(next, previous);
    let presorted = is_run(items, 4 * CLOSURE_BLOCK_LEN, &|block| match descends {
        true => stops_descending.run_len(block) == block.len(),
        false => is_less.run_len(block) == block.len(),
    });
    if presorted && descends {
        reverse(items);
    }
    presorted
}

/// Whether `is_block_run` holds for blocks that between them contain all pairs of neighbours.
///
/// The borrow is exclusive because the items need not be `Sync`.
pub(crate) fn is_run<T: Send>(
    items: &mut [T],
    block_len: usize,
    is_block_run: &(dyn Fn(&[T]) -> bool + Sync),
) -> bool {
    /// Most unsorted input shows it within this many items, before any thread is asked for help.
    const GLANCE_LEN: usize = 16;

    if items.len() <= block_len {
        return is_block_run(items);
    }
    is_block_run(&items[..GLANCE_LEN])
        && is_run_unless(&AtomicBool::new(false), items, block_len, is_block_run)
}

/// `broken` only saves work, so its ordering does not matter: the answer travels through the joins.
fn is_run_unless<T: Send>(
    broken: &AtomicBool,
    items: &mut [T],
    block_len: usize,
    is_block_run: &(dyn Fn(&[T]) -> bool + Sync),
) -> bool {
    let middle = items.len() / 2;
    let is_block = items.len() <= block_len;
    if broken.load(Relaxed) {
        return false;
    }
    if !is_block_run(if is_block { items } else { &items[middle - 1..=middle] }) {
        broken.store(true, Relaxed);
        return false;
    }
    let (left, right) = items.split_at_mut(middle);
    let check = |half| is_run_unless(broken, half, block_len, is_block_run);
    is_block || join(|| check(left), || check(right)) == (true, true)
}

/// Moves the first `count` items behind the others, in parallel.
pub(crate) fn rotate_left<T: Send>(items: &mut [T], count: usize) {
    if items.len() <= block_len::<T>() || count == 0 || count == items.len() {
        return items.rotate_left(count);
    }
    let (front, back) = items.split_at_mut(count);
    join(|| reverse(front), || reverse(back));
    reverse(items);
}

/// Reverses `items` in parallel.
pub(crate) fn reverse<T: Send>(items: &mut [T]) {
    let (half, len) = (items.len() / 2, items.len());
    let (front, rest) = items.split_at_mut(half);
    swap_mirrored(front, &mut rest[len - 2 * half..]);
}

fn swap_mirrored<T: Send>(front: &mut [T], back: &mut [T]) {
    if front.len() <= block_len::<T>() {
        return front.iter_mut().zip(back.iter_mut().rev()).for_each(|(a, b)| std::mem::swap(a, b));
    }
    let (outer_front, inner_front) = front.split_at_mut(front.len() / 2);
    let (inner_back, outer_back) = back.split_at_mut(inner_front.len());
    join(|| swap_mirrored(outer_front, outer_back), || swap_mirrored(inner_front, inner_back));
}
