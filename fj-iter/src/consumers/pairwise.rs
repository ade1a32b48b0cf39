//! Reduces a block a whole level of the tree at a time, in loops that the compiler vectorises.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

/// Long enough that the top levels, which are too narrow for vectors, cost little; short enough to
/// stay on the stack and in the first-level cache.
pub(super) const CAPACITY: usize = 256;

/// Room for the values of one block.
pub(super) type Buffer<V> = [MaybeUninit<V>; CAPACITY];

/// Values waiting to be reduced. They are never dropped, so they should have no destructor.
pub(super) struct Leaves<'a, V> {
    /// Every element is initialised, and nothing else owns it.
    values: &'a mut [MaybeUninit<V>],
}

impl<'a, V> Leaves<'a, V> {
    /// Stores up to [`CAPACITY`] values.
    #[inline(always)]
    pub(super) fn new(buffer: &'a mut Buffer<V>, values: impl Iterator<Item = V>) -> Self {
        let mut len = 0;
        for (slot, value) in buffer.iter_mut().zip(values) {
            slot.write(value);
            len += 1;
        }
        Self { values: &mut buffer[..len] }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    /// Removes the first `size` values, a power of two, and reduces them as a balanced tree.
    #[inline(always)]
    pub(super) fn reduce_front(&mut self, size: usize, op: impl Fn(V, V) -> V) -> V {
        let mut level = self.values.split_off_mut(..size).expect("no more than is left");
        let mut scratch = [const { MaybeUninit::uninit() }; CAPACITY / 4];
        let mut spare = &mut scratch[..];
        // SAFETY: `level` is initialised: it was split from `values`, or is what the last round
        // wrote in full. Each of its elements is read once, and is then only ever overwritten.
        let take = |value: &MaybeUninit<V>| unsafe { value.assume_init_read() };
        while level.len() >= 4 {
            let above = &mut spare[..level.len() / 4];
            for (slot, [a, b, c, d]) in above.iter_mut().zip(level.as_chunks().0) {
                slot.write(op(op(take(a), take(b)), op(take(c), take(d))));
            }
            (level, spare) = (above, level);
        }
        match level {
            [left, right] => op(take(left), take(right)),
            _ => take(&level[0]),
        }
    }
}
