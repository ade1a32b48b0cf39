//! The parallel quicksort of integers. A sample of each part decides what is done with it.

use fj_core::join;

use super::counting;
use super::kernels::Kernels;
use super::key::{Bounds, Key};
use super::multiway::{self, Grid};
use super::radix::{self, Buffers};
use crate::partition::{FEW_THREADS, Shares, partition_in_pieces};
use crate::sample::sample_positions;

/// Sorting this many takes about as long as a few steals do.
const SERIAL_LEN: usize = 8 << 10;

/// This many put the pivot within a few percent of the median, and show a few dozen values twice.
const MAX_SAMPLE_LEN: usize = 256;

/// A smaller sample says too little, so a part too short to repay this one goes without.
const MIN_SAMPLE_LEN: usize = 16;

/// Items for each one in the sample.
const ITEMS_PER_SAMPLE: usize = 16;

/// A multiway partition costs about as much as halving a part four times.
const MIN_SHRINKAGE: usize = 16;

/// How much working memory a sort may take.
#[derive(Clone, Copy)]
pub(super) enum Room {
    /// A few percent of the input's size, or a small constant for each thread.
    Little,
    /// Up to the input's size.
    Plenty,
}

pub(super) fn sort<K: Key>(items: &mut [K], kernels: &dyn Kernels<K>, room: Room) {
    if items.len() < MIN_SAMPLE_LEN * ITEMS_PER_SAMPLE {
        return kernels.sort(items, K::ALL);
    }
    let shares = Shares::of(items.len());
    // Each thread holds a buffer of up to twice its leaf, and needs a few leaves to share the load.
    let leaves_per_share = match room {
        Room::Little => 24,
        Room::Plenty => 4,
    };
    let leaf_len = (shares.len() / leaves_per_share).clamp(2 * SERIAL_LEN, radix::max_len::<K>());
    let depth = 2 * items.len().ilog2();
    Quicksort { kernels, shares, buffers: Buffers::new() }.sort(items, K::ALL, leaf_len, depth);
}

/// [`Kernels::partition`], on as many threads as `items` has shares.
pub(super) fn partition<K: Key>(
    items: &mut [K],
    pivot: K,
    kernels: &dyn Kernels<K>,
    shares: Shares,
) -> usize {
    let pieces = &mut vec![(); shares.pieces(items.len(), MIN_PIECE_BYTES / size_of::<K>())];
    partition_in_pieces(items, pieces, &|piece, ()| kernels.partition(piece, pivot))
}

/// Partitioning this much takes about as long as the two steals that a piece needs.
const MIN_PIECE_BYTES: usize = 96 << 10;

struct Quicksort<'a, K> {
    kernels: &'a dyn Kernels<K>,
    shares: Shares,
    buffers: Buffers<K>,
}

