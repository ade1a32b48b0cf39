//! Fifty pipelines: ten shapes over five types. It is built on its own, not as a module.

use rayon::prelude::*;
use std::collections::HashMap;

macro_rules! pipelines {
    ($($number:ty),*) => {$({
        let mut items: Vec<$number> = (0..100).map(|item| item as $number).collect();
        let (one, limit) = (1 as $number, 50 as $number);
        items.par_iter_mut().enumerate().for_each(|(index, x)| *x += index as $number);
        let squares: $number = items.par_iter().map(|x| x * x / limit).sum();
        let next: Vec<_> = items.par_iter().map(|x| x + one).collect();
        let small: Vec<_> = items.par_iter().filter(|&&x| x < limit).copied().collect();
        let gaps: $number = next.par_iter().zip(&items).map(|(a, b)| a - b).sum();
        let repeats = items.par_iter().flat_map(|&x| 0..x as usize % 4).count();
        let top = items.par_chunks(8).map(|chunk| chunk[0]).reduce(|| one, <$number>::max);
        let hit = items.par_iter().find_first(|&&x| x > limit);
        let halves: Option<Vec<_>> = (0..100).into_par_iter().map(|i| items.get(i / 2)).collect();
        let last = (small.par_iter())
            .fold(HashMap::new, |mut last, &x| {
                last.insert(x as usize % 4, x);
                last
            })
            .reduce(HashMap::new, |a, b| a.into_iter().chain(b).collect());
        println!("{squares:.0} {gaps} {repeats} {top} {hit:?} {halves:?} {}", last[&0]);
    })*};
}

fn main() {
    pipelines!(u32, u64, i64, usize, f64);
}
