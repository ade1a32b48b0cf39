//! Small whole programs, written as a rayon user would write them and tuned to no library.

use super::api::*;
use crate::workloads::{Body, Point, Sparse};
use fj_benches::inputs::churn;
use std::array::from_fn;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub fn n_body(bodies: &mut [Body]) {
    const STEPS: usize = 4;
    const TICK: f64 = 1e-3;
    const SOFTENING: f64 = 1e-4;
    let pull_on = |body: &Body, bodies: &[Body]| -> Point {
        bodies.iter().fold([0.0; 3], |pull, other| {
            let offset: Point = from_fn(|axis| other.position[axis] - body.position[axis]);
            let square = offset.iter().map(|x| x * x).sum::<f64>() + SOFTENING;
            let strength = other.mass / (square * square.sqrt());
            from_fn(|axis| pull[axis] + offset[axis] * strength)
        })
    };
    for _ in 0..STEPS {
        let pulls: Vec<_> = bodies.par_iter().map(|body| pull_on(body, bodies)).collect();
        bodies.par_iter_mut().zip(&pulls).for_each(|(body, pull)| {
            body.velocity = from_fn(|axis| body.velocity[axis] + pull[axis] * TICK);
            body.position = from_fn(|axis| body.position[axis] + body.velocity[axis] * TICK);
        });
    }
}

pub fn mandelbrot(side: usize) -> Vec<u8> {
    let escape_time = |re: f64, im: f64| {
        let (mut x, mut y) = (0.0, 0.0);
        let escapes = |_: &u8| {
            (x, y) = (x * x - y * y + re, 2.0 * x * y + im);
            x * x + y * y > 4.0
        };
        (0..u8::MAX).find(escapes).unwrap_or(u8::MAX)
    };
    let pixel = 3.0 / side as f64;
    let mut image = vec![0; side * side];
    image.par_chunks_mut(side).enumerate().for_each(|(y, row)| {
        for (x, shade) in row.iter_mut().enumerate() {
            *shade = escape_time(x as f64 * pixel - 2.2, y as f64 * pixel - 1.1);
        }
    });
    image
}

/// Square matrices in row-major order, whose side is a multiple of 32.
pub fn multiply(a: &[f32], b: &[f32], side: usize) -> Vec<f32> {
    const BLOCK: usize = 32;
    let mut product = vec![0.0; side * side];
    let bands = product.par_chunks_mut(BLOCK * side).zip(a.par_chunks(BLOCK * side));
    bands.for_each(|(product_band, a_band)| {
        for (block, b_band) in b.chunks(BLOCK * side).enumerate() {
            for (out, a_row) in product_band.chunks_mut(side).zip(a_band.chunks(side)) {
                for (factor, b_row) in a_row[block * BLOCK..].iter().zip(b_band.chunks(side)) {
                    out.iter_mut().zip(b_row).for_each(|(out, b)| *out += factor * b);
                }
            }
        }
    });
    product
}

pub fn sparse_times_vector(matrix: &Sparse, vector: &[f32]) -> Vec<f32> {
    let term = |&(column, value): &(u32, f32)| value * vector[column as usize];
    (0..matrix.rows()).into_par_iter().map(|row| matrix.row(row).iter().map(term).sum()).collect()
}

/// The distance of each node from the first.
pub fn breadth_first(graph: &Sparse) -> Vec<u32> {
    const UNSEEN: u32 = u32::MAX;
    let depths: Vec<_> =
        (0..graph.rows()).into_par_iter().map(|_| AtomicU32::new(UNSEEN)).collect();
    let claim = |node: usize, depth| {
        depths[node].load(Relaxed) == UNSEEN && depths[node].swap(depth, Relaxed) == UNSEEN
    };
    let (mut frontier, mut depth) = (vec![0], 0);
    claim(0, 0);
    while !frontier.is_empty() {
        depth += 1;
        frontier = (frontier.par_iter())
            .flat_map_iter(|&node| graph.row(node).iter().map(|edge| edge.0 as usize))
            .filter(|&node| claim(node, depth))
            .collect();
    }
    depths.into_iter().map(AtomicU32::into_inner).collect()
}

pub fn word_count(text: &str) -> HashMap<&str, u32> {
    text.par_lines()
        .flat_map_iter(str::split_whitespace)
        .fold(HashMap::new, |mut counts, word| {
            *counts.entry(word).or_default() += 1;
            counts
        })
        .reduce(HashMap::new, |a, b| {
            let (mut larger, smaller) = if a.len() >= b.len() { (a, b) } else { (b, a) };
            for (word, count) in smaller {
                *larger.entry(word).or_default() += count;
            }
            larger
        })
}

/// Counts a tree in which a node has 8 children or, usually, none: most subtrees are one node, and
/// a few are thousands. The shape is the binomial one of the UTS benchmark.
pub fn unbalanced_tree(root_children: u32) -> u64 {
    /// Keeps every library within its threads' default stack.
    const MAX_DEPTH: u32 = 60;
    fn count(name: u64, children: u32, depth: u32) -> u64 {
        let below = |child: u32| {
            let name = churn(name ^ u64::from(child), 50);
            let branches = depth < MAX_DEPTH && (name >> 32) % 1000 < 124;
            if branches { count(name, 8, depth + 1) } else { 1 }
        };
        1 + (0..children).into_par_iter().map(below).sum::<u64>()
    }
    count(1, root_children, 0)
}

/// Leaves each subtree's median in the middle of its points.
pub fn build_kd_tree(points: &mut [Point]) {
    fn build(points: &mut [Point], axis: usize) {
        if points.len() > 1 {
            let order = |a: &Point, b: &Point| a[axis].total_cmp(&b[axis]);
            let (below, _, above) = points.select_nth_unstable_by(points.len() / 2, order);
            join(|| build(below, (axis + 1) % 3), || build(above, (axis + 1) % 3));
        }
    }
    build(points, 0);
}
