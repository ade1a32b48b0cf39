//! `concat`.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fj_algos::concat;
use fj_tests::{check, in_each_pool, panic_message};

use crate::inputs::{LONG, random};

#[test]
fn parts_of_any_lengths_are_joined_in_order() {
    let items = random(LONG);
    let mostly_empty = items.iter().map(|&r| &items[..usize::from(r % 500 == 0) * 90]).collect();
    let layouts: [Vec<&[u64]>; 6] = [
        vec![],
        vec![&[]; 5000],
        vec![&items[..1], &items, &[]],
        items.chunks(1).collect(),
        items.split(|r| r % 100 == 0).collect(),
        mostly_empty,
    ];
    in_each_pool(|_| layouts.iter().for_each(|parts| assert!(concat(parts) == parts.concat())));
    check((|parts: Vec<Vec<u8>>| concat(&parts) == parts.concat()) as fn(_) -> _);
}

#[test]
fn an_impossible_total_length_is_named() {
    let parts = [&[(); usize::MAX][..], &[()]];
    assert!(panic_message(|| concat(&parts)).contains("total length overflows"));
}

#[test]
fn a_part_that_shrinks_is_a_panic_rather_than_a_hole() {
    struct Shrinking(AtomicUsize);
    impl AsRef<[u8]> for Shrinking {
        fn as_ref(&self) -> &[u8] {
            &[1, 2, 3][self.0.fetch_add(1, Relaxed).min(3)..]
        }
    }
    let parts = [Shrinking(AtomicUsize::new(0))];
    assert!(panic_message(|| concat(&parts)).contains("fewer items"));
}
