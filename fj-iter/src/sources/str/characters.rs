//! Readings in which each item comes from one character.

use super::{Block, Pattern, Reading, Text};
use crate::adaptors::Copied;
use crate::sources::slice;

/// The iterator of [`fj_par_bytes`](crate::FjParStr::fj_par_bytes).
pub type Bytes<'a> = Copied<slice::Iter<'a, u8>>;
/// The iterator of [`fj_par_chars`](crate::FjParStr::fj_par_chars).
pub type Chars<'a> = Text<'a, Characters>;
/// The iterator of [`fj_par_char_indices`](crate::FjParStr::fj_par_char_indices).
pub type CharIndices<'a> = Text<'a, Offsets>;
/// The iterator of [`fj_par_encode_utf16`](crate::FjParStr::fj_par_encode_utf16).
pub type EncodeUtf16<'a> = Text<'a, Utf16>;
/// The iterator of [`fj_par_matches`](crate::FjParStr::fj_par_matches).
pub type Matches<'a, P> = Text<'a, Found<P>>;
/// The iterator of [`fj_par_match_indices`](crate::FjParStr::fj_par_match_indices).
pub type MatchIndices<'a, P> = Text<'a, FoundAt<P>>;

#[derive(Clone, Debug)]
pub struct Characters;

impl<'a> Reading<'a> for Characters {
    type Item = char;

    #[inline]
    fn items(&self, block: Block<'a>, _: &mut Option<usize>) -> impl Iterator<Item = char> {
        block.text.chars()
    }
}

#[derive(Clone, Debug)]
pub struct Offsets;

impl<'a> Reading<'a> for Offsets {
    type Item = (usize, char);

    #[inline]
    fn items(&self, block: Block<'a>, _: &mut Option<usize>) -> impl Iterator<Item = Self::Item> {
        block.text.char_indices().map(move |(offset, found)| (block.start + offset, found))
    }
}

#[derive(Clone, Debug)]
pub struct Utf16;

impl<'a> Reading<'a> for Utf16 {
    type Item = u16;

    #[inline]
    fn items(&self, block: Block<'a>, _: &mut Option<usize>) -> impl Iterator<Item = u16> {
        block.text.encode_utf16()
    }
}

#[derive(Clone, Debug)]
pub struct Found<P>(pub(super) P);

impl<'a, P: Pattern> Reading<'a> for Found<P> {
    type Item = &'a str;

    #[inline]
    fn items(&self, block: Block<'a>, _: &mut Option<usize>) -> impl Iterator<Item = &'a str> {
        self.0.find_all(block.text).map(move |found| &block.text[found])
    }

    #[inline]
    fn gap(&self, text: &str) -> usize {
        self.0.before_first(text)
    }
}

#[derive(Clone, Debug)]
pub struct FoundAt<P>(pub(super) P);

impl<'a, P: Pattern> Reading<'a> for FoundAt<P> {
    type Item = (usize, &'a str);

    #[inline]
    fn items(&self, block: Block<'a>, _: &mut Option<usize>) -> impl Iterator<Item = Self::Item> {
        self.0
            .find_all(block.text)
            .map(move |found| (block.start + found.start, &block.text[found]))
    }

    #[inline]
    fn gap(&self, text: &str) -> usize {
        self.0.before_first(text)
    }
}
