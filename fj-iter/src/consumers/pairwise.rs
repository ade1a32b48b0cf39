//! Reduces a block a whole level of the tree at a time, in loops that the compiler vectorises.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::{self, MaybeUninit};
use std::slice;

use crate::plumbing::{STRIDE, is_integer};

/// The longest block. Its top levels, which are too narrow for vectors, cost little, and it stays in
/// the first-level cache.
pub(super) const CAPACITY: usize = 1024;

/// Primitives are reduced a stride at a time.
pub(super) const GROUP: usize = STRIDE;

/// Steps of a fixed size only slow a build that does not optimise.
const VECTORIZES: bool = !cfg!(debug_assertions);

/// The most values that the first step up a block's tree leaves.
const FIRST_STEP: usize = if VECTORIZES { CAPACITY / 8 } else { CAPACITY / 2 };

const TOO_FEW: &str = "an iterator yielded fewer items than it promised";

/// What is left of a group: about one vector.
pub(super) type Lanes<V> = [V; 8];

/// Larger values would take too much stack in a block, and gain nothing from vectors.
pub(super) const fn fits_in_block<V>() -> bool {
    size_of::<V>() <= 24 && align_of::<V>() <= align_of::<u128>()
}

/// Room for one block.
pub(super) type Block<V> = Buffer<V, Aligned<[V; CAPACITY]>>;

