//! Where some items lie in their loop.

/// A stretch of the serial order of a loop.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// The index of its first item, where the sources have lengths.
    pub(crate) position: usize,
    /// The start of the stretch, as a binary fraction of the loop. Of two live states, the one with
    /// the lower rank comes first; equal ranks say nothing.
    pub(crate) rank: u64,
    /// How many leading bits of `rank` are fixed throughout the stretch.
    depth: u32,
    /// Whether the enclosing loop is so long that a short loop here need not be stealable.
    pub(crate) is_coarse: bool,
}

impl Place {
    /// The whole loop.
    pub(crate) const ROOT: Self = Self { position: 0, rank: 0, depth: 0, is_coarse: false };

    /// A place that is not known to come before any other.
    pub(crate) const LAST: Self = Self { rank: u64::MAX, depth: u64::BITS, ..Self::ROOT };

    /// The place of item `index` of the `len` that lie here.
    #[inline]
    #[must_use]
    pub fn part(self, index: usize, len: usize) -> Self {
        let bits = usize::BITS - len.saturating_sub(1).leading_zeros();
        let fraction = (index as u64).unbounded_shl(u64::BITS - bits);
        Self {
            position: self.position.wrapping_add(index),
            rank: self.rank | fraction.unbounded_shr(self.depth),
            depth: (self.depth + bits).min(u64::BITS),
            ..self
        }
    }

    /// The two halves of the stretch. Both keep its position.
    #[inline]
    pub(crate) fn halves(self) -> (Self, Self) {
        (self.part(0, 2), Self { position: self.position, ..self.part(1, 2) })
    }

    /// The same stretch, `count` positions later.
    #[inline]
    pub(crate) fn after(self, count: usize) -> Self {
        Self { position: self.position.wrapping_add(count), ..self }
    }

    #[inline]
    pub(crate) fn coarse_if(self, is_coarse: bool) -> Self {
        Self { is_coarse: self.is_coarse || is_coarse, ..self }
    }
}
