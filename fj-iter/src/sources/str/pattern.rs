//! What to look for in text.

use std::ops::Range;

/// A set of characters: a `char`, an array or slice of them, or a `Fn(char) -> bool`.
///
/// A string is not a pattern, because where its matches lie can depend on all the text before them.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a pattern that can be searched for in parallel",
    note = "use a `char`, an array or slice of `char`, or a `Fn(char) -> bool + Send + Sync`",
    note = "to split at a string, write `text.split(pattern).fj_par_bridge()`"
)]
pub trait Pattern: Search {}

#[diagnostic::do_not_recommend]
impl<P: Search> Pattern for P {}

pub trait Search: Send + Sync {
    fn accepts(&self, character: char) -> bool;

    /// The bytes of each match, in order.
    #[inline]
    fn find_all(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let matches = text.char_indices().filter(|&(_, character)| self.accepts(character));
        matches.map(|(offset, character)| offset..offset + character.len_utf8())
    }
}

impl Search for char {
    #[inline]
    fn accepts(&self, character: char) -> bool {
        character == *self
    }

    #[inline]
    fn find_all(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        // Only whole characters start with the same byte as this one, and they are as long.
        let (len, first) = (self.len_utf8(), self.encode_utf8(&mut [0; 4]).as_bytes()[0]);
        memchr::memchr_iter(first, text.as_bytes())
            .filter(move |&offset| len == 1 || text[offset..].starts_with(*self))
            .map(move |offset| offset..offset + len)
    }
}

impl Search for &[char] {
    #[inline]
    fn accepts(&self, character: char) -> bool {
        self.contains(&character)
    }
}

impl<const N: usize> Search for [char; N] {
    #[inline]
    fn accepts(&self, character: char) -> bool {
        self.contains(&character)
    }
}

impl<const N: usize> Search for &[char; N] {
    #[inline]
    fn accepts(&self, character: char) -> bool {
        self.contains(&character)
    }
}

impl<F: Fn(char) -> bool + Send + Sync> Search for F {
    #[inline]
    fn accepts(&self, character: char) -> bool {
        self(character)
    }
}

#[derive(Clone, Debug)]
pub struct Whitespace;

impl Search for Whitespace {
    #[inline]
    fn accepts(&self, character: char) -> bool {
        character.is_whitespace()
    }
}

#[derive(Clone, Debug)]
pub struct AsciiWhitespace;

impl Search for AsciiWhitespace {
    #[inline]
    fn accepts(&self, character: char) -> bool {
        character.is_ascii_whitespace()
    }

    #[inline]
    fn find_all(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let matches = text.bytes().enumerate().filter(|(_, byte)| byte.is_ascii_whitespace());
        matches.map(|(offset, _)| offset..offset + 1)
    }
}
