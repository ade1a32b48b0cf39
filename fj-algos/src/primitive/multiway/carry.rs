//! The second pass: each block goes to the next slot of its bucket, and displaces the block there.

use std::collections::VecDeque;
use std::ops::Range;
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use fj_iter::plumbing::prefetch;

use super::slot::Slot;
use super::{Grid, slot_len};
use crate::blocks::for_each_block;
use crate::primitive::key::Key;

/// Blocks that a thread has on their way, so that one moves while the others' slots load.
const IN_FLIGHT: usize = 3;

/// Enough that the blocks in flight are a percent of a task's.
const SLOTS_PER_TASK: usize = 256;

/// The positions of a bucket's items, and how far its slots are filled.
// Threads that fill neighbouring buckets keep off each other's cache lines.
#[repr(align(128))]
pub(super) struct Bucket<K> {
    positions: Range<usize>,
    /// This only hands out numbers, and the slots' locks order the copies.
    next_slot: AtomicUsize,
    /// A bucket seldom starts where a slot does, so it may have one block more than it has slots.
    overflow: OnceLock<Vec<K>>,
}

impl<K: Key> Bucket<K> {
    pub(super) fn new(positions: Range<usize>) -> Self {
        let next_slot = positions.start.div_ceil(slot_len::<K>()).into();
        Self { positions, next_slot, overflow: OnceLock::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.positions.len()
    }

    /// Returns `block` with the index of its slot, or keeps it if there is none left.
    fn claim_slot(&self, block: Vec<K>) -> Option<(Vec<K>, usize)> {
        let index = self.next_slot.fetch_add(1, Relaxed);
        if index < self.positions.end / slot_len::<K>() {
            return Some((block, index));
        }
        assert!(self.overflow.set(block).is_ok(), "only one block overflows");
        None
    }

    /// Puts the items that are in no slot before and behind those that are.
    pub(super) fn fill_gaps<'a>(&'a self, part: &mut [K], piles: impl Iterator<Item = &'a [K]>) {
        let overflow = self.overflow.get().map(Vec::as_slice);
        let loose = piles.chain(overflow).collect::<Vec<_>>().concat();
        let before_slots = self.positions.start.wrapping_neg() % slot_len::<K>();
        let (front, back) = loose.split_at(before_slots.min(part.len()));
        part[..front.len()].copy_from_slice(front);
        part[self.len() - back.len()..].copy_from_slice(back);
    }
}

/// Carries every block of the slice that starts at the address `start`.
pub(super) fn carry<K: Key>(
    slots: &[Slot<'_, K>],
    start: usize,
    buckets: &[Bucket<K>],
    grid: Grid<K>,
) {
    let send_off = |block: Vec<K>| {
        let (block, index) = buckets[grid.bucket_of(block[0])].claim_slot(block)?;
        prefetch(
            ptr::without_provenance::<K>(start).wrapping_add(index * block.len()),
            block.len(),
        );
        prefetch(&slots[index], 1);
        Some((block, index))
    };
    let mut tasks: Vec<_> =
        slots.chunks(SLOTS_PER_TASK).map(|slots| (slots.iter(), VecDeque::new())).collect();
    // One chain of displaced blocks can run through most of the slice, so the first round cuts each
    // task short. That leaves few blocks due, and so only short chains.
    for max_moves in [SLOTS_PER_TASK, usize::MAX] {
        for_each_block(&mut tasks[..], 1, |tasks| {
            for (own_slots, in_flight) in tasks {
                let mut lifted = own_slots.filter_map(|slot| send_off(slot.lift()?));
                for _ in 0..max_moves {
                    in_flight.extend(lifted.by_ref().take(IN_FLIGHT - in_flight.len()));
                    let Some((block, index)) = in_flight.pop_front() else { break };
                    in_flight.extend(slots[index].put(block).and_then(send_off));
                }
            }
        });
    }
}
