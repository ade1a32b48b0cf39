//! The least and the greatest item, in one pass.

use std::array;

use fj_iter::plumbing::vectorize;

use crate::blocks::{block_len, closure_block_len, reduce_blocks};
use crate::kinds::{is_float, is_integer};

/// Two sets of this many floats fill the vector registers, and hide the latency of a comparison.
const LANES: usize = 16;

/// The least and the greatest item, or `None` if there is none.
///
/// As with std's `min` and `max`, the least is the first of its equals and the greatest is the last.
/// NaNs, and any other items that are not equal to themselves, are skipped.
///
/// Work O(n), span O(log n), and no allocation.
///
/// ```
/// assert_eq!(fj_algos::min_max(&[3, 1, 4, 1, 5]), Some((1, 5)));
/// assert_eq!(fj_algos::min_max(&[2.5, f64::NAN, -1.0]), Some((-1.0, 2.5)));
/// ```
pub fn min_max<T: PartialOrd + Clone + Send + Sync>(items: &[T]) -> Option<(T, T)> {
    if is_integer::<T>() || is_float::<T>() {
        reduce_blocks(items, block_len::<T>(), range_of_numbers, merge_ranges)
    } else {
        let range =
            reduce_blocks(items, closure_block_len(items.len()), range_in_order, merge_ranges);
        range.map(|(least, greatest)| (least.clone(), greatest.clone()))
    }
}

fn is_ordered<T: PartialOrd>(item: &T) -> bool {
    item.partial_cmp(item).is_some()
}

/// The range of two ranges, of which `left` comes first in the input.
#[inline(always)]
fn widen<T: PartialOrd>(left: (T, T), right: (T, T)) -> (T, T) {
    (
        if right.0 < left.0 { right.0 } else { left.0 },
        if right.1 >= left.1 { right.1 } else { left.1 },
    )
}

fn merge_ranges<T: PartialOrd>(left: Option<(T, T)>, right: Option<(T, T)>) -> Option<(T, T)> {
    left.into_iter().chain(right).reduce(widen)
}

fn range_in_order<T: PartialOrd>(items: &[T]) -> Option<(&T, &T)> {
    // An unordered item loses every comparison, so only a leading one has to be skipped.
    items.iter().skip_while(|item| !is_ordered(item)).map(|item| (item, item)).reduce(widen)
}

fn range_of_numbers<T: PartialOrd + Clone>(items: &[T]) -> Option<(T, T)> {
    let first = items.iter().find(|&item| is_ordered(item))?;
    let point = |item: &T| (item.clone(), item.clone());
    vectorize(
        #[inline(always)]
        || {
            if is_integer::<T>() {
                return Some(items.iter().map(point).fold(point(first), widen));
            }
            let mut least: [T; LANES] = array::from_fn(|_| first.clone());
            let mut greatest = least.clone();
            let (rows, rest) = items.as_chunks::<LANES>();
            for row in rows {
                for lane in 0..LANES {
                    let range = (least[lane].clone(), greatest[lane].clone());
                    (least[lane], greatest[lane]) = widen(range, point(&row[lane]));
                }
            }
            let ranges = least.into_iter().zip(greatest).chain(rest.iter().map(point));
            let (least, greatest) = ranges.reduce(widen)?;
            Some((with_sign_of(least, items.iter()), with_sign_of(greatest, items.iter().rev())))
        },
    )
}

/// Lanes lose the order of ties, which shows only between the two zeros: for a zero, this finds the
/// first of `items` that equals it.
fn with_sign_of<'a, T: PartialOrd + Clone + 'a>(
    float: T,
    mut items: impl Iterator<Item = &'a T>,
) -> T {
    let is_zero = castaway::cast!(&float, &f32).is_ok_and(|float| *float == 0.0)
        || castaway::cast!(&float, &f64).is_ok_and(|float| *float == 0.0);
    if is_zero { items.find(|item| **item == float).cloned().unwrap_or(float) } else { float }
}
