//! `Result` and `Option` of a collection, which stop at a failure.

use std::sync::{Mutex, PoisonError};

use crate::{FromParallelIterator, IntoParallelIterator, ParallelIterator};

/// If several items are errors, any one of them may be returned.
impl<C: FromParallelIterator<T>, T: Send, E: Send> FromParallelIterator<Result<T, E>>
    for Result<C, E>
{
    fn from_par_iter<I: IntoParallelIterator<Item = Result<T, E>>>(items: I) -> Self {
        let first_error = Mutex::new(None);
        let values =
            items.into_par_iter().map(|item| item.map_err(|e| record(&first_error, e)).ok());
        let collection = values.while_some().collect();
        first_error.into_inner().unwrap_or_else(PoisonError::into_inner).map_or(Ok(collection), Err)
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
