//! Reductions of a slice to one value, or to one count for each bucket.
//!
//! Work is O(n), span O(log n), and only `histogram` allocates. Items are grouped in a way that
//! depends on nothing but their number, so floats give the same bits in every run, at every thread
//! count and on every instruction set.

mod arithmetic;
mod histogram;
mod min_max;

pub use self::arithmetic::{dot, product, sum};
pub use self::histogram::histogram;
pub use self::min_max::min_max;
use crate::blocks::{CLOSURE_BLOCK_LEN, reduce_blocks};

/// Combines all items with `op`, in their order. An empty slice gives `identity`.
///
/// `op` must be associative, and must leave other values unchanged by `identity`. It need not be
/// commutative.
///
/// Work O(n), span O(log n), and no allocation.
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
    let fold = |block: &[T]| block.iter().cloned().fold(identity.clone(), &op);
    reduce_blocks(items, CLOSURE_BLOCK_LEN, fold, &op)
}
