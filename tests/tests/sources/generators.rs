use std::cell::Cell;
use std::num::NonZero;
use std::ops::Range;

use fj_iter::prelude::*;
use fj_iter::{Either, empty, once, repeat, repeat_n, split, walk_tree};
use fj_iter::{walk_tree_postfix, walk_tree_prefix};

use crate::harness::*;

#[test]
fn arrays_options_and_results_match_std() {
    let array: [usize; 50] = std::array::from_fn(|index| index * index);
    assert_indexed(|| array.into_fj_par_iter(), array);
    assert_indexed(|| array.fj_par_iter(), &array);
    for result in [Ok(1), Err("no")] {
        assert_indexed(|| result.into_fj_par_iter(), result);
        assert_indexed(|| result.fj_par_iter(), &result);
        assert_indexed(|| result.ok().into_fj_par_iter(), result);
    }
    assert_indexed(|| once(1).chain(empty()), [1]);
}

#[test]
fn a_tuple_stops_with_its_shortest_member() {
    for v in LENGTHS.map(|len| digits(len, 100)) {
        let expected = v.iter().zip(0..700).zip(&v).map(|((a, b), &c)| (a, b, c));
        assert_indexed(|| (&v, 0..700, v.clone()).into_fj_par_iter(), expected);
    }
    let mut columns = (vec![1, 2], [10, 20]);
    columns.fj_par_iter_mut().for_each(|(a, b)| std::mem::swap(a, b));
    assert_indexed(|| columns.fj_par_iter(), [(&10, &1), (&20, &2)]);
}

#[test]
fn either_side_yields_its_own_items() {
    let side = |is_left| match is_left {
        true => Either::Left((0..900).into_fj_par_iter()),
        false => Either::Right(repeat_n(7, 900)),
    };
    assert_indexed(|| side(true), 0..900);
    assert_indexed(|| side(false), [7; 900]);
}

#[test]
fn a_repeated_value_need_not_be_sync() {
    for len in LENGTHS {
        assert_indexed(|| repeat(Cell::new(3)).take(len).map(Cell::into_inner), vec![3; len]);
    }
}

#[test]
fn endless_repetition_stops_when_asked() {
    in_shared_pools(|| {
        assert_eq!(repeat(1).take_any(5000).sum::<u32>(), 5000);
        assert_eq!(repeat(1).find_any(|&x| x == 1), Some(1));
        assert_eq!(repeat(None::<u8>).while_some().count(), 0);
    });
}

#[test]
fn split_pieces_cover_the_data_in_order() {
    let halve = |range: Range<usize>| match range.start.midpoint(range.end) {
        middle if middle == range.start => (range, None),
        middle => (range.start..middle, Some(middle..range.end)),
    };
    for len in LENGTHS {
        assert_yields(|| split(0..len, halve).flatten_iter(), 0..len);
    }
    assert_four_items_overlap(split(0..4, halve));
}

/// Cuts a range into up to three uneven children.
fn children(node: &Range<usize>) -> Vec<Range<usize>> {
    let (start, end) = (node.start + 1, node.end);
    let cuts = [start, start + (end - start) / 7, start + (end - start) / 2, end];
    cuts.windows(2).map(|pair| pair[0]..pair[1]).filter(|child| !child.is_empty()).collect()
}

fn parents_last(node: Range<usize>) -> Vec<Range<usize>> {
    children(&node).into_iter().flat_map(parents_last).chain([node]).collect()
}

#[test]
fn walks_match_recursion() {
    for len in LENGTHS.map(|len| len + 1) {
        assert_yields(|| walk_tree_prefix(0..len, children).map(|node| node.start), 0..len);
        assert_yields(|| walk_tree_postfix(0..len, children), parents_last(0..len));
    }
    assert_four_items_overlap(walk_tree(0..4, children));
}

#[test]
fn a_very_deep_tree_does_not_overflow_the_stack() {
    let next = |&depth: &u32| (depth < 300_000).then_some(depth + 1);
    assert_eq!(walk_tree_prefix(1, next).count(), 300_000);
    assert_eq!(walk_tree_postfix(1, next).find_first(|_| true), Some(300_000));
}

#[test]
fn copyable_and_non_zero_ranges_match_std() {
    for (start, end) in [(3_i16, 3), (5, 2), (-700, 900), (i16::MAX - 1, i16::MAX)] {
        let open = std::range::Range { start, end };
        assert_indexed(|| open.fj_par_iter(), open.iter());
        let closed = std::range::RangeInclusive { start, last: end };
        assert_indexed(|| closed.fj_par_iter(), closed.iter());
    }
    let (least, most) = (NonZero::<u8>::MIN, NonZero::<u8>::MAX);
    assert_indexed(|| (least..most).into_fj_par_iter(), least..most);
    assert_indexed(|| (least..=most).into_fj_par_iter(), least..=most);
}

#[test]
fn a_vec_in_another_allocator_can_be_borrowed() {
    let mut items = Vec::new_in(std::alloc::System);
    items.extend(0..1000);
    (&mut items).into_fj_par_iter().for_each(|item| *item *= 2);
    assert_indexed(|| (&items).into_fj_par_iter().copied(), (0..1000).map(|item| item * 2));
}
