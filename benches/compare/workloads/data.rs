//! The structures that the workloads walk.

use fastrand::Rng;
use fj_benches::inputs;
use std::collections::{BTreeMap, HashMap, VecDeque};

pub struct Node {
    pub value: u64,
    pub left: Option<Box<Node>>,
    pub right: Option<Box<Node>>,
}

impl Node {
    pub fn parents_first(levels: u64) -> Option<Box<Self>> {
        let below = levels.checked_sub(1)?;
        let mut node = Box::new(Self { value: levels, left: None, right: None });
        node.left = Self::parents_first(below);
        node.right = Self::parents_first(below);
        Some(node)
    }

    pub fn children_first(levels: u64) -> Option<Box<Self>> {
        let below = levels.checked_sub(1)?;
        let (left, right) = (Self::children_first(below), Self::children_first(below));
        Some(Box::new(Self { value: levels, left, right }))
    }
}

pub type Point = [f64; 3];

#[derive(PartialEq)]
pub struct Body {
    pub position: Point,
    pub velocity: Point,
    pub mass: f64,
}

/// A matrix in compressed rows, or a graph with weighted edges.
pub struct Sparse {
    starts: Vec<usize>,
    entries: Vec<(u32, f32)>,
}

impl Sparse {
    /// A square matrix whose row `i` has `row_len(i)` entries, in random columns.
    pub fn random(rows: usize, row_len: impl Fn(usize) -> usize) -> Self {
        let mut random = Rng::with_seed(0);
        let (mut starts, mut entries) = (vec![0], Vec::new());
        for row in 0..rows {
            entries.extend((0..row_len(row)).map(|_| (random.u32(..rows as u32), random.f32())));
            starts.push(entries.len());
        }
        Self { starts, entries }
    }

    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[(u32, f32)] {
        &self.entries[self.starts[row]..self.starts[row + 1]]
    }
}

/// As many items in each kind of collection. The text has that many bytes.
pub struct Sources {
    pub numbers: Vec<u64>,
    pub rows: Vec<Vec<u64>>,
    pub text: String,
    /// A cache line for each item.
    pub table: Vec<u64>,
    pub deque: VecDeque<u64>,
    pub hash_map: HashMap<usize, u64>,
    pub tree_map: BTreeMap<usize, u64>,
}

impl Sources {
    pub fn new(len: usize) -> Self {
        let numbers = inputs::numbers(len, 0);
        let mut text = inputs::text(len.div_ceil(50), 0);
        text.truncate(len);
        Self {
            rows: numbers.chunks(16).map(<[u64]>::to_vec).collect(),
            text,
            table: inputs::numbers(8 * len, 1),
            deque: numbers.clone().into(),
            hash_map: numbers.iter().copied().enumerate().collect(),
            tree_map: numbers.iter().copied().enumerate().collect(),
            numbers,
        }
    }
}
