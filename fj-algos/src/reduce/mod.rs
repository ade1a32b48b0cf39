//! Reductions of a slice to one value, or to one count for each bucket.
//!
//! Work is O(n), span O(log n), and only `histogram` needs memory to speak of. Items are grouped in a way that
//! depends on nothing but their number, so floats give the same bits in every run, at every thread
//! count and on every instruction set.

mod arithmetic;
mod histogram;
mod min_max;

use fj_iter::prelude::*;

pub use self::arithmetic::{dot, product, sum};
pub use self::histogram::histogram;
pub use self::min_max::min_max;
use crate::kinds::is_integer;

/// Combines all items with `op`, in their order. An empty slice gives `identity`.
///
/// `op` must be associative, and must leave other values unchanged by `identity`. It need not be
/// commutative.
///
/// Work O(n), span O(log n), and O(log n) items of extra memory for each thread.
///
/// ```
/// let flags = [0b001, 0b100, 0b001];
/// assert_eq!(fj_algos::reduce(&flags, 0, |a, b| a | b), 0b101);
/// ```
pub fn reduce<T: Clone + Send + Sync>(
    items: &[T],
    identity: T,
    op: impl Fn(T, T) -> T + Sync,
) -> T {
    let (items, identity) = (items.fj_par_iter(), || identity.clone());
    if is_integer::<T>() {
        // Nothing rounds, so plain folds give the same result as a fixed tree, and are faster.
        items.fold(identity, |total, item| op(total, item.clone())).reduce(identity, &op)
    } else {
        items.map(T::clone).reduce(identity, &op)
    }
}
