//! The iterators of strings.

use fj_iter::FjParStr;
use fj_iter::sources::str::Pattern;

pub use fj_iter::sources::str::{
    Bytes, CharIndices, Chars, EncodeUtf16, Lines, MatchIndices, Matches, Split,
    SplitAsciiWhitespace, SplitInclusive, SplitTerminator, SplitWhitespace,
};

/// The parallel methods of strings.
pub trait ParallelString {
    /// The text that the other methods work on.
    fn as_parallel_string(&self) -> &str;

    /// See [`FjParStr::fj_par_chars`].
    fn par_chars(&self) -> Chars<'_> {
        self.as_parallel_string().fj_par_chars()
    }

    /// See [`FjParStr::fj_par_char_indices`].
    fn par_char_indices(&self) -> CharIndices<'_> {
        self.as_parallel_string().fj_par_char_indices()
    }

    /// See [`FjParStr::fj_par_bytes`].
    fn par_bytes(&self) -> Bytes<'_> {
        self.as_parallel_string().fj_par_bytes()
    }

    /// See [`FjParStr::fj_par_encode_utf16`].
    fn par_encode_utf16(&self) -> EncodeUtf16<'_> {
        self.as_parallel_string().fj_par_encode_utf16()
    }

    /// See [`FjParStr::fj_par_lines`].
    fn par_lines(&self) -> Lines<'_> {
        self.as_parallel_string().fj_par_lines()
    }

    /// See [`FjParStr::fj_par_split_whitespace`].
    fn par_split_whitespace(&self) -> SplitWhitespace<'_> {
        self.as_parallel_string().fj_par_split_whitespace()
    }

    /// See [`FjParStr::fj_par_split_ascii_whitespace`].
    fn par_split_ascii_whitespace(&self) -> SplitAsciiWhitespace<'_> {
        self.as_parallel_string().fj_par_split_ascii_whitespace()
    }

    /// See [`FjParStr::fj_par_split`].
    fn par_split<P: Pattern>(&self, pattern: P) -> Split<'_, P> {
        self.as_parallel_string().fj_par_split(pattern)
    }

    /// See [`FjParStr::fj_par_split_inclusive`].
    fn par_split_inclusive<P: Pattern>(&self, pattern: P) -> SplitInclusive<'_, P> {
        self.as_parallel_string().fj_par_split_inclusive(pattern)
    }

    /// See [`FjParStr::fj_par_split_terminator`].
    fn par_split_terminator<P: Pattern>(&self, pattern: P) -> SplitTerminator<'_, P> {
        self.as_parallel_string().fj_par_split_terminator(pattern)
    }

    /// See [`FjParStr::fj_par_matches`].
    fn par_matches<P: Pattern>(&self, pattern: P) -> Matches<'_, P> {
        self.as_parallel_string().fj_par_matches(pattern)
    }

    /// See [`FjParStr::fj_par_match_indices`].
    fn par_match_indices<P: Pattern>(&self, pattern: P) -> MatchIndices<'_, P> {
        self.as_parallel_string().fj_par_match_indices(pattern)
    }
}

impl ParallelString for str {
    fn as_parallel_string(&self) -> &str {
        self
    }
}
