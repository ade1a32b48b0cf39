//! `Result` and `Option` of a collection, which stop at a failure.

use std::sync::{Mutex, PoisonError};

use super::vec::append_while_some;
use crate::plumbing::{Consumer, Place, RunOf};
use crate::{FromParallelIterator, IntoParallelIterator, ParallelIterator};

/// If several items are errors, any one of them may be returned.
impl<C: FromParallelIterator<T>, T: Send, E: Send> FromParallelIterator<Result<T, E>>
    for Result<C, E>
{
    fn from_par_iter<I: IntoParallelIterator<Item = Result<T, E>>>(items: I) -> Self {
        let first_error = Mutex::new(None);
        let values =
            items.into_par_iter().map(|item| item.map_err(|e| record(&first_error, e)).ok());
        let collection = Successes(values).collect();
        first_error.into_inner().unwrap_or_else(PoisonError::into_inner).map_or(Ok(collection), Err)
    }
}

/// `while_some` for a collection that is thrown away after a `None`, and so can be built in place.
struct Successes<I>(I);

impl<I: ParallelIterator<Item = Option<T>>, T: Send> ParallelIterator for Successes<I> {
    type Item = T;

    fn drive<C: Consumer<T>>(self, consumer: &C, run: RunOf<C, T>, place: Place) -> RunOf<C, T> {
        self.0.while_some().drive(consumer, run, place)
    }

    fn append_to(self, target: &mut Vec<T>) {
        append_while_some(self.0, target);
    }
}

#[cold]
fn record<E>(first_error: &Mutex<Option<E>>, error: E) {
    first_error.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
}

impl<C: FromParallelIterator<T>, T: Send> FromParallelIterator<Option<T>> for Option<C> {
    fn from_par_iter<I: IntoParallelIterator<Item = Option<T>>>(items: I) -> Self {
        items.into_par_iter().map(|item| item.ok_or(())).collect::<Result<C, ()>>().ok()
    }
}
