use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::ffi::{OsStr, OsString};
use std::fmt::Debug;
use std::rc::Rc;
use std::sync::Arc;

use fj_iter::prelude::*;
use fj_iter::{FromParallelIterator, ParallelExtend};

use crate::harness::*;

fn assert_collects<C, T: Clone + Send + Sync>(items: &[T])
where
    C: FromParallelIterator<T> + FromIterator<T> + PartialEq + Debug,
{
    in_shared_pools(|| {
        let expected: C = items.iter().cloned().collect();
        assert_eq!(stalling(items.fj_par_iter().cloned()).collect::<C>(), expected);
        assert_eq!(stalling(items.iter().cloned().fj_par_bridge()).collect::<C>(), expected);
    });
}

fn assert_extends<C, T: Clone + Send + Sync>(items: &[T])
where
    C: ParallelExtend<T> + Extend<T> + Default + PartialEq + Debug,
{
    in_shared_pools(|| {
        let (mut ours, mut theirs) = (C::default(), C::default());
        for half in items.chunks(items.len() / 2 + 1) {
            ours.fj_par_extend(stalling(half.fj_par_iter().cloned()));
            theirs.extend(half.iter().cloned());
        }
        assert_eq!(ours, theirs);
    });
}

fn assert_both<C, T: Clone + Send + Sync>(items: &[T])
where
    C: FromParallelIterator<T> + FromIterator<T> + ParallelExtend<T> + Extend<T>,
    C: Default + PartialEq + Debug,
{
    assert_collects::<C, T>(items);
    assert_extends::<C, T>(items);
}

fn inputs() -> [Vec<u32>; 3] {
    [0, 5, 3000].map(|len| digits(len, 200))
}

#[test]
fn sequences_and_sets_match_std() {
    for v in inputs() {
        assert_collects::<Box<[_]>, _>(&v);
        assert_collects::<Rc<[_]>, _>(&v);
        assert_collects::<Arc<[_]>, _>(&v);
        assert_collects::<Cow<'_, [_]>, _>(&v);
        assert_both::<VecDeque<_>, _>(&v);
        assert_both::<LinkedList<_>, _>(&v);
        assert_both::<HashSet<_>, _>(&v);
        assert_both::<BTreeSet<_>, _>(&v);
        let references: Vec<&u32> = v.iter().collect();
        assert_extends::<VecDeque<u32>, _>(&references);
        assert_extends::<LinkedList<u32>, _>(&references);
        assert_extends::<HashSet<u32>, _>(&references);
    }
}

#[test]
fn the_last_value_of_a_key_wins() {
    for v in inputs() {
        let pairs: Vec<(u32, usize)> = v.into_iter().zip(0..).collect();
        assert_both::<HashMap<_, _>, _>(&pairs);
        assert_both::<BTreeMap<_, _>, _>(&pairs);
        let references: Vec<_> = pairs.iter().map(|(key, value)| (key, value)).collect();
        assert_extends::<HashMap<u32, usize>, _>(&references);
    }
}

#[test]
fn a_heap_gets_every_item() {
    let v = digits(3000, 200);
    let mut heap: BinaryHeap<u32> = v.fj_par_iter().copied().collect();
    heap.fj_par_extend(&v);
    assert_eq!(heap.into_sorted_vec(), BinaryHeap::from(v.repeat(2)).into_sorted_vec());
}

#[test]
fn strings_match_std() {
    for v in inputs() {
        let letters: Vec<char> = v.iter().map(|&x| char::from(x as u8)).collect();
        let words: Vec<String> = v.iter().map(u32::to_string).collect();
        assert_both::<String, _>(&letters);
        assert_collects::<Box<str>, _>(&letters);
        assert_both::<String, _>(&words);
        assert_both::<String, _>(&words.iter().map(Cow::from).collect::<Vec<_>>());
        assert_both::<OsString, _>(&words.iter().map(OsStr::new).collect::<Vec<_>>());
    }
}

#[test]
fn units_collect_to_the_first_error() {
    let check = |x| if x == 77 { Err(x) } else { Ok(()) };
    assert_eq!((0..50).into_fj_par_iter().map(check).collect::<Result<(), _>>(), Ok(()));
    assert_eq!((0..99).into_fj_par_iter().map(check).collect::<Result<(), _>>(), Err(77));
}
