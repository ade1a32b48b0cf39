//! Each set of kernels, whichever one this machine would choose.

use std::fmt::Debug;

use fastrand::Rng;
use fearless_simd::Level;

use super::kernels::{Kernels, Lane, Portable, with_kernels};
use super::key::{Bounds, Key};
use super::multiway::{self, Grid};
use super::quicksort::Room;
use super::radix::{self, Buffers};
use super::{Job, run};

/// Random, few, extreme, lopsided and evenly spaced values.
fn inputs<K: Key>(len: usize) -> [Vec<K>; 5] {
    let mut rng = Rng::with_seed(len as u64);
    let mut draw =
        |offset: fn(&mut Rng) -> u64| (0..len).map(|_| K::ALL.min.plus(offset(&mut rng))).collect();
    [
        draw(|rng| rng.u64(..)),
        draw(|rng| rng.u64(..5).wrapping_mul(0x9e37_79b9_7f4a_7c15)),
        draw(|rng| rng.u64(..4).wrapping_sub(2)),
        draw(|rng| rng.u64(..) >> rng.u32(..64)),
        draw(|rng| rng.u64(..200) << 7),
    ]
}

fn sorted<K: Key>(items: &[K]) -> Vec<K> {
    let mut sorted = items.to_vec();
    sorted.sort_unstable();
    sorted
}

/// Lengths at and around each network's, with every remainder for the partition.
fn lengths() -> impl Iterator<Item = usize> {
    let around = [16, 32, 64, 128, 256, 512].into_iter().flat_map(|len| len - 1..=len + 1);
    (0..3).chain(around).chain([700, 1500])
}

fn check<K: Key + Debug>(kernels: &dyn Kernels<K>) {
    for mut items in lengths().flat_map(inputs::<K>) {
        let expected = sorted(&items);
        kernels.sort(&mut items, K::ALL);
        assert_eq!(items, expected);
    }
    for len in (512..544).chain([64, 65, 128, 131, 256, 1111]) {
        let mut items = inputs::<K>(len)[len % 5].clone();
        let expected = sorted(&items);
        let pivot = [expected[len / 2], expected[0], K::ALL.max][len % 3];
        let low_len = kernels.partition(&mut items, pivot);
        assert_eq!(low_len, expected.partition_point(|&item| item <= pivot));
        assert_eq!([sorted(&items[..low_len]), sorted(&items[low_len..])].concat(), expected);
    }
    let [mut items, ..] = inputs::<K>(20_000);
    let expected = sorted(&items);
    run(&mut items, Job::Select(777), kernels);
    assert_eq!(items[777], expected[777]);
    run(&mut items, Job::Sort(Room::Little), kernels);
    assert_eq!(items, expected);
}

fn check_each_level<K: Lane + Debug>() {
    let best = Level::new();
    with_kernels::<K>(best, check);
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let (Some(_), Some(avx2)) = (best.as_avx512(), best.as_avx2()) {
        with_kernels::<K>(Level::Avx2(avx2), check);
    }
    check::<K>(&Portable);
}

#[test]
fn each_level_sorts_16_bit_keys() {
    check_each_level::<i16>();
    check_each_level::<u16>();
}

#[test]
fn each_level_sorts_32_bit_keys() {
    check_each_level::<i32>();
    check_each_level::<u32>();
}

#[test]
fn each_level_sorts_64_bit_keys() {
    check_each_level::<i64>();
    check_each_level::<u64>();
}

/// Emulated vectors take the same paths through our code as AVX-512 does.
#[test]
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn vectors_of_512_bits_sort_each_lane_type() {
    use fearless_simd::{i16x32, i32x16, i64x8};

    use super::vector::Vectors;

    #[cfg(target_arch = "x86_64")]
    let simd = Level::new().as_sse2().expect("part of x86-64");
    #[cfg(target_arch = "aarch64")]
    let simd = Level::new().as_neon().expect("part of AArch64");
    check::<u16>(&Vectors::<_, i16x32<_>>::new(simd));
    check::<i32>(&Vectors::<_, i32x16<_>>::new(simd));
    check::<u64>(&Vectors::<_, i64x8<_>>::new(simd));
}

fn check_multiway<K: Key + Debug>(len: usize) {
    let mut all_inputs = Vec::from(inputs::<K>(len));
    all_inputs.push(sorted(&all_inputs[0]));
    all_inputs.push(all_inputs[5].iter().rev().copied().collect());
    for mut items in all_inputs {
        let expected = sorted(&items);
        // A tenth of the items lie outside the grid at each end.
        let grid = Grid::new(Bounds { min: expected[len / 10], max: expected[len * 9 / 10] });
        multiway::partition(&mut items, grid, &|bucket, part| {
            let Bounds { min, max } = grid.bounds(bucket, K::ALL);
            assert!(part.iter().all(|item| (min..=max).contains(item)), "bucket {bucket} of {len}");
            part.sort_unstable();
        });
        let mut previous_max = None;
        for Bounds { min, max } in (0..grid.len()).map(|bucket| grid.bounds(bucket, K::ALL)) {
            assert_eq!(min, previous_max.map_or(K::ALL.min, |max: K| max.plus(1)));
            previous_max = Some(max);
        }
        assert_eq!(previous_max, Some(K::ALL.max));
        assert!(items == expected, "{len} items");
    }
}

#[test]
fn multiway_partition_puts_each_item_within_the_bounds_of_its_bucket() {
    for threads in [1, 16] {
        let pool = fj_core::Pool::builder().threads(threads).build().unwrap();
        pool.invoke(|| {
            for len in [1, 127, 128, 129, 256, 1024, 5000, 100_003] {
                check_multiway::<i16>(len);
                check_multiway::<u32>(len);
                check_multiway::<i64>(len);
            }
        });
    }
}

fn radix_sort(items: &mut [u64]) -> bool {
    radix::try_sort(items, Bounds::of(items), &Buffers::new(), &|ties| ties.sort_unstable())
}

#[test]
fn radix_sort_settles_ties_of_any_length() {
    let mut rng = Rng::with_seed(1);
    for len in [512, 1000, 4097] {
        for ties in [1, 2, 7, 12] {
            // Clusters agree on their leading bits, and are spread evenly over the buckets.
            let cluster = |index: usize| (index as u64 / ties).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let mut items: Vec<u64> =
                (0..len).map(|index| cluster(index) ^ rng.u64(..99)).collect();
            rng.shuffle(&mut items);
            let expected = sorted(&items);
            assert!(radix_sort(&mut items), "{len} items in clusters of {ties}");
            assert_eq!(items, expected);
        }
    }
}

#[test]
fn radix_sort_leaves_lopsided_items_untouched() {
    for crowded in [0, u64::MAX - 999] {
        let mut items: Vec<u64> = (0..1000).rev().map(|index| crowded + index).collect();
        items.extend([u64::MAX, 0]);
        let before = items.clone();
        assert!(!radix_sort(&mut items));
        assert_eq!(items, before);
    }
}
