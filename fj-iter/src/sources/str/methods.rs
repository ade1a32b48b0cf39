//! The methods that read text.

use super::characters::{Characters, Found, FoundAt, Offsets, Utf16};
use super::pattern::{AsciiWhitespace, Whitespace};
use super::pieces::{Every, Inclusive, Line, NonEmpty, Pieces, Terminated};
use super::*;
use crate::IntoParallelIterator;

/// Parallel iterators over text. Each yields what `str`'s method of the same name does.
pub trait FjParStr: AsRef<str> {
    /// The characters.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let items: Vec<_> = "né".fj_par_chars().collect();
    /// assert_eq!(items, ['n', 'é']);
    /// ```
    fn fj_par_chars(&self) -> Chars<'_> {
        Text(self.as_ref(), Characters)
    }

    /// The characters, each with its byte offset.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let items: Vec<_> = "éa".fj_par_char_indices().collect();
    /// assert_eq!(items, [(0, 'é'), (2, 'a')]);
    /// ```
    fn fj_par_char_indices(&self) -> CharIndices<'_> {
        Text(self.as_ref(), Offsets)
    }

    /// The bytes. Unlike the other iterators over text, this one is indexed.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let items: Vec<_> = "né".fj_par_bytes().collect();
    /// assert_eq!(items, [0x6e, 0xc3, 0xa9]);
    /// ```
    fn fj_par_bytes(&self) -> Bytes<'_> {
        self.as_ref().as_bytes().into_par_iter().copied()
    }

    /// The code units of the text in UTF-16.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let items: Vec<_> = "a𝄞".fj_par_encode_utf16().collect();
    /// assert_eq!(items, [0x61, 0xd834, 0xdd1e]);
    /// ```
    fn fj_par_encode_utf16(&self) -> EncodeUtf16<'_> {
        Text(self.as_ref(), Utf16)
    }

    /// The lines, without their `\n` or `\r\n`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let items: Vec<_> = "one\r\n\ntwo\n".fj_par_lines().collect();
    /// assert_eq!(items, ["one", "", "two"]);
    /// ```
    fn fj_par_lines(&self) -> Lines<'_> {
        Text(self.as_ref(), Pieces('\n', Line))
    }

    /// The pieces between the characters that match `separator`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let items: Vec<_> = "a,b,".fj_par_split(',').collect();
    /// assert_eq!(items, ["a", "b", ""]);
    /// ```
    fn fj_par_split<P: Pattern>(&self, separator: P) -> Split<'_, P> {
        Text(self.as_ref(), Pieces(separator, Every))
    }

    /// The pieces that end with a character that matches `separator`, and any rest.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let items: Vec<_> = "a,b;c".fj_par_split_inclusive([',', ';']).collect();
    /// assert_eq!(items, ["a,", "b;", "c"]);
    /// ```
    fn fj_par_split_inclusive<P: Pattern>(&self, separator: P) -> SplitInclusive<'_, P> {
        Text(self.as_ref(), Pieces(separator, Inclusive))
    }

    /// Like [`fj_par_split`](Self::fj_par_split), but without an empty last piece.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let items: Vec<_> = "a;;b;".fj_par_split_terminator(';').collect();
    /// assert_eq!(items, ["a", "", "b"]);
    /// ```
    fn fj_par_split_terminator<P: Pattern>(&self, terminator: P) -> SplitTerminator<'_, P> {
        Text(self.as_ref(), Pieces(terminator, Terminated))
    }

    /// The words between Unicode whitespace.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let items: Vec<_> = " a\u{a0}b\n".fj_par_split_whitespace().collect();
    /// assert_eq!(items, ["a", "b"]);
    /// ```
    fn fj_par_split_whitespace(&self) -> SplitWhitespace<'_> {
        Text(self.as_ref(), Pieces(Whitespace, NonEmpty))
    }

    /// The words between ASCII whitespace.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let items: Vec<_> = " a \tb\n".fj_par_split_ascii_whitespace().collect();
    /// assert_eq!(items, ["a", "b"]);
    /// ```
    fn fj_par_split_ascii_whitespace(&self) -> SplitAsciiWhitespace<'_> {
        Text(self.as_ref(), Pieces(AsciiWhitespace, NonEmpty))
    }

    /// The characters that match `pattern`, as slices.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let items: Vec<_> = "r2d2".fj_par_matches(char::is_numeric).collect();
    /// assert_eq!(items, ["2", "2"]);
    /// ```
    fn fj_par_matches<P: Pattern>(&self, pattern: P) -> Matches<'_, P> {
        Text(self.as_ref(), Found(pattern))
    }

    /// The characters that match `pattern`, as slices, each with its byte offset.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let items: Vec<_> = "r2d2".fj_par_match_indices('2').collect();
    /// assert_eq!(items, [(1, "2"), (3, "2")]);
    /// ```
    fn fj_par_match_indices<P: Pattern>(&self, pattern: P) -> MatchIndices<'_, P> {
        Text(self.as_ref(), FoundAt(pattern))
    }
}

impl FjParStr for str {}
