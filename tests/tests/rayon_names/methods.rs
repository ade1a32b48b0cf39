//! Each wrapper reaches the method of its name.

use fj_rayon::iter::Either;
use fj_rayon::prelude::*;
use std::collections::{BTreeSet, HashSet, VecDeque};
use std::rc::Rc;

#[track_caller]
fn same<T: PartialEq + std::fmt::Debug + Send>(
    parallel: impl ParallelIterator<Item = T>,
    serial: impl IntoIterator<Item = T>,
) {
    assert_eq!(parallel.collect::<Vec<_>>(), Vec::from_iter(serial));
}

fn numbers() -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(4);
    (0..1003).map(|_| random.u32(..50)).collect()
}

#[test]
fn shared_slices_are_cut_as_in_std() {
    let v = numbers();
    same(v.par_iter(), &v);
    same(v.par_chunks(10), v.chunks(10));
    same(v.par_chunks_exact(10), v.as_chunks::<10>().0.iter().map(<[_; 10]>::as_slice));
    same(v.par_rchunks(10), v.rchunks(10));
    same(v.par_rchunks_exact(10), v.rchunks_exact(10));
    same(v.par_windows(3), v.windows(3));
    same(v.par_array_windows::<3>().map(|window| &window[..]), v.windows(3));
    same(v.par_split(|&x| x < 5), v.split(|&x| x < 5));
    same(v.par_split_inclusive(|&x| x < 5), v.split_inclusive(|&x| x < 5));
    same(v.par_chunk_by(|a, b| a < b), v.chunk_by(|a, b| a < b));
}

#[test]
fn mutable_slices_are_cut_as_in_std() {
    let (mut v, mut w) = (numbers(), numbers());
    same(v.par_iter_mut(), &mut w);
    same(v.par_chunks_mut(10), w.chunks_mut(10));
    same(
        v.par_chunks_exact_mut(10),
        w.as_chunks_mut::<10>().0.iter_mut().map(<[_; 10]>::as_mut_slice),
    );
    same(v.par_rchunks_mut(10), w.rchunks_mut(10));
    same(v.par_rchunks_exact_mut(10), w.rchunks_exact_mut(10));
    same(v.par_split_mut(|&x| x < 5), w.split_mut(|&x| x < 5));
    same(v.par_split_inclusive_mut(|&x| x < 5), w.split_inclusive_mut(|&x| x < 5));
    same(v.par_chunk_by_mut(|a, b| a < b), w.chunk_by_mut(|a, b| a < b));
}

#[test]
fn text_is_read_as_in_std() {
    let text = "größer,\u{2003}als 🦀\r\n\nthe end,".repeat(50);
    same(text.par_chars(), text.chars());
    same(text.par_char_indices(), text.char_indices());
    same(text.par_bytes(), text.bytes());
    same(text.par_encode_utf16(), text.encode_utf16());
    same(text.par_lines(), text.lines());
    same(text.par_split_whitespace(), text.split_whitespace());
    same(text.par_split_ascii_whitespace(), text.split_ascii_whitespace());
    same(text.par_split(','), text.split(','));
    same(text.par_split_inclusive([',', 'ß']), text.split_inclusive([',', 'ß']));
    same(text.par_split_terminator(','), text.split_terminator(','));
    same(text.par_matches(char::is_alphabetic), text.matches(char::is_alphabetic));
    same(text.par_match_indices('🦀'), text.match_indices('🦀'));
}

#[test]
fn stable_sorts_keep_ties_in_order_and_the_others_agree_on_keys() {
    type Sort = fn(&mut [(u32, usize)]);
    let pairs = Vec::from_iter(numbers().into_iter().zip(0..));
    let sorted_by = |sort: Sort| {
        let mut pairs = pairs.clone();
        sort(&mut pairs);
        pairs
    };
    let expected = sorted_by(|v| v.sort());
    let exact: [Sort; 7] = [
        |v| v.par_sort(),
        |v| v.par_sort_by(|a, b| a.0.cmp(&b.0)),
        // A key need not be `Send`.
        |v| v.par_sort_by_key(|pair| Rc::new(pair.0)),
        |v| v.par_sort_by_cached_key(|pair| pair.0),
        |v| v.par_sort_unstable(),
        |v| v.par_sort_unstable_by(Ord::cmp),
        |v| v.par_sort_unstable_by_key(|&pair| Rc::new(pair)),
    ];
    exact.into_iter().for_each(|sort| assert_eq!(sorted_by(sort), expected));
}

#[test]
fn drains_and_bridges_yield_what_std_does() {
    let (mut v, mut w) = (numbers(), numbers());
    same(v.par_drain(10..900), w.drain(10..900));
    assert_eq!(v, w);
    same(VecDeque::from(v.clone()).par_drain(..), v.clone());
    same(String::from("größer").par_drain(2..), "ößer".chars());
    let mut set: HashSet<u32> = v.par_iter().copied().collect();
    assert_eq!(set.par_drain().collect::<BTreeSet<_>>(), BTreeSet::from_iter(w));
    assert!(set.is_empty());
    same(v.iter().par_bridge(), &v);
}

#[test]
fn boxed_slices_are_borrowed_and_either_side_is_extended() {
    let mut boxed: Box<[u32]> = numbers().into();
    same(IntoParallelIterator::into_par_iter(&mut boxed), &mut numbers());
    same(IntoParallelIterator::into_par_iter(&boxed), &numbers());
    let mut either = Either::<Vec<u32>, BTreeSet<u32>>::Right(BTreeSet::new());
    either.par_extend(numbers());
    assert_eq!(either, Either::Right(BTreeSet::from_iter(numbers())));
}
