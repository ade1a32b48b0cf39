//! Selection, after Floyd and Rivest: a sample shows about where the wanted item lies, so a partition
//! just beyond it on each side leaves very few candidates.
//!
//! On p threads: work O(n), span O(n / p + p), and O(p) extra memory. If pivots keep failing, the
//! candidates are sorted instead, which bounds the work by O(n log n).

use std::cmp::Ordering;
use std::ops::Range;

use crate::partition::{partition, partition_serially};
use crate::primitive;
use crate::sample::{gather_sample, swap_ends};

/// Up to here, a second thread saves less than waking it costs.
const SERIAL_LEN: usize = 32 << 10;

/// About where a sample stops paying for any type, and std's selection takes over. That must get no long slice:
/// once its own pivots have failed, equal items or an inconsistent order make it quadratic.
const FINISH_LEN: usize = 2048;

/// A larger sample would be a serial phase worth noticing on many threads.
const MAX_SAMPLE_LEN: usize = 2048;

/// The items before the selected one, that item, and the items after it.
type Selection<'a, T> = (&'a mut [T], &'a mut T, &'a mut [T]);

/// Puts at `index` the item that a sort would, with none greater before it and none less after it.
///
/// Returns the items before it, the item, and the items after it, as std's `select_nth_unstable` does.
///
/// On p threads: work O(n), span O(n / p + p), and O(p) extra memory. Input that is made to defeat the
/// sampling, or an inconsistent order, takes at most the time of a serial sort.
///
/// ```
/// let mut times = [31, 4, 15, 92, 65];
/// let (_, median, slower) = fj_algos::select_nth(&mut times, 2);
/// assert_eq!(*median, 31);
/// assert!(slower.iter().all(|&time| time >= 31));
/// ```
///
/// # Panics
/// If `index` is not less than the length.
#[track_caller]
pub fn select_nth<T: Ord + Send + Sync>(items: &mut [T], index: usize) -> Selection<'_, T> {
    check_index(items.len(), index);
    if primitive::try_select(items, index) {
        split_around(items, index)
    } else {
        select_nth_by(items, index, T::cmp)
    }
}

/// [`select_nth`] in the order that `compare` gives.
///
/// ```
/// let mut scores = [0.5, 9.5, 2.0, 7.0];
/// let (best, ..) = fj_algos::select_nth_by(&mut scores, 1, |a, b| f64::total_cmp(b, a));
/// assert_eq!(best, [9.5]);
/// ```
///
/// # Panics
/// If `index` is not less than the length.
#[track_caller]
pub fn select_nth_by<T: Send + Sync>(
    items: &mut [T],
    index: usize,
    compare: impl Fn(&T, &T) -> Ordering + Sync,
) -> Selection<'_, T> {
    check_index(items.len(), index);
    let partition_around = |items: &mut [T], pivot: &T, ties_go_low| match ties_go_low {
        true => partition_by_length(items, |item| compare(pivot, item).is_ge()),
        false => partition_by_length(items, |item| compare(item, pivot).is_lt()),
    };
    Selector { compare: &compare, partition: &partition_around, finish_len: FINISH_LEN }
        .select(items, index);
    split_around(items, index)
}

/// [`select_nth`] in the order of the keys, which are computed for each comparison.
///
/// ```
/// let mut words = ["three", "one", "four"];
/// assert_eq!(*fj_algos::select_nth_by_key(&mut words, 0, |word| word.len()).1, "one");
/// ```
///
/// # Panics
/// If `index` is not less than the length.
#[track_caller]
pub fn select_nth_by_key<T: Send + Sync, K: Ord>(
    items: &mut [T],
    index: usize,
    key: impl Fn(&T) -> K + Sync,
) -> Selection<'_, T> {
    select_nth_by(items, index, |a, b| key(a).cmp(&key(b)))
}

#[inline]
#[track_caller]
fn check_index(len: usize, index: usize) {
    assert!(index < len, "select_nth: index {index} is out of range for {len} items");
}

fn partition_by_length<T: Send>(items: &mut [T], is_low: impl Fn(&T) -> bool + Sync) -> usize {
    if items.len() <= SERIAL_LEN {
        partition_serially(items, &is_low)
    } else {
        partition(items, is_low)
    }
}

fn split_around<T>(items: &mut [T], index: usize) -> Selection<'_, T> {
    let (before, rest) = items.split_at_mut(index);
    let (item, after) = rest.split_first_mut().expect("the index was checked");
    (before, item, after)
}

/// Moves the items less than a pivot to the front, with its equals if the flag is set, and counts them.
type PartitionAround<'a, T> = &'a dyn Fn(&mut [T], &T, bool) -> usize;

/// The steps of a selection that depend on the item type.
pub(crate) struct Selector<'a, T, F> {
    pub(crate) compare: F,
    pub(crate) partition: PartitionAround<'a, T>,
    /// The length from which std's selection takes over.
    pub(crate) finish_len: usize,
}

impl<T: Send, F: Fn(&T, &T) -> Ordering> Selector<'_, T, F> {
    pub(crate) fn select(&self, mut items: &mut [T], mut index: usize) {
        // Pivots that use this up are an adversary's choice.
        let mut visits_left = items.len().saturating_mul(5);
        while items.len() > self.finish_len && size_of::<T>() > 0 {
            if items.len() > visits_left {
                return items.sort_unstable_by(&self.compare);
            }
            visits_left -= items.len();
            let placed = self.split_near(items, index);
            if index < placed.start {
                items = &mut items[..placed.start];
            } else if index >= placed.end {
                (items, index) = (&mut items[placed.end..], index - placed.end);
            } else {
                return;
            }
        }
        items.select_nth_unstable_by(index, &self.compare);
    }

    /// Partitions around a pivot near `index`, and returns the positions that are now final.
    fn split_near(&self, items: &mut [T], index: usize) -> Range<usize> {
        let len = items.len();
        let (sample, rest) = gather_sample(items, MAX_SAMPLE_LEN);
        let (sample_len, rank) = (sample.len(), pivot_rank(index, len, sample.len()));
        self.select(sample, rank);
        let pivot = &sample[rank];

        let less = (self.partition)(rest, pivot, false);
        // If the pivot has many equals, the wanted item may be one of them.
        let is_tie = |item| (self.compare)(pivot, item).is_ge();
        let has_ties = || {
            sample[rank + 1..].iter().any(is_tie)
                || sample[..rank].iter().any(|item| (self.compare)(item, pivot).is_ge())
        };
        let seeks_ties = index > rank + less && has_ties();
        let ties = if seeks_ties { (self.partition)(&mut rest[less..], pivot, true) } else { 0 };

        // The pivot moves behind the lesser items, and the rest of the sample behind its equals too.
        let (place, high_sample_len) = (rank + less, sample_len - rank - 1);
        swap_ends(&mut items[rank + 1..sample_len + less], high_sample_len);
        items.swap(rank, place);
        swap_ends(&mut items[place + 1..sample_len + less + ties], high_sample_len);
        place..place + 1 + ties
    }
}

/// The rank in a sample whose item most likely lies between `index` and the middle of `len` items.
fn pivot_rank(index: usize, len: usize, sample_len: usize) -> usize {
    let expected = (index as u128 * sample_len as u128 / len as u128) as usize;
    // A large sample can afford a margin of two standard deviations, and a small one only one.
    let variance = expected * (sample_len - expected) / sample_len;
    let margin = (variance * sample_len.ilog2() as usize / 3).isqrt() + 1;
    if index < len / 2 { expected + margin } else { expected - margin }
}
