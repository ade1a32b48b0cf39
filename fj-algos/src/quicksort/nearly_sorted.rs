//! Sorts a long run with some stray items in about linear time.
//!
//! Partitions that move only the strays give each thread a part. One sweep over a part sets its
//! strays aside (after Levcopoulos and Petersson's splitsort), and they are sorted and reinserted.

use super::reinsert::reinsert;
use super::splitting::{SortPart, Splitting};
use crate::presorted::reverse;

/// For fewer items, looking for a run costs more than a few percent of sorting them.
pub(super) const MIN_LEN: usize = 256;

/// Items that are looked at to guess whether there is a run.
const PROBES: usize = 24;

/// Beyond one stray in this many items, setting them aside saves nothing.
const ITEMS_PER_STRAY: usize = 4;

/// Sorts `items`, and leaves whatever is not nearly in order to `sort_shuffled`.
pub(crate) fn sort<T: Send>(
    items: &mut [T],
    is_less: &(impl Fn(&T, &T) -> bool + Sync),
    sort_shuffled: SortPart<'_, T>,
) {
    if items.len() < MIN_LEN {
        return sort_shuffled(items);
    }
    if !seems_to_ascend(items, is_less) {
        if !seems_to_ascend(items, |a, b| is_less(b, a)) {
            return sort_shuffled(items);
        }
        reverse(items);
    }
    let sort_part = |part: &mut [T]| match set_strays_aside(part, is_less) {
        Some(run_len) => {
            sort_shuffled(&mut part[run_len..]);
            reinsert(part, run_len, is_less);
        }
        None => sort_shuffled(part),
    };
    Splitting::of_nearly_sorted(items.len(), is_less, &sort_part).sort(items);
}

/// Whether evenly spaced items ascend, but for a few.
fn seems_to_ascend<T>(items: &[T], is_less: impl Fn(&T, &T) -> bool) -> bool {
    let spacing = items.len() / PROBES;
    let probe = |index: usize| &items[index * spacing + spacing / 2];
    // Comparing across half the slice as well tells one run from several.
    let distant = (0..PROBES / 2).map(|index| !is_less(probe(index), probe(index + PROBES / 2)));
    let near = (1..PROBES).map(|index| is_less(probe(index), probe(index - 1)));
    distant.chain(near).filter(|&is_stray| is_stray).nth(PROBES / ITEMS_PER_STRAY - 2).is_none()
}

/// Moves an ascending run to the front and returns its length, unless strays are too many.
fn set_strays_aside<T>(items: &mut [T], is_less: &impl Fn(&T, &T) -> bool) -> Option<usize> {
    let len = items.len();
    let mut run_len = 0;
    for next in 0..len {
        if run_len == 0 || !is_less(&items[next], &items[run_len - 1]) {
            items.swap(run_len, next);
            run_len += 1;
        } else if run_len < len / 2 && next - run_len > next / ITEMS_PER_STRAY + len / 16 {
            // The slack is for the strays that a partition leaves at the start of a part.
            return None;
        } else if run_len == 1 || !is_less(&items[next], &items[run_len - 2]) {
            // The run's last item was too great.
            items.swap(run_len - 1, next);
        } else if items.get(next + 1).is_some_and(|after| is_less(after, &items[run_len - 1])) {
            // Two in a row are less, so the run's last item is as doubtful as this one.
            run_len -= 1;
        }
    }
    Some(run_len)
}
