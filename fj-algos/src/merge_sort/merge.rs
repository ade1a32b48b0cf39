//! The merge of two borrowed slices into a new `Vec`.

use super::merger::{SERIAL_MERGE_LEN, first_half, merge_into};
use crate::sink::{Sink, build_vec};

/// Merges two sorted slices into one sorted `Vec`. Of equal items, `left`'s come first.
///
/// If a slice is not sorted, the result still holds each item once, in an unspecified order.
///
/// Work O(n), span O(log² n), and a few thousand items of extra memory for each thread.
///
/// ```
/// assert_eq!(fj_algos::merge(&[1, 4, 6], &[2, 4, 5]), [1, 2, 4, 4, 5, 6]);
/// ```
pub fn merge<T: Ord + Clone + Send + Sync>(left: &[T], right: &[T]) -> Vec<T> {
    let len = left.len().checked_add(right.len()).expect("merge: the total length overflows");
    build_vec(len, |sink| merge_clones(left, right, sink))
}

fn merge_clones<T: Ord + Clone + Send + Sync>(left: &[T], right: &[T], sink: &mut Sink<'_, T>) {
    if left.len() + right.len() <= SERIAL_MERGE_LEN {
        return merge_into(sink, [left, right].concat(), left.len(), &T::lt);
    }
    let (from_left, from_right) = first_half(left, right, &T::lt);
    let (left, right) = (left.split_at(from_left), right.split_at(from_right));
    sink.fork(
        from_left + from_right,
        |sink| merge_clones(left.0, right.0, sink),
        |sink| merge_clones(left.1, right.1, sink),
    );
}
