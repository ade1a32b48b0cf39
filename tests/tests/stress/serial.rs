//! The meaning of a program, with no help from fj.

use crate::program::{Program, Step};
use crate::value::{digest, numbers};

/// The result of `program`, or `None` if it fails.
pub fn run(program: &Program) -> Option<u64> {
    let id = program.ids.start;
    let mut results = program.children.iter().map(|child| run(child));
    match program.step {
        Step::Sleep { .. } => Some(id),
        Step::Fib(n) => Some((0..n).fold((0, 1), |(a, b), _| (b, a + b)).0),
        Step::Sum { len } => Some(numbers(id, len).iter().map(|number| number * 3).sum()),
        Step::Sort { len, .. } => {
            let mut numbers = numbers(id, len);
            numbers.sort_unstable();
            Some(digest(numbers))
        }
        Step::Panic => None,
        Step::Completer => results.try_fold(0, |sum: u64, result| Some(sum.wrapping_add(result?))),
        Step::Catch => Some(results.collect::<Option<Vec<_>>>().map_or(0, digest)),
        Step::Cancel | Step::Detach => Some(0),
        _ => results.collect::<Option<Vec<_>>>().map(digest),
    }
}
