//! Reduces a block a whole level of the tree at a time, in loops that the compiler vectorises.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::{self, MaybeUninit};
use std::slice;

/// The longest block. Its top levels, which are too narrow for vectors, cost little, and it stays in
/// the first-level cache.
pub(super) const CAPACITY: usize = 1024;

/// Enough to batch the work of a short loop, in an allocation that is small enough to be cheap.
pub(super) const MAX_PENDING: usize = 64;

/// Room for one block.
pub(super) type Block<V> = Buffer<V, [V; CAPACITY]>;

/// Room for [`MAX_PENDING`] floats, which takes no more for a large `V`.
pub(super) type Pending<V> = Buffer<V, [f64; MAX_PENDING]>;

/// Values that wait to be reduced, in the memory of a `Room`. Those that never are, are forgotten.
pub(super) struct Buffer<V, Room> {
    /// Its first `len` slots are initialised.
    room: MaybeUninit<Room>,
    len: usize,
    values: PhantomData<V>,
}

impl<V, Room> Buffer<V, Room> {
    const SLOTS: usize = match size_of::<V>() {
        0 => CAPACITY,
        size => size_of::<Room>() / size,
    };

    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { room: MaybeUninit::uninit(), len: 0, values: PhantomData }
    }

    #[inline(always)]
    fn slots(&mut self) -> &mut [MaybeUninit<V>] {
        if align_of::<V>() > align_of::<Room>() {
            return &mut [];
        }
        // SAFETY: the room is large enough and aligned for that many, and they may be uninitialised.
        unsafe { slice::from_raw_parts_mut(self.room.as_mut_ptr().cast(), Self::SLOTS) }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Stores as many of `values` as there is room for.
    #[inline(always)]
    pub(super) fn extend(&mut self, values: impl Iterator<Item = V>) {
        let mut len = self.len;
        for (slot, value) in self.slots()[len..].iter_mut().zip(values) {
            slot.write(value);
            len += 1;
        }
        self.len = len;
    }

    /// Stores `value`, for which there must be room.
    #[inline(always)]
    pub(super) fn push(&mut self, value: V) {
        let len = self.len;
        self.slots()[len].write(value);
        self.len = len + 1;
    }

    /// Empties the buffer.
    #[inline(always)]
    pub(super) fn take(&mut self) -> Leaves<'_, V> {
        let len = mem::take(&mut self.len);
        Leaves(&mut self.slots()[..len])
    }
}

/// Values taken from a [`Buffer`]. Each is initialised, and nothing else owns it.
pub(super) struct Leaves<'a, V>(&'a mut [MaybeUninit<V>]);

impl<V> Leaves<'_, V> {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Removes the first `size` values, a power of two, and reduces them as a balanced tree.
    #[inline(always)]
    pub(super) fn reduce_front(&mut self, size: usize, op: impl Fn(V, V) -> V) -> V {
        assert!(size.is_power_of_two());
        let mut level = self.0.split_off_mut(..size).expect("no more than is left");
        let mut spare = &mut uninit::<V, { CAPACITY / 8 }>()[..];
        // Only steps of a fixed size are vectorised well.
        while level.len() >= 64 {
            let above = &mut spare[..level.len() / 8];
            for (eight, group) in
                above.as_chunks_mut::<8>().0.iter_mut().zip(level.as_chunks::<64>().0)
            {
                let (mut half, mut quarter) = (uninit::<V, 32>(), uninit::<V, 16>());
                // SAFETY: `level` is initialised and not read again, and each step fills the next.
                unsafe {
                    pair_up(group, &mut half, &op);
                    pair_up(&half, &mut quarter, &op);
                    let mut result = uninit::<V, 8>();
                    pair_up(&quarter, &mut result, &op);
                    *eight = result;
                }
            }
            (level, spare) = (above, level);
        }
        while level.len() > 1 {
            let above = &mut spare[..level.len() / 2];
            // SAFETY: `level` is initialised and not read again.
            unsafe { pair_up(level, above, &op) };
            (level, spare) = (above, level);
        }
        // SAFETY: `level` is initialised and not read again.
        unsafe { level[0].assume_init_read() }
    }
}

#[inline(always)]
fn uninit<V, const N: usize>() -> [MaybeUninit<V>; N] {
    [const { MaybeUninit::uninit() }; N]
}

/// Fills `above` with `op` of each pair in `level`, which is twice as long.
///
/// # Safety
///
/// `level` must be initialised. Its values are moved out.
#[inline(always)]
unsafe fn pair_up<V>(
    level: &[MaybeUninit<V>],
    above: &mut [MaybeUninit<V>],
    op: &impl Fn(V, V) -> V,
) {
    for (slot, [left, right]) in above.iter_mut().zip(level.as_chunks().0) {
        // SAFETY: the caller's promise.
        slot.write(unsafe { op(left.assume_init_read(), right.assume_init_read()) });
    }
}
