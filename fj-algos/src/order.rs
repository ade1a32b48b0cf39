//! A way to compare items, with the loop over comparisons that integers can do faster.

/// A strict order. Nothing relies on it for safety: it may be inconsistent, and may panic.
pub(crate) trait Order<T>: Sync {
    /// Beyond one stray in this many items, sorting all of them is faster than reinserting those.
    const ITEMS_PER_STRAY: usize = 3;

    fn is_less(&self, a: &T, b: &T) -> bool;

    /// How many items at the start are in order.
    #[inline]
    fn run_len(&self, items: &[T]) -> usize {
        // A loop this short is limited by its own branch unless it is unrolled.
        const UNROLLED: usize = 4;

        let descent =
            |window: &[T]| window.windows(2).position(|pair| self.is_less(&pair[1], &pair[0]));
        let mut start = 0;
        while let Some(window) = items[start..].first_chunk::<{ UNROLLED + 1 }>() {
            if let Some(offset) = descent(window) {
                return start + offset + 1;
            }
            start += UNROLLED;
        }
        descent(&items[start..]).map_or(items.len(), |offset| start + offset + 1)
    }
}

impl<T, F: Fn(&T, &T) -> bool + Sync> Order<T> for F {
    #[inline(always)]
    fn is_less(&self, a: &T, b: &T) -> bool {
        self(a, b)
    }
}
