//! A source of your own: the points of a square grid. Three methods make it an indexed parallel
//! iterator, with every adaptor and consumer.

use std::ops::Range;

use fj_iter::plumbing::{Items, Producer};
use fj_iter::prelude::*;

/// Some of the points whose coordinates lie in `-radius..=radius`, numbered row by row.
struct Grid {
    radius: i32,
    points: Range<i32>,
}

impl Grid {
    fn around_origin(radius: i32) -> Self {
        Self { radius, points: 0..(2 * radius + 1).pow(2) }
    }
}

impl Producer for Grid {
    type Item = (i32, i32);

    fn remaining(&self) -> usize {
        self.points.len()
    }

    fn split_front(&mut self, count: usize) -> Self {
        let start = self.points.start;
        self.points.start += count as i32;
        Self { radius: self.radius, points: start..self.points.start }
    }

    fn into_items(self) -> impl Items<Item = (i32, i32)> {
        let (radius, side) = (self.radius, 2 * self.radius + 1);
        self.points.map(move |point| (point % side - radius, point / side - radius))
    }
}

fn main() {
    let radius = 1000;
    let inside = Grid::around_origin(radius).filter(|(x, y)| x * x + y * y <= radius * radius);
    println!("{} points lie within {radius} of the origin", inside.count());
}
