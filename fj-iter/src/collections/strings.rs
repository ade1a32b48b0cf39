//! Strings, from whatever std can extend them with.

use std::ffi::OsString;

use super::fill::fill;
use crate::{FromParallelIterator, IntoParallelIterator, ParallelExtend};

impl<T: Send> ParallelExtend<T> for String
where
    Self: Extend<T>,
{
    fn par_extend<I: IntoParallelIterator<Item = T>>(&mut self, items: I) {
        let parts: Vec<Self> = fill(self, items.into_par_iter());
        self.reserve(parts.iter().map(Self::len).sum());
        parts.iter().for_each(|part| self.push_str(part));
    }
}

impl<T: Send> ParallelExtend<T> for OsString
where
    Self: Extend<T>,
{
    fn par_extend<I: IntoParallelIterator<Item = T>>(&mut self, items: I) {
        let parts: Vec<Self> = fill(self, items.into_par_iter());
        self.reserve(parts.iter().map(|part| part.len()).sum());
        parts.iter().for_each(|part| self.push(part));
    }
}

super::ways::collect_by_extending! {
    [T: Send] T => String where String: Extend<T>;
    [T: Send] T => OsString where OsString: Extend<T>;
}

impl<T: Send> FromParallelIterator<T> for Box<str>
where
    String: Extend<T>,
{
    fn from_par_iter<I: IntoParallelIterator<Item = T>>(items: I) -> Self {
        String::from_par_iter(items).into()
    }
}
