//! Where short blocks gather, because adding values to a reduction's tree has a fixed cost.

use super::pairwise::{Buffer, GROUP, Leaves};

type Room = [u128; GROUP / 2];

/// The newest values of a reduction, which lie in one aligned group of positions.
pub(super) struct Tail<V> {
    pub(super) start: usize,
    pub(super) values: Buffer<V, Room>,
}

impl<V> Tail<V> {
    /// The length of a group: a power of two, and [`GROUP`] for floats.
    const GROUP: usize = match size_of::<Room>().checked_div(size_of::<V>()) {
        None | Some(GROUP..) => GROUP,
        Some(slots) => (slots / 2 + 1).next_power_of_two(),
    };

    #[inline]
    pub(super) fn at(start: usize) -> Self {
        Self { start, values: Buffer::new() }
    }

    /// How many values the group lacks.
    #[inline(always)]
    pub(super) fn room(&self) -> usize {
        Self::GROUP - self.start % Self::GROUP - self.values.len()
    }

    /// Removes the values, and starts after them.
    #[inline(always)]
    pub(super) fn take(&mut self) -> Leaves<'_, V> {
        self.start = self.start.wrapping_add(self.values.len());
        self.values.take()
    }
}
