//! Drains a `String`.

use std::ops::Range;

use crate::plumbing::{Consumer, Place, RunOf};
use crate::{FjParStr, ParallelIterator};

/// A parallel iterator that removes a range of characters from a `String`.
#[derive(Debug)]
pub struct StringDrain<'a> {
    string: &'a mut String,
    range: Range<usize>,
}

impl<'a> StringDrain<'a> {
    #[track_caller]
    pub(super) fn new(range: Range<usize>, string: &'a mut String) -> Self {
        assert!(string.get(range.clone()).is_some(), "`range` {range:?} cuts a character");
        Self { string, range }
    }
}

impl ParallelIterator for StringDrain<'_> {
    type Item = char;

    fn drive<C: Consumer<char>>(
        self,
        consumer: &C,
        run: RunOf<C, char>,
        place: Place,
    ) -> RunOf<C, char> {
        self.string[self.range.clone()].fj_par_chars().drive(consumer, run, place)
    }
}

impl Drop for StringDrain<'_> {
    fn drop(&mut self) {
        self.string.drain(self.range.clone());
    }
}
