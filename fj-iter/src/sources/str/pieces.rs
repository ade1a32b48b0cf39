//! Readings that yield the text between separators.

use std::iter;
use std::ops::Range;

use super::pattern::{AsciiWhitespace, Whitespace};
use super::{Block, Pattern, Reading, Text};

/// The iterator of [`fj_par_lines`](crate::FjParStr::fj_par_lines).
pub type Lines<'a> = Text<'a, Pieces<char, Line>>;
/// The iterator of [`fj_par_split`](crate::FjParStr::fj_par_split).
pub type Split<'a, P> = Text<'a, Pieces<P, Every>>;
/// The iterator of [`fj_par_split_inclusive`](crate::FjParStr::fj_par_split_inclusive).
pub type SplitInclusive<'a, P> = Text<'a, Pieces<P, Inclusive>>;
/// The iterator of [`fj_par_split_terminator`](crate::FjParStr::fj_par_split_terminator).
pub type SplitTerminator<'a, P> = Text<'a, Pieces<P, Terminated>>;
/// The iterator of [`fj_par_split_whitespace`](crate::FjParStr::fj_par_split_whitespace).
pub type SplitWhitespace<'a> = Text<'a, Pieces<Whitespace, NonEmpty>>;
/// The iterator of [`fj_par_split_ascii_whitespace`](crate::FjParStr::fj_par_split_ascii_whitespace).
pub type SplitAsciiWhitespace<'a> = Text<'a, Pieces<AsciiWhitespace, NonEmpty>>;

#[derive(Clone, Debug)]
pub struct Pieces<P, T>(pub(super) P, pub(super) T);

impl<'a, P: Pattern, T: Trim> Reading<'a> for Pieces<P, T> {
    type Item = &'a str;

    #[inline]
    fn items(
        &self,
        block: Block<'a>,
        resume_at: &mut Option<usize>,
    ) -> impl Iterator<Item = &'a str> {
        let Block { whole, text, start: offset, mut is_last } = block;
        let mut separators = self.0.find_all(text);
        iter::from_fn(move || {
            loop {
                let separator = match separators.next() {
                    Some(found) => offset + found.start..offset + found.end,
                    None if std::mem::take(&mut is_last) => whole.len()..whole.len(),
                    None => return None,
                };
                let start = resume_at.replace(separator.end);
                let start = start.unwrap_or_else(|| last_piece_start(&whole[..offset], &self.0));
                if let Some(piece) = T::trim(whole, start, separator) {
                    return Some(piece);
                }
            }
        })
    }

    #[inline]
    fn gap(&self, text: &str) -> usize {
        self.0.before_first(text)
    }
}

#[cold]
fn last_piece_start(text: &str, separator: &impl Pattern) -> usize {
    text.trim_end_matches(|character| !separator.accepts(character)).len()
}

/// What a reading makes of a piece.
pub trait Trim: Send + Sync {
    /// The item of the piece from `start` to `separator`, which is empty after the last piece.
    fn trim(text: &str, start: usize, separator: Range<usize>) -> Option<&str>;
}

#[derive(Clone, Debug)]
pub struct Every;

impl Trim for Every {
    #[inline]
    fn trim(text: &str, start: usize, separator: Range<usize>) -> Option<&str> {
        Some(&text[start..separator.start])
    }
}

#[derive(Clone, Debug)]
pub struct NonEmpty;

impl Trim for NonEmpty {
    #[inline]
    fn trim(text: &str, start: usize, separator: Range<usize>) -> Option<&str> {
        (start < separator.start).then(|| &text[start..separator.start])
    }
}

#[derive(Clone, Debug)]
pub struct Inclusive;

impl Trim for Inclusive {
    #[inline]
    fn trim(text: &str, start: usize, separator: Range<usize>) -> Option<&str> {
        (start < separator.end).then(|| &text[start..separator.end])
    }
}

#[derive(Clone, Debug)]
pub struct Terminated;

impl Trim for Terminated {
    #[inline]
    fn trim(text: &str, start: usize, separator: Range<usize>) -> Option<&str> {
        (start < separator.end).then(|| &text[start..separator.start])
    }
}

#[derive(Clone, Debug)]
pub struct Line;

impl Trim for Line {
    #[inline]
    fn trim(text: &str, start: usize, separator: Range<usize>) -> Option<&str> {
        let has_newline = !separator.is_empty();
        let line = Terminated::trim(text, start, separator)?;
        Some(line.strip_suffix('\r').filter(|_| has_newline).unwrap_or(line))
    }
}
