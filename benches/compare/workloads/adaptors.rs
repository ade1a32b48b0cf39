//! Every adaptor, consumer and main source, once.
//!
//! The closures are as cheap as they can be, so that the library is what is timed. Where a method
//! may pick any items, the pipeline gives something that does not depend on the pick.

use super::api::*;
use crate::workloads::digest::{AnyOrder, Digest};
use crate::workloads::{Sources, is_even};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};

/// Greater than every item.
const ABSENT: u64 = 1 << 20;

fn sum(items: impl ParallelIterator<Item = u64>) -> u64 {
    items.sum()
}

fn vec<T: Send>(items: impl ParallelIterator<Item = T>) -> Vec<T> {
    items.collect()
}

fn each(items: &[u64]) -> impl IndexedParallelIterator<Item = u64> {
    items.par_iter().copied()
}

fn add(a: u64, b: u64) -> u64 {
    a + b
}

fn small(x: u64) -> Option<u64> {
    (x < ABSENT).then_some(x)
}

fn absent(x: u64) -> Option<u64> {
    (x == ABSENT).then_some(x)
}

/// An item far from that of the last `index`.
fn at(table: &[u64], index: usize) -> &u64 {
    &table[index.wrapping_mul(0x9E37_79B9) % table.len()]
}

fn after<T>(mut value: T, change: impl FnOnce(&mut T)) -> T {
    change(&mut value);
    value
}

