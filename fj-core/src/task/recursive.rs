//! Tasks as types, in the manner of Java's `RecursiveTask`.

use super::{Task, launch};
use crate::call::divide;

/// A computation that may fork smaller ones.
///
/// A fork is part of the work that made it: it shares that work's [`limit`](crate::limit) and
/// cancellation, and whoever joins that work may run it. A task that should be independent, for
/// instance to wait for its parent's joiner, is [`spawn`](crate::spawn)ed instead.
///
/// ```
/// use fj_core::RecursiveTask;
///
/// struct Fib(u64);
///
/// impl RecursiveTask for Fib {
///     type Output = u64;
///
///     fn compute(self) -> u64 {
///         if self.0 < 2 {
///             return self.0;
///         }
///         let first = Fib(self.0 - 1).fork();
///         Fib(self.0 - 2).compute() + first.join()
///     }
/// }
///
/// assert_eq!(Fib(20).compute(), 6765);
/// assert_eq!(fj_core::invoke_all([Fib(5), Fib(6)]), [5, 8]);
/// ```
pub trait RecursiveTask: Send + Sized {
    /// What the computation returns; `()` for one that only has effects.
    type Output: Send;

    /// Does the work on this thread.
    fn compute(self) -> Self::Output;

    /// Lets another thread start on the work, in the current pool or else the global one.
    #[inline]
    fn fork(self) -> Task<Self::Output>
    where
        Self: 'static,
    {
        launch::fork(|| self.compute())
    }
}

/// Computes `tasks` in parallel, and returns their outputs in order. They may borrow.
///
/// If one panics, those that have not started are dropped and the panic goes to the caller.
pub fn invoke_all<T: RecursiveTask>(tasks: impl IntoIterator<Item = T>) -> Vec<T::Output> {
    let mut slots: Vec<_> = tasks.into_iter().map(|task| (Some(task), None)).collect();
    let compute = |mut claims: crate::call::Claims<'_, &mut [(Option<T>, _)]>| {
        while let Some([(task, output)]) = claims.next_item() {
            *output = task.take().map(T::compute);
        }
    };
    divide(slots.as_mut_slice(), 1, compute, |(), ()| ());
    slots.into_iter().filter_map(|(_, output)| output).collect()
}
