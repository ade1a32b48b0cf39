//! Text: the iterators of [`FjParStr`].
//!
//! A loop over text is a loop over its bytes, in which each item belongs to one byte: a character
//! to its first, a piece to the separator after it, and the last piece to a byte past the end. So
//! text can be cut anywhere, without a search.

mod characters;
mod methods;
mod pattern;
mod pieces;

use std::ops::Range;

pub use characters::{Bytes, CharIndices, Chars, EncodeUtf16, MatchIndices, Matches};
pub use methods::FjParStr;
pub use pattern::Pattern;
pub use pieces::{
    Lines, Split, SplitAsciiWhitespace, SplitInclusive, SplitTerminator, SplitWhitespace,
};

use crate::ParallelIterator;
use crate::driver::drive_ranges;
use crate::plumbing::{Consumer, Place, RunOf, unnumbered};
use reading::{Block, Reading};

/// The items that the reading `R` finds in a text.
#[derive(Clone, Debug)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Text<'a, R>(&'a str, R);

impl<'a, R: Reading<'a>> ParallelIterator for Text<'a, R> {
    type Item = R::Item;

    fn drive<C: Consumer<R::Item>>(
        self,
        consumer: &C,
        run: RunOf<C, R::Item>,
        place: Place,
    ) -> RunOf<C, R::Item> {
        let Self(whole, reading) = self;
        let gap = |bytes| reading.gap(Block::new(whole, bytes).text);
        drive_ranges(whole.len() + 1, consumer, run, place, gap, |bytes, own, state| {
            consumer.feed(state, unnumbered(reading.items(Block::new(whole, bytes), own)))
        })
    }
}

impl<'a> Block<'a> {
    /// The characters that start within `bytes`.
    #[inline]
    fn new(whole: &'a str, bytes: Range<usize>) -> Self {
        let (start, end) = (boundary_from(whole, bytes.start), boundary_from(whole, bytes.end));
        let is_last = bytes.contains(&whole.len());
        Self { whole, text: &whole[start..end], start, is_last }
    }
}

/// The start of the first character at or after `offset`, or else the end.
#[inline]
fn boundary_from(text: &str, mut offset: usize) -> usize {
    offset = offset.min(text.len());
    while !text.is_char_boundary(offset) {
        offset += 1;
    }
    offset
}

mod reading {
    /// The characters that one claim covers.
    #[derive(Clone, Copy)]
    pub struct Block<'a> {
        pub(super) whole: &'a str,
        pub(super) text: &'a str,
        /// Where `text` lies in `whole`.
        pub(super) start: usize,
        pub(super) is_last: bool,
    }

    /// A way to turn text into items.
    pub trait Reading<'a>: Send + Sync {
        /// What it yields.
        type Item: Send;

        /// The items that belong to `block`. `resume_at` is where this thread's last item ended, if
        /// the reading has noted that and the block follows on.
        fn items(
            &self,
            block: Block<'a>,
            resume_at: &mut Option<usize>,
        ) -> impl Iterator<Item = Self::Item>;

        /// How many bytes at the start of `text` are sure to own no item.
        #[inline]
        fn gap(&self, _text: &str) -> usize {
            0
        }
    }
}
