//! Strings as keys. Each round skips the prefix that its whole group shares, however long.

use std::cmp::Ordering;

use super::Layout;
use super::rounds::{self, Keys};
use crate::blocks::{CLOSURE_BLOCK_LEN, reduce_blocks};

/// The text at an index. A dynamic call costs little beside the cache miss that follows it, and
/// lets all string types share one copy of the sort.
type TextAt<'a> = &'a (dyn Fn(usize) -> &'a [u8] + Sync);

/// The records of `len` texts, in their stable order.
pub(super) fn sorted_records(len: usize, text_at: TextAt<'_>) -> Vec<u64> {
    rounds::sort(&Texts(text_at), len)
}

struct Texts<'a>(TextAt<'a>);

impl Keys for Texts<'_> {
    /// The length of the group's common prefix.
    type Focus = usize;

    fn focus(&self, group: &[u64], layout: Layout, known: usize) -> Option<usize> {
        let tail = |record: &u64| &self.0(layout.index(*record))[known..];
        let first = tail(&group[0]);
        let first_difference = |records: &[u64]| {
            let mut shared = first;
            let mut all_equal = true;
            for text in records.iter().map(tail) {
                all_equal &= text.len() == first.len();
                if !text.starts_with(shared) {
                    all_equal = false;
                    shared = &shared[..shared.iter().zip(text).take_while(|(a, b)| a == b).count()];
                }
                if shared.is_empty() && !all_equal {
                    break;
                }
            }
            (!all_equal).then_some(known + shared.len())
        };
        let earlier = |a: Option<usize>, b| a.into_iter().chain(b).min();
        reduce_blocks(group, CLOSURE_BLOCK_LEN, first_difference, earlier)
    }

    fn word(&self, index: usize, prefix_len: usize) -> u64 {
        let tail = &self.0(index)[prefix_len..];
        match tail.first_chunk() {
            Some(&word) => u64::from_be_bytes(word),
            None => padded_word(tail),
        }
    }

    fn compare(&self, a: usize, b: usize) -> Ordering {
        self.0(a).cmp(self.0(b))
    }
}

/// Fewer than eight bytes, followed by zeros. Overlapping reads spare a loop of unpredictable length.
fn padded_word(tail: &[u8]) -> u64 {
    let len = tail.len();
    if let (Some(&front), Some(&back)) = (tail.first_chunk(), tail.last_chunk()) {
        let (front, back) = (u32::from_be_bytes(front), u32::from_be_bytes(back));
        return u64::from(front) << 32 | u64::from(back) << (64 - 8 * len);
    }
    let byte = |at: usize| u64::from(tail[at]) << (56 - 8 * at);
    if len == 0 { 0 } else { byte(0) | byte(len / 2) | byte(len - 1) }
}