/// Keeps vectors from straddling cache lines.
#[repr(align(64))]
pub(super) struct Aligned<T>(T);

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

    #[cold]
    pub(super) fn boxed() -> Box<Self> {
        Box::new(Self::new())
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

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.len == Self::SLOTS
    }

    /// Stores as many of `values` as there is room for.
    #[inline(always)]
    pub(super) fn extend(&mut self, values: impl Iterator<Item = V>) {
        self.extend_by(Self::SLOTS - self.len, values);
    }

    /// Stores up to `count` of `values`, for which there must be room. With `take`, the loop would
    /// have a second exit, and its last vector would be done an item at a time.
    #[inline(always)]
    pub(super) fn extend_by(&mut self, count: usize, values: impl Iterator<Item = V>) {
        let mut len = self.len;
        for (slot, value) in self.slots()[len..][..count].iter_mut().zip(values) {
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

impl<V> Iterator for Leaves<'_, V> {
    type Item = V;

    #[inline(always)]
    fn next(&mut self) -> Option<V> {
        // SAFETY: the value is initialised, and no longer among the leaves.
        self.0.split_off_first_mut().map(|value| unsafe { value.assume_init_read() })
    }
}

impl<V> Leaves<'_, V> {
    #[inline(always)]
    pub(super) fn none() -> Self {
        Self(&mut [])
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Removes the first `count` values.
    #[inline(always)]
    pub(super) fn split_front(&mut self, count: usize) -> Self {
        let front;
        (front, self.0) = mem::take(&mut self.0).split_at_mut(count);
        Self(front)
    }

    /// Removes the first `size` values, a power of two, and reduces them as a balanced tree. Values
    /// as wide as [`Lanes`] are only paired up, which has room for a quarter of a block.
    #[inline(always)]
    pub(super) fn reduce_front(&mut self, size: usize, op: &impl Fn(V, V) -> V) -> V {
        assert!(size.is_power_of_two());
        let mut level = self.split_front(size).0;
        let mut spare = &mut uninit::<V, FIRST_STEP>()[..];
        // Given a whole tree of a fixed size, the compiler regroups what it knows to be associative.
        if const { VECTORIZES } && is_integer::<V>() && level.len() >= 64 {
            let above = &mut spare[..level.len() / 64];
            for index in 0..above.len() {
                let group = &level[64 * index..][..64];
                // SAFETY: `level` is initialised and not read again, and each step fills the next.
                [above[index]] =
                    unsafe { eighth::<V, 4, 2, 1>(&eighth::<V, 32, 16, 8>(group, op), op) };
            }
            (level, spare) = (above, level);
        }
        // Only steps of a fixed size are vectorised well.
        while const { VECTORIZES && size_of::<V>() < size_of::<Lanes<f32>>() } && level.len() >= 64
        {
            let above = &mut spare[..level.len() / 8];
            for (eight, group) in
                above.as_chunks_mut::<8>().0.iter_mut().zip(level.as_chunks::<64>().0)
            {
                // SAFETY: `level` is initialised and not read again.
                *eight = unsafe { eighth::<V, 32, 16, 8>(group, op) };
            }
            (level, spare) = (above, level);
        }
        while level.len() > 1 {
            let above = &mut spare[..level.len() / 2];
            // SAFETY: `level` is initialised and not read again.
            unsafe { pair_up(level, above, op) };
            (level, spare) = (above, level);
        }
        // SAFETY: `level` is initialised and not read again.
        unsafe { level[0].assume_init_read() }
    }
}

/// Reduces a group as a balanced tree. The lowest level is paired as the values come, so that they
/// need not be stored.
#[inline(always)]
pub(super) fn reduce_group<V>(mut values: impl Iterator<Item = V>, op: &impl Fn(V, V) -> V) -> V {
    const { assert!(GROUP == 64) };
    let mut pairs = uninit::<V, { GROUP / 2 }>();
    for slot in &mut pairs {
        slot.write(op(values.next().expect(TOO_FEW), values.next().expect(TOO_FEW)));
    }
    // SAFETY: the loop has filled `pairs`, each step fills the next, and each value is read once.
    unsafe {
        let [a, b, c, d] = &eighth::<V, 16, 8, 4>(&pairs, op);
        op(
            op(a.assume_init_read(), b.assume_init_read()),
            op(c.assume_init_read(), d.assume_init_read()),
        )
    }
}

/// Folds the back half of a group onto its front, until few values are left. The first fold is done
/// as the values come, so that they fit in registers.
#[inline(always)]
pub(super) fn fold_group<V>(
    mut values: impl Iterator<Item = V>,
    op: &impl Fn(V, V) -> V,
) -> Lanes<V> {
    const { assert!(GROUP == 64) };
    let (mut half, mut lanes) = (uninit::<V, { GROUP / 2 }>(), uninit::<V, { GROUP / 8 }>());
    for slot in &mut half {
        slot.write(values.next().expect(TOO_FEW));
    }
    for slot in &mut half {
        let back = values.next().expect(TOO_FEW);
        // SAFETY: the slot is initialised, and is written again before it is next read.
        slot.write(op(unsafe { slot.assume_init_read() }, back));
    }
    for (lane, slot) in lanes.iter_mut().enumerate() {
        // SAFETY: `half` is initialised, and each value is read once.
        let row = |row: usize| unsafe { half[row * GROUP / 8 + lane].assume_init_read() };
        slot.write(op(op(row(0), row(2)), op(row(1), row(3))));
    }
    // SAFETY: the loop has filled them.
    unsafe { lanes.as_ptr().cast::<Lanes<V>>().read() }
}

#[inline(always)]
fn uninit<V, const N: usize>() -> [MaybeUninit<V>; N] {
    [const { MaybeUninit::uninit() }; N]
}

/// The level three above `level`, by way of those of the lengths given.
///
/// # Safety
///
/// `level` must be initialised and twice as long as `A`, as `A` is of `B` and `B` of `C`. Its values
/// are moved out.
#[inline(always)]
unsafe fn eighth<V, const A: usize, const B: usize, const C: usize>(
    level: &[MaybeUninit<V>],
    op: &impl Fn(V, V) -> V,
) -> [MaybeUninit<V>; C] {
    let (mut half, mut quarter, mut eighth) = (uninit::<V, A>(), uninit::<V, B>(), uninit());
    // SAFETY: the caller's promise, and each step fills the next.
    unsafe {
        pair_up(level, &mut half, op);
        pair_up(&half, &mut quarter, op);
        pair_up(&quarter, &mut eighth, op);
    }
    eighth
}

/// Fills `above` with `op` of each pair in `level`, which is twice as long.
///
/// # Safety
///
/// `level` must be that long, and initialised. Its values are moved out.
#[inline(always)]
unsafe fn pair_up<V>(
    level: &[MaybeUninit<V>],
    above: &mut [MaybeUninit<V>],
    op: &impl Fn(V, V) -> V,
) {
    // Pointers, because iterators would be most of the code that a reduction compiles.
    let (pairs, slots) = (level.as_ptr().cast::<V>(), above.as_mut_ptr().cast::<V>());
    for index in 0..above.len() {
        // SAFETY: the caller's promise.
        unsafe {
            slots.add(index).write(op(pairs.add(2 * index).read(), pairs.add(2 * index + 1).read()))
        };
    }
}
