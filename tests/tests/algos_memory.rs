//! How much memory fj-algos takes. The allocator counts for the whole process, so this binary has
//! one test.

use fj_algos::*;
use fj_tests::{CountingAllocator, pool};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

const LEN: usize = 400_000;
const WORDS: usize = LEN * size_of::<u64>();

/// What each thread may keep for sorting primitives in its cache, whatever the input's size.
const KERNEL_BUFFER: usize = 300_000;

/// Checks that `work` takes at most `allowed` bytes, plus a tenth of the input for bookkeeping.
#[track_caller]
fn assert_takes<T: Clone, R>(allowed: usize, input: &[T], work: impl FnOnce(&mut [T]) -> R) {
    let mut items = input.to_vec();
    let (peak, _) = CountingAllocator::peak_during(|| work(&mut items));
    let limit = allowed + size_of_val(input) / 10;
    assert!(peak <= limit, "took {peak} bytes, of at most {limit}");
}

#[test]
fn no_function_takes_more_memory_than_it_documents() {
    let mut rng = fastrand::Rng::with_seed(5);
    let numbers: Vec<u64> = (0..LEN).map(|_| rng.u64(..1 << 40)).collect();
    let pairs: Vec<(u64, u64)> = numbers.iter().copied().zip(0..).collect();
    let strings: Vec<String> = numbers.iter().map(u64::to_string).collect();
    let texts: Vec<&str> = strings.iter().map(String::as_str).collect();
    let sorted: Vec<u64> = (0..LEN as u64).collect();
    let strays: Vec<u64> = (0..LEN as u64).map(|n| if n % 12 == 5 { n / 2 } else { n }).collect();

    let long = numbers.iter().flat_map(|&n| [n, n ^ 0xffff_ffff]).collect::<Vec<_>>();
    pool(12).invoke(|| assert_takes(12 * KERNEL_BUFFER, &long, quicksort));

    for threads in [1, 4] {
        pool(threads).invoke(|| {
            assert_takes(WORDS, &numbers, merge_sort);
            assert_takes(size_of_val(&*pairs) / 4, &pairs[..LEN / 4], merge_sort);
            assert_takes(size_of_val(&*pairs) + WORDS, &pairs, |v| merge_sort_by_key(v, |p| p.0));
            assert_takes(size_of_val(&*texts) + WORDS, &texts, merge_sort);
            assert_takes(0, &sorted, |v| merge_sort_by(v, u64::cmp));
            assert_takes(2 * WORDS, &numbers, |v| argsort(v));
            assert_takes(WORDS, &numbers, |v| stable_partition(v, |n| n % 2 == 0));

            assert_takes(threads * KERNEL_BUFFER, &numbers, quicksort);
            assert_takes(0, &pairs[..LEN / 4], quicksort);
            assert_takes(0, &strays, |v| quicksort_by(v, u64::cmp));
            assert_takes(0, &numbers, |v| partition(v, |n| n % 2 == 0));
            assert_takes(0, &numbers, |v| _ = select_nth(v, LEN / 2));
            assert_takes(0, &pairs, |v| _ = select_nth(v, LEN / 2));

            assert_takes(2 * WORDS, &sorted, |v| merge(v, v));
            assert_takes(2 * WORDS, &numbers, |v| concat(&[&*v, &*v]));
            assert_takes(0, &numbers, prefix_sum);
            assert_takes(0, &numbers, exclusive_prefix_sum);
            assert_takes(0, &numbers, |v| scan(v, u64::max));
            assert_takes(0, &numbers, |v| (sum(v), min_max(v), reduce(v, 0, u64::max)));
            assert_takes(0, &numbers, |v| histogram(v, 256, |&n| n as usize % 256));
            assert_takes(3 * WORDS / 2, &numbers, |v| histogram(v, LEN, |&n| n as usize % LEN));
        });
    }
}
