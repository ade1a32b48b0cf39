use std::collections::HashSet;
use std::sync::Mutex;

use fj_iter::prelude::*;

use crate::harness::*;

/// Texts of characters of every width, some of which share a first byte, and some edge cases.
fn texts() -> impl Iterator<Item = String> {
    const ALPHABET: [char; 11] = ['a', ',', ' ', '\n', '\r', 'é', 'è', '\u{a0}', '€', '𝄞', '\t'];
    let spell = |len| digits(len, 11).iter().map(|&x| ALPHABET[x as usize]).collect();
    let long_piece = format!("a,{}é\n", "€".repeat(3000));
    let edges = ["\n", "a\r", "a\r\n", "\r\r\n\n", ",", "é"].map(String::from);
    LENGTHS.map(spell).into_iter().chain(edges).chain([long_piece])
}

#[test]
fn characters_and_units_match_std() {
    for text in texts() {
        assert_yields(|| text.fj_par_chars(), text.chars());
        assert_yields(|| text.fj_par_char_indices(), text.char_indices());
        assert_yields(|| text.fj_par_encode_utf16(), text.encode_utf16());
        assert_indexed(|| text.fj_par_bytes(), text.bytes());
    }
}

#[test]
fn lines_and_words_match_std() {
    for text in texts() {
        assert_yields(|| text.fj_par_lines(), text.lines());
        assert_yields(|| text.fj_par_split_whitespace(), text.split_whitespace());
        assert_yields(|| text.fj_par_split_ascii_whitespace(), text.split_ascii_whitespace());
    }
}

#[test]
fn splits_and_matches_match_std() {
    for (text, at) in texts().flat_map(|text| [(text.clone(), ','), (text, 'é')]) {
        assert_yields(|| text.fj_par_split(at), text.split(at));
        assert_yields(|| text.fj_par_split_inclusive(at), text.split_inclusive(at));
        assert_yields(|| text.fj_par_split_terminator(at), text.split_terminator(at));
        assert_yields(|| text.fj_par_matches(at), text.matches(at));
        assert_yields(|| text.fj_par_match_indices(at), text.match_indices(at));
    }
}

#[test]
fn every_kind_of_pattern_matches_std() {
    let (text, set) = (texts().nth(6).unwrap(), ['𝄞', ',']);
    let borrowed = &set;
    assert_yields(|| text.fj_par_split(set), text.split(set));
    assert_yields(|| text.fj_par_split(borrowed), text.split(set));
    assert_yields(|| text.fj_par_split(&set[..]), text.split(set));
    assert_yields(|| text.fj_par_split(char::is_alphabetic), text.split(char::is_alphabetic));
}

#[test]
fn text_inside_a_loop_over_text_keeps_its_order() {
    let text = texts().nth(7).unwrap().repeat(10);
    let words = text.lines().flat_map(str::split_whitespace);
    assert_yields(|| text.fj_par_lines().flat_map(str::fj_par_split_whitespace), words);
}

#[test]
fn a_few_slow_lines_run_at_once() {
    assert_four_items_overlap("a\nb\n\nlonger".fj_par_lines());
}

#[test]
fn matching_tests_each_character_once() {
    let seen = Mutex::new(HashSet::new());
    let is_new = |character| seen.lock().unwrap().insert(character);
    assert_eq!("abcabd".fj_par_matches(is_new).count(), 4);
}
