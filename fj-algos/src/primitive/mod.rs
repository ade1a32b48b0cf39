//! Sorting of primitive elements.

use castaway::cast;

/// Sorts `items` and returns true if `T` is a primitive integer; otherwise leaves them alone.
pub(crate) fn try_sort<T>(items: &mut [T]) -> bool {
    macro_rules! sorted_as {
        ($($integer:ty),*) => {
            $(cast!(&mut *items, &mut [$integer]).map(|keys| keys.sort_unstable()).is_ok())||*
        };
    }
    cast!(&mut *items, &mut [u64]).map(sort_u64_in_place).is_ok()
        || sorted_as!(u8, i8, u16, i16, u32, i32, i64, usize, isize, char)
}

/// Sorts packed records with no buffer of their size.
pub(crate) fn sort_u64_in_place(items: &mut [u64]) {
    crate::quicksort_by(items, u64::cmp);
}