macro_rules! pipelines {
    ($input:tt { $($name:literal => $pipeline:expr,)* }) => {
        &[$(($name, |#[allow(unused_variables)] $input| Box::new($pipeline))),*]
    };
}

type Reading = fn((&[u64], &Sources)) -> Box<dyn Digest>;
type Changing = fn(&mut Vec<u64>) -> Box<dyn Digest>;

pub const READING: &[(&str, Reading)] = pipelines!((v, all) {
    "map" => sum(v.par_iter().map(|x| x * 3)),
    "map_with" => sum(each(v).map_with(3, |factor, x| x * *factor)),
    "map_init" => sum(each(v).map_init(|| 3, |factor, x| x * *factor)),
    "cloned" => sum(v.par_iter().cloned()),
    "copied" => sum(v.par_iter().copied()),
    "inspect" => sum(each(v).inspect(|&x| assert!(x < ABSENT))),
    "update" => sum(each(v).update(|x| *x += 1)),
    "panic_fuse" => sum(each(v).panic_fuse()),
    "filter" => sum(each(v).filter(is_even)),
    "filter, few kept" => vec(each(v).filter(|x| x % 1024 == 0)),
    "filter by a look-up" => vec(each(v).enumerate().filter(|&(i, _)| is_even(at(&all.table, i)))),
    "filter_map" => vec(each(v).filter_map(|x| x.checked_sub(1 << 15))),
    "flat_map" => vec(each(v).flat_map(|x| 0..x % 4)),
    "flat_map_iter" => vec(each(v).flat_map_iter(|x| 0..x % 4)),
    "flatten" => sum(all.rows.par_iter().flatten().copied()),
    "flatten_iter" => sum(all.rows.par_iter().flatten_iter().copied()),
    "while_some" => sum(each(v).map(small).while_some()),
    "take_any" => each(v).take_any(v.len() / 2).count(),
    "skip_any" => each(v).skip_any(v.len() / 2).count(),
    "take_any_while" => sum(each(v).take_any_while(|&x| x < ABSENT)),
    "skip_any_while" => sum(each(v).skip_any_while(|&x| x == ABSENT)),
    "fold" => sum(each(v).fold(|| 0, add)),
    "fold_with" => sum(each(v).fold_with(0, add)),
    "try_fold" => each(v).try_fold(|| 0, u64::checked_add).sum::<Option<u64>>(),
    "try_fold_with" => each(v).try_fold_with(0, u64::checked_add).sum::<Option<u64>>(),
    "chain" => vec(each(v).chain(each(v))),
    "intersperse" => vec(each(v).intersperse(0)),
    "enumerate" => sum(each(v).enumerate().map(|(i, x)| x ^ i as u64)),
    "zip" => sum(each(v).zip(&v[1..]).map(|(a, b)| a * b)),
    "zip_eq" => sum(each(v).zip_eq(v).map(|(a, b)| a * b)),
    "interleave" => vec(each(v).interleave(each(&v[v.len() / 2..]))),
    "interleave_shortest" => vec(each(v).interleave_shortest(each(&v[v.len() / 2..]))),
    "rev" => vec(each(v).rev()),
    "skip" => sum(each(v).skip(7)),
    "take" => sum(each(v).take(v.len() - 7)),
    "step_by" => sum(each(v).step_by(3)),
    "chunks" => sum(each(v).chunks(16).map(|chunk| chunk.iter().sum())),
    "fold_chunks" => vec(each(v).fold_chunks(16, || 0, add)),
    "fold_chunks_with" => vec(each(v).fold_chunks_with(16, 0, add)),
    "positions" => vec(each(v).positions(|x| x % 16 == 0)),
    "with_min_len" => sum(each(v).with_min_len(4096)),
    "with_max_len" => sum(each(v).with_max_len(64)),
    "by_exponential_blocks" => each(v).by_exponential_blocks().find_map_first(absent),
    "by_uniform_blocks" => each(v).by_uniform_blocks(1 << 16).find_map_first(absent),

    "for_each" => each(v).for_each(|x| assert!(x < ABSENT)),
    "for_each_with" => each(v).for_each_with(ABSENT, |end, x| assert!(x < *end)),
    "for_each_init" => each(v).for_each_init(|| ABSENT, |end, x| assert!(x < *end)),
    "try_for_each" => each(v).try_for_each(|x| small(x).map(drop)),
    "try_for_each_with" => each(v).try_for_each_with(1, |y, x| small(x + *y).map(drop)),
    "try_for_each_init" => each(v).try_for_each_init(|| 1, |y, x| small(x + *y).map(drop)),
    "reduce" => each(v).reduce(|| 0, add),
    "reduce_with" => each(v).reduce_with(add),
    "try_reduce" => each(v).map(small).try_reduce(|| 0, u64::checked_add),
    "try_reduce_with" => each(v).map(small).try_reduce_with(u64::checked_add),
    "count" => each(v).filter(is_even).count(),
    "sum" => v.par_iter().sum::<u64>(),
    "sum of floats" => each(v).map(|x| f64::from(x as i32)).sum::<f64>().to_bits(),
    "product" => each(v).map(|x| std::num::Wrapping(x | 1)).product::<std::num::Wrapping<u64>>(),
    "min" => each(v).min(),
    "min_by" => each(v).min_by(|a, b| b.cmp(a)),
    "min_by_key" => each(v).min_by_key(|x| x ^ 0x5555),
    "max" => each(v).max(),
    "max_by" => each(v).max_by(|a, b| b.cmp(a)),
    "max_by_key" => each(v).max_by_key(|x| x ^ 0x5555),
    "any" => each(v).any(|x| x == ABSENT),
    "all" => each(v).all(|x| x < ABSENT),
    "find_any" => each(v).find_any(|&x| x == ABSENT),
    "find_first" => each(v).find_first(|&x| x == ABSENT),
    "find_first, early hit" => each(v).enumerate().find_first(|&(i, _)| i == v.len() / 10),
    "find_last" => each(v).find_last(|&x| x == ABSENT),
    "find_map_any" => each(v).find_map_any(absent),
    "find_map_first" => each(v).find_map_first(absent),
    "find_map_last" => each(v).find_map_last(absent),
    "position_any" => each(v).position_any(|x| x == ABSENT),
    "position_first" => each(v).position_first(|x| x == ABSENT),
    "position_last" => each(v).position_last(|x| x == ABSENT),
    "cmp" => each(v).cmp(each(v)),
    "partial_cmp" => each(v).partial_cmp(each(v)),
    "eq" => each(v).eq(each(v)),
    "ne" => each(v).ne(each(v)),
    "lt" => each(v).lt(each(v)),
    "le" => each(v).le(each(v)),
    "gt" => each(v).gt(each(v)),
    "ge" => each(v).ge(each(v)),
    "unzip" => each(v).map(|x| (x, x as u8)).unzip::<_, _, Vec<_>, Vec<_>>(),
    "partition" => each(v).partition::<Vec<_>, Vec<_>, _>(is_even),
    "partition_map" => each(v).partition_map::<Vec<_>, Vec<_>, _, _, _>(by_parity),
    "collect_into_vec" => after(Vec::new(), |out| each(v).collect_into_vec(out)),
    "unzip_into_vecs" => after((vec![], vec![]), |(a, b)| each(v).enumerate().unzip_into_vecs(a, b)),
    "collect_vec_list" => each(v).collect_vec_list().iter().map(Vec::len).sum::<usize>(),
    "par_extend" => after(vec![0], |out| out.par_extend(each(v).filter(is_even))),

    "collect to Vec" => vec(each(v)),
    "collect to Box<[T]>" => each(v).collect::<Box<[_]>>(),
    "collect to VecDeque" => each(v).collect::<VecDeque<_>>(),
    "collect to LinkedList" => each(v).collect::<LinkedList<_>>(),
    "collect to BinaryHeap" => AnyOrder(each(v).collect::<BinaryHeap<_>>()),
    "collect to HashSet" => AnyOrder(each(v).collect::<HashSet<_>>()),
    "collect to HashMap" => AnyOrder(each(v).enumerate().collect::<HashMap<_, _>>()),
    "collect to BTreeSet" => each(v).collect::<BTreeSet<_>>(),
    "collect to BTreeMap" => each(v).enumerate().collect::<BTreeMap<_, _>>(),
    "collect to String" => each(v).map(|x| char::from(x as u8)).collect::<String>(),
    "collect to Option" => each(v).map(small).collect::<Option<Vec<_>>>(),
    "collect to Result" => each(v).map(|x| small(x).ok_or(x)).collect::<Result<Vec<_>, _>>(),

    "range" => sum((0..v.len()).into_par_iter().map(|i| v[i])),
    "inclusive range" => sum((1..=v.len() as u64).into_par_iter().map(|i| i ^ i >> 3)),
    "repeat_n" => vec(repeat_n(7_u64, v.len())),
    "repeat" => vec(repeat(7_u64).zip(each(v))),
    "tuple of iterators" => sum((v, v, v).into_par_iter().map(|(a, b, c)| a * b + c)),
    "par_bridge" => sum(v.iter().copied().par_bridge()),
    "par_chunks" => sum(v.par_chunks(16).map(|chunk| chunk.iter().sum())),
    "par_chunks_exact" => sum(v.par_chunks_exact(16).map(|chunk| chunk.iter().sum())),
    "par_rchunks" => sum(v.par_rchunks(16).map(|chunk| chunk.iter().sum())),
    "par_windows" => sum(v.par_windows(2).map(|pair| pair[0] ^ pair[1])),
    "par_split of a slice" => v.par_split(|x| x % 16 == 0).map(<[u64]>::len).max(),
    "par_chunk_by" => v.par_chunk_by(|a, b| a <= b).count(),
    "par_chars" => sum(all.text.par_chars().map(u64::from)),
    "par_char_indices" => sum(all.text.par_char_indices().map(|(i, c)| i as u64 ^ u64::from(c))),
    "par_bytes" => sum(all.text.par_bytes().map(u64::from)),
    "par_lines" => all.text.par_lines().map(str::len).max(),
    "par_split of a str" => all.text.par_split(' ').map(str::len).max(),
    "par_split_whitespace" => all.text.par_split_whitespace().count(),
    "par_matches" => all.text.par_matches('e').count(),
    "VecDeque" => sum(all.deque.par_iter().copied()),
    "HashMap" => sum(all.hash_map.par_iter().map(|(_, &x)| x)),
    "BTreeMap" => sum(all.tree_map.par_iter().map(|(_, &x)| x)),
});

pub const CHANGING: &[(&str, Changing)] = pipelines!(v {
    "par_iter_mut" => v.par_iter_mut().for_each(|x| *x += 1),
    "par_chunks_mut" => v.par_chunks_mut(16).for_each(<[u64]>::reverse),
    "par_chunks_exact_mut" => v.par_chunks_exact_mut(16).for_each(<[u64]>::reverse),
    "par_split_mut" => v.par_split_mut(|x| x % 16 == 0).for_each(<[u64]>::reverse),
    "into_par_iter of a Vec" => vec(std::mem::take(v).into_par_iter().map(|x| x + 1)),
    "par_drain" => sum(v.par_drain(1..)),
});

fn by_parity(x: u64) -> Either<u64, u32> {
    if is_even(&x) { Either::Left(x) } else { Either::Right(x as u32) }
}
