//! What to look for in text.

use std::iter;
use std::ops::Range;

/// In fewer bytes than one vector holds, a plain loop beats the call to `memchr`.
const VECTOR_BYTES: usize = 16;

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

    /// How many bytes at the start are sure to hold no match.
    #[inline]
    fn before_first(&self, text: &str) -> usize {
        self.find_all(text).next().map_or(text.len(), |found| found.start)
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
        positions(first, text.as_bytes())
            .filter(move |&offset| len == 1 || text[offset..].starts_with(*self))
            .map(move |offset| offset..offset + len)
    }
}

#[inline]
fn positions(needle: u8, bytes: &[u8]) -> impl Iterator<Item = usize> {
    let mut searched = 0;
    iter::from_fn(move || {
        let found = match &bytes[searched..] {
            rest if rest.len() < VECTOR_BYTES => rest.iter().position(|&byte| byte == needle),
            rest => memchr::memchr(needle, rest),
        };
        searched += found? + 1;
        Some(searched - 1)
    })
}

/// Tests 32 bytes at a time, with no branch on any of them to mispredict.
#[inline]
fn frequent_positions(bytes: &[u8], test: impl Fn(u8) -> bool) -> impl Iterator<Item = usize> {
    let (mut groups, mut start, mut hits) =
        (bytes.chunks(u32::BITS as usize).enumerate(), 0, 0_u32);
    iter::from_fn(move || {
        while hits == 0 {
            let (index, group) = groups.next()?;
            let bits = group.iter().zip(0..).map(|(&byte, bit)| u32::from(test(byte)) << bit);
            (start, hits) = (index * u32::BITS as usize, bits.fold(0, |all, bit| all | bit));
        }
        let offset = hits.trailing_zeros() as usize;
        hits &= hits - 1;
        Some(start + offset)
    })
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

    /// Looking ahead would test characters twice, which a closure can notice.
    #[inline]
    fn before_first(&self, _: &str) -> usize {
        0
    }
}

#[derive(Clone, Debug)]
pub struct Whitespace;

impl Search for Whitespace {
    #[inline]
    fn accepts(&self, character: char) -> bool {
        character.is_whitespace()
    }

    #[inline]
    fn find_all(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        // One comparison rules out most bytes: visible ASCII, and the later bytes of a character.
        let suspects = frequent_positions(text.as_bytes(), |byte| !(b'!'..0xC0).contains(&byte));
        suspects.filter_map(|offset| {
            let space = text[offset..].chars().next().filter(|it| it.is_whitespace())?;
            Some(offset..offset + space.len_utf8())
        })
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
        let matches = frequent_positions(text.as_bytes(), |byte| byte.is_ascii_whitespace());
        matches.map(|offset| offset..offset + 1)
    }
}
