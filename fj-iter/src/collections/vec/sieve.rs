//! Appends the items that a filter has kept, with no branch to mispredict.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use crate::plumbing::{Pace, at_most};

/// How many flags are read at once.
const WORD: usize = size_of::<u64>();

/// How many flags fit in a mask.
const MASK: usize = u64::BITS as usize;

/// If fewer items than one in this many are kept, finding them beats moving every slot.
const SPARSE: usize = 3;

/// In a shorter block, a second pass costs more than it can save.
const MIN_FOR_TWO_PASSES: usize = 64;

/// Appends the items among `len` slots, no more than a block. `target` has room for them all.
#[inline(always)]
pub(super) fn extend<T>(target: &mut Vec<T>, slots: impl Iterator<Item = Option<T>>, len: usize) {
    let items = target.spare_capacity_mut()[..len].as_mut_ptr();
    // SAFETY: there is room for `len`, and both return how many items they have put at the front.
    unsafe {
        let kept = match len {
            ..MIN_FOR_TWO_PASSES => in_one_pass(items, slots, len),
            _ => in_two_passes(items, slots, len),
        };
        target.set_len(target.len() + kept);
    }
}

/// Stores each slot after the last item.
///
/// # Safety
/// `items` has room for `len`.
#[inline(always)]
unsafe fn in_one_pass<T>(
    items: *mut MaybeUninit<T>,
    slots: impl Iterator<Item = Option<T>>,
    len: usize,
) -> usize {
    at_most(len, slots).fold(0, |kept, slot| {
        // SAFETY: this is called at most `len` times.
        kept + usize::from(unsafe { store(items.add(kept), slot) })
    })
}

/// Stores each slot in its own place, and then closes the gaps. When an address depends on the
/// user's test, the CPU holds later loads back for it, and the test's cache misses do not overlap.
///
/// # Safety
/// `items` has room for `len`.
#[inline(always)]
unsafe fn in_two_passes<T>(
    items: *mut MaybeUninit<T>,
    slots: impl Iterator<Item = Option<T>>,
    len: usize,
) -> usize {
    let mut flags = [MaybeUninit::<u8>::uninit(); Pace::DEFAULT.max_block];
    let is_item = flags[..len].as_mut_ptr().cast::<u8>();
    let stored = at_most(len, slots).fold(0, |index, slot| {
        // SAFETY: both have room for `len`, and this is called at most that often.
        unsafe { is_item.add(index).write(store(items.add(index), slot).into()) };
        index + 1
    });
    // SAFETY: that many slots have a flag, which is 1 for an item and otherwise 0.
    unsafe { close_gaps(items, flags[..stored].assume_init_ref()) }
}

/// Returns whether `slot` held an item.
///
/// # Safety
/// `place` is valid for a write.
#[inline(always)]
unsafe fn store<T>(place: *mut MaybeUninit<T>, slot: Option<T>) -> bool {
    let is_item = slot.is_some();
    // SAFETY: the caller's promise.
    unsafe { place.write(slot.map_or(MaybeUninit::uninit(), MaybeUninit::new)) };
    is_item
}

/// Moves the items whose flag is 1 to the front, and returns how many they are.
///
/// # Safety
/// `items` has a slot for each flag. The flags are 0 or 1, and no more than a block.
#[inline(never)]
unsafe fn close_gaps<T>(items: *mut MaybeUninit<T>, flags: &[u8]) -> usize {
    let count = usize::from(flags.iter().map(|&flag| u16::from(flag)).sum::<u16>());
    // SAFETY: the caller's promise.
    unsafe {
        match count < flags.len() / SPARSE {
            true => move_flagged(items, flags),
            false => move_all(items, flags),
        }
    }
    count
}

/// Visits only the items, which it finds by the bits of a mask.
///
/// # Safety
/// As for [`close_gaps`].
#[inline(always)]
unsafe fn move_flagged<T>(items: *mut MaybeUninit<T>, flags: &[u8]) {
    let mut kept = 0;
    for (index, flags) in flags.chunks(MASK).enumerate() {
        let mut mask = mask_of(flags);
        while mask != 0 {
            let seen = index * MASK + mask.trailing_zeros() as usize;
            // SAFETY: `kept` is at most `seen`, which is the index of a flag.
            unsafe { items.add(seen).copy_to(items.add(kept), 1) };
            (mask, kept) = (mask & (mask - 1), kept + 1);
        }
    }
}

/// A bit for each flag, of which there are at most [`MASK`].
#[inline(always)]
fn mask_of(flags: &[u8]) -> u64 {
    /// Multiplying by this gathers the lowest bit of each byte in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let (words, rest) = flags.as_chunks::<WORD>();
    let of_rest = rest.iter().rfold(0, |mask, &flag| mask << 1 | u64::from(flag));
    let of_word = |word| u64::from_le_bytes(word).wrapping_mul(GATHER) >> 56;
    words.iter().rfold(of_rest, |mask, &word| mask << WORD | of_word(word))
}

/// Moves every slot, each to just after the last item.
///
/// # Safety
/// As for [`close_gaps`].
#[inline(always)]
unsafe fn move_all<T>(items: *mut MaybeUninit<T>, flags: &[u8]) {
    let (mut seen, mut kept) = (0, 0);
    let mut step = |flag: u8| {
        // SAFETY: `kept` is at most `seen`, which is the index of a flag.
        unsafe { items.add(seen).copy_to(items.add(kept), 1) };
        (seen, kept) = (seen + 1, kept + usize::from(flag));
    };
    // Flags in a register, so that no address waits for a load.
    let (words, rest) = flags.as_chunks::<WORD>();
    for &word in words {
        (0..WORD).for_each(|byte| step((u64::from_le_bytes(word) >> (8 * byte)) as u8));
    }
    rest.iter().copied().for_each(step);
}
