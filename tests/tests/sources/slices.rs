use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use fj_iter::prelude::*;
use fj_tests::{panic_message, pool};

use crate::harness::*;

#[test]
fn chunks_and_windows_match_std() {
    for (len, size) in LENGTHS.into_iter().flat_map(|len| [1, 3, usize::MAX].map(|n| (len, n))) {
        let v = digits(len, 1000);
        assert_indexed(|| v.fj_par_chunks(size), v.chunks(size));
        assert_indexed(|| v.fj_par_chunks_exact(size), v.chunks_exact(size));
        assert_indexed(|| v.fj_par_rchunks(size), v.rchunks(size));
        assert_indexed(|| v.fj_par_rchunks_exact(size), v.rchunks_exact(size));
        assert_indexed(|| v.fj_par_windows(size), v.windows(size));
        assert_eq!(v.fj_par_chunks_exact(size).remainder(), v.chunks_exact(size).remainder());
        assert_eq!(v.fj_par_rchunks_exact(size).remainder(), v.rchunks_exact(size).remainder());
    }
}

#[test]
fn array_windows_match_windows() {
    for v in LENGTHS.map(|len| digits(len, 1000)) {
        assert_indexed(|| v.fj_par_array_windows::<3>().map(|it| &it[..]), v.windows(3));
    }
}

#[test]
fn separated_pieces_match_std() {
    for (len, rarity) in LENGTHS.into_iter().flat_map(|len| [1, 3, 5000].map(|n| (len, n))) {
        let v = digits(len, rarity);
        assert_yields(|| v.fj_par_split(|&x| x == 0), v.split(|&x| x == 0));
        assert_yields(|| v.fj_par_split_inclusive(|&x| x == 0), v.split_inclusive(|&x| x == 0));
        assert_yields(|| v.fj_par_chunk_by(|_, &x| x != 0), v.chunk_by(|_, &x| x != 0));
    }
}

#[test]
fn each_element_is_tested_once() {
    let v = digits(50_000, 700);
    in_shared_pools(|| {
        let tests = AtomicUsize::new(0);
        v.fj_par_split(|&x| (tests.fetch_add(1, Relaxed), x == 0).1).for_each(|_| ());
        assert_eq!(tests.into_inner(), v.len());
    });
}

#[test]
fn mutable_forms_match_std() {
    macro_rules! compare {
        ($($ours:ident, $theirs:ident($argument:expr);)+) => {$(
            for v in LENGTHS.map(|len| digits(len, 5)) {
                in_shared_pools(|| {
                    let (mut ours, mut theirs) = (v.clone(), v.clone());
                    let pieces: Vec<&mut [u32]> = stalling(ours.$ours($argument)).collect();
                    assert_eq!(pieces, Vec::from_iter(theirs.$theirs($argument)));
                });
            }
        )+};
    }
    compare! {
        fj_par_chunks_mut, chunks_mut(3);
        fj_par_chunks_exact_mut, chunks_exact_mut(3);
        fj_par_rchunks_mut, rchunks_mut(3);
        fj_par_rchunks_exact_mut, rchunks_exact_mut(3);
        fj_par_split_mut, split_mut(|&x| x == 0);
        fj_par_split_inclusive_mut, split_inclusive_mut(|&x| x == 0);
        fj_par_chunk_by_mut, chunk_by_mut(|a, b| a <= b);
    }
}

#[test]
fn splits_lie_between_their_offsets() {
    for count in LENGTHS {
        let mut offsets: Vec<usize> = digits(count, 9000).iter().map(|&x| x as usize).collect();
        offsets.sort();
        let v = digits(9000, 1000);
        let expected: Vec<_> = offsets.windows(2).map(|pair| &v[pair[0]..pair[1]]).collect();
        in_shared_pools(|| {
            let mut v = v.clone();
            assert_eq!(stalling(v.fj_par_splits_mut(&offsets)).collect::<Vec<_>>(), expected);
            let backwards: Vec<_> = v.fj_par_splits_mut(&offsets).rev().collect();
            assert!(backwards.iter().rev().eq(&expected));
        });
    }
}

#[test]
fn a_bad_argument_is_named_at_the_call() {
    let mut v = [0; 4];
    for (message, name) in [
        (panic_message(|| v.fj_par_chunks(0)), "`chunk_size`"),
        (panic_message(|| v.fj_par_rchunks_exact_mut(0).len()), "`chunk_size`"),
        (panic_message(|| v.fj_par_windows(0)), "`window_size`"),
        (panic_message(|| v.fj_par_array_windows::<0>()), "`N`"),
        (panic_message(|| v.fj_par_splits_mut(&[0, 3, 2]).len()), "`offsets` must not decrease"),
        (panic_message(|| v.fj_par_splits_mut(&[0, 5]).len()), "`offsets` reach 5"),
    ] {
        assert!(message.contains(name), "{message}");
    }
}

#[test]
fn a_few_slow_pieces_run_at_once() {
    assert_four_items_overlap([1, 0, 2, 0, 3, 0, 4].fj_par_split(|&x| x == 0));
    assert_four_items_overlap([1, 1, 1, 1, 1, 2, 3, 4].fj_par_chunk_by(|a, b| a == b));
}

#[test]
fn a_run_of_slow_pieces_in_a_long_slice_is_shared() {
    let v: Vec<u32> = (0..100_000).collect();
    let threads = Mutex::new(HashSet::new());
    let work = |piece: &[u32]| {
        if (500..1500).contains(&piece[0]) && threads.lock().unwrap().len() < 4 {
            threads.lock().unwrap().insert(thread::current().id());
            thread::sleep(Duration::from_millis(20));
        }
        piece[0]
    };
    let firsts: Vec<u32> = pool(4).invoke(|| v.fj_par_chunk_by(|_, _| false).map(work).collect());
    assert_eq!(firsts, v);
    assert!(threads.into_inner().unwrap().len() >= 4);
}