impl<K: Key> Quicksort<'_, K> {
    fn sort(&self, items: &mut [K], mut bounds: Bounds<K>, mut leaf_len: usize, depth_left: u32) {
        let len = items.len();
        if bounds.span() == 0 {
            return;
        }
        if len < MIN_SAMPLE_LEN * ITEMS_PER_SAMPLE || depth_left == 0 {
            return self.kernels.sort(items, bounds);
        }
        let mut room = [K::zeroed(); MAX_SAMPLE_LEN];
        let sample = Sample::draw(items, &mut room, self.kernels);
        if self.try_counting(items, sample, &mut bounds) {
            return;
        }
        if !self.kernels.has_wide_vectors() && (radix::MIN_LEN..=leaf_len).contains(&len) {
            if self.try_radix(items, sample, &mut bounds) {
                return;
            }
            // A narrower range of the values may be smoother.
            leaf_len = len / 8;
        }
        if len <= SERIAL_LEN {
            return self.kernels.sort(items, bounds);
        }
        if let Some(grid) = self.grid_for(len, sample) {
            return multiway::partition(items, grid, &|bucket, part| {
                self.sort(part, grid.bounds(bucket, bounds), leaf_len, depth_left - 1);
            });
        }
        let pivot = sample.pivot(bounds);
        let middle = partition(items, pivot, self.kernels, self.shares);
        let ((left, right), (low, high)) = (items.split_at_mut(middle), bounds.split(pivot));
        join(
            || self.sort(left, low, leaf_len, depth_left - 1),
            || self.sort(right, high, leaf_len, depth_left - 1),
        );
    }

    /// The grid for a multiway partition, if one beats halving.
    fn grid_for(&self, len: usize, sample: Sample<'_, K>) -> Option<Grid<K>> {
        let min_len = match self.shares.threads(len) {
            // While memory keeps up, these halve a part seven times before it could be dealt once.
            ..=FEW_THREADS if self.kernels.has_wide_vectors() => return None,
            // A shorter part is halved within the cache.
            ..=FEW_THREADS => 4 << 20,
            // A shorter part would mostly stay on the piles.
            _ => 512 << 10,
        };
        let grid = (len >= min_len).then(|| Grid::new(sample.bounds()))?;
        (sample.shrinkage(grid) >= MIN_SHRINKAGE).then_some(grid)
    }

    /// If this returns false, the span of `bounds` is not zero, and is exact if the sample's is zero.
    fn try_counting(&self, items: &mut [K], sample: Sample<'_, K>, bounds: &mut Bounds<K>) -> bool {
        let piece_len = items.len().div_ceil(self.shares.pieces(items.len(), 4 * SERIAL_LEN));
        let max_span = counting::max_span(piece_len);
        if sample.span() < max_span && (bounds.span() >= max_span || sample.span() == 0) {
            *bounds = Bounds::of(items);
        }
        match bounds.span() {
            0 => {}
            span if span < max_span => counting::sort_within(items, *bounds, piece_len),
            // One value and rare others: a partition will set it apart.
            _ if sample.span() == 0 || items.len() < SERIAL_LEN => return false,
            _ => return counting::try_sort_among(items, sample.0, piece_len),
        }
        true
    }

    fn try_radix(&self, items: &mut [K], sample: Sample<'_, K>, bounds: &mut Bounds<K>) -> bool {
        if sample.repeats_often() {
            return false;
        }
        if sample.span() < bounds.span() / 2 {
            *bounds = Bounds::of(items);
        }
        let bounds = *bounds;
        radix::try_sort(items, bounds, &self.buffers, &|ties| self.kernels.sort(ties, bounds))
    }
}

/// Items from all over a part, sorted.
#[derive(Clone, Copy)]
struct Sample<'a, K>(&'a [K]);

impl<'a, K: Key> Sample<'a, K> {
    fn draw(items: &[K], room: &'a mut [K; MAX_SAMPLE_LEN], kernels: &dyn Kernels<K>) -> Self {
        // A power of two fills a sorting network.
        let len = (items.len() / (4 * ITEMS_PER_SAMPLE)).clamp(MIN_SAMPLE_LEN, MAX_SAMPLE_LEN);
        let sample = &mut room[..1 << len.ilog2()];
        let positions = sample_positions(items.len(), sample.len());
        sample.iter_mut().zip(positions).for_each(|(slot, position)| *slot = items[position]);
        kernels.sort(sample, K::ALL);
        Self(sample)
    }

    fn bounds(self) -> Bounds<K> {
        Bounds { min: self.0[0], max: self.0[self.0.len() - 1] }
    }

    fn span(self) -> u64 {
        self.bounds().span()
    }

    fn repeats_often(self) -> bool {
        self.0.windows(2).filter(|pair| pair[0] == pair[1]).count() > self.0.len() / 8
    }

    /// How many times shorter than the part the typical item's bucket would be.
    fn shrinkage(self, grid: Grid<K>) -> usize {
        let buckets = self.0.chunk_by(|&a, &b| grid.bucket_of(a) == grid.bucket_of(b));
        self.0.len().pow(2) / buckets.map(|bucket| bucket.len().pow(2)).sum::<usize>()
    }

    /// The median, with its equals on the side that they leave better balanced.
    fn pivot(self, bounds: Bounds<K>) -> K {
        let median = self.0[self.0.len() / 2];
        let less = self.0.partition_point(|&item| item < median);
        let greater = self.0.len() - self.0.partition_point(|&item| item <= median);
        if less > greater { Bounds { max: median, ..bounds } } else { bounds }.pivot_at(median)
    }
}
