use std::mem;

use crate::sources::vec::IntoIter;
use crate::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

/// The iterator of [`prefix_scan`](ParallelIterator::prefix_scan).
pub type PrefixScan<T> = IntoIter<T>;

/// Replaces each value by the total up to it: adds up each chunk, carries those totals forward, and
/// scans each chunk from its carry. The chunks depend on the length alone, so the bits do too.
pub(crate) fn scan<T: Clone + Send>(values: &mut [T], identity: T, op: impl Fn(T, T) -> T + Sync) {
    // The square root balances the serial pass over the totals against the pass over one chunk.
    let chunk_len = values.len().isqrt().max(1);
    let mut chunks: Vec<&mut [T]> = values.chunks_mut(chunk_len).collect();
    let total_of = |chunk: &mut &mut [T]| chunk.iter().cloned().reduce(&op);
    let totals: Vec<_> = (&mut chunks).into_par_iter().map(total_of).collect();
    let carries = totals
        .into_iter()
        .flatten()
        .scan(identity, |carry, total| Some(mem::replace(carry, op(carry.clone(), total))));
    chunks.into_par_iter().zip(carries.collect::<Vec<T>>()).for_each(|(chunk, mut carry)| {
        for value in chunk {
            carry = op(carry, value.clone());
            value.clone_from(&carry);
        }
    });
}
