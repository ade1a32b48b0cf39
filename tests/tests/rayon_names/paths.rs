//! Iterator types have rayon's paths and parameters, and are `Clone` and `Debug`.

use fj_rayon::prelude::*;
use fj_rayon::{array, collections, iter, option, range, range_inclusive, result, slice, str};
use std::collections::{BTreeMap, HashSet, VecDeque};
use std::fmt::Debug;

/// Counts the items of `iter`, and checks that a clone has as many.
#[track_caller]
fn count<I: ParallelIterator + Clone + Debug>(iter: I) -> usize {
    assert!(!format!("{iter:?}").is_empty());
    let count = iter.clone().count();
    assert_eq!(iter.count(), count);
    count
}

#[test]
fn sources_can_be_named() {
    assert_eq!(count::<array::IntoIter<u8, 2>>([1, 2].into_par_iter()), 2);
    assert_eq!(count::<range::Iter<u8>>((1..3).into_par_iter()), 2);
    assert_eq!(count::<range_inclusive::Iter<char>>(('a'..='c').into_par_iter()), 3);
    assert_eq!(count::<option::Iter<'_, u8>>(Some(1).par_iter()), 1);
    assert_eq!(count::<result::IntoIter<u8>>(Err("none").into_par_iter()), 0);
    assert_eq!(count::<slice::ChunksExact<'_, u8>>([1, 2, 3].par_chunks_exact(2)), 1);
    assert_eq!(count::<str::Split<'_, char>>("a,b".par_split(',')), 2);
    assert_eq!(count::<iter::RepeatN<u8>>(iter::repeat_n(1, 4)), 4);

    let (map, set, deque) = (BTreeMap::from([(1, 2)]), HashSet::from([1]), VecDeque::from([1]));
    assert_eq!(count::<collections::btree_map::Iter<'_, u8, u8>>(map.par_iter()), 1);
    assert_eq!(count::<collections::hash_set::Iter<'_, u8>>(set.par_iter()), 1);
    assert_eq!(count::<collections::vec_deque::Iter<'_, u8>>(deque.par_iter()), 1);
}

#[test]
fn adaptors_can_be_named() {
    type Digits = range::Iter<u8>;
    let digits = || (0..10).into_par_iter();
    assert_eq!(count::<iter::Map<Digits, fn(u8) -> u8>>(digits().map(|x| x + 1)), 10);
    assert_eq!(count::<iter::Filter<Digits, fn(&u8) -> bool>>(digits().filter(|x| *x < 3)), 3);
    assert_eq!(count::<iter::Zip<Digits, iter::Take<Digits>>>(digits().zip(digits().take(4))), 4);
    assert_eq!(count::<iter::Flatten<iter::Chunks<Digits>>>(digits().chunks(3).flatten()), 10);
    assert_eq!(count::<iter::MinLen<iter::Rev<Digits>>>(digits().rev().with_min_len(2)), 10);
}
