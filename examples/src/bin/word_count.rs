//! Prints how often each word occurs in the `.txt` files of a folder, the most frequent first.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use fj_iter::prelude::*;
use indicatif::ProgressBar;
use unicode_normalization::UnicodeNormalization;

type Counts = HashMap<String, u64>;

fn main() -> Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).context("usage: word_count FOLDER")?);
    let files = text_files(&folder).with_context(|| format!("cannot list {}", folder.display()))?;
    ensure!(!files.is_empty(), "there is no .txt file in {}", folder.display());

    let progress = ProgressBar::new(files.len() as u64);
    let counts = files
        .fj_par_iter()
        .map(|file| count_words(file).with_context(|| format!("cannot read {}", file.display())))
        .inspect(|_| progress.inc(1))
        .try_reduce(Counts::new, |left, right| Ok(add(left, right)));
    progress.finish_and_clear();

    let mut counts = Vec::from_iter(counts?);
    counts.sort_by(|(a, a_count), (b, b_count)| b_count.cmp(a_count).then(a.cmp(b)));
    let table: String = counts.fj_par_iter().map(|(word, n)| format!("{n} {word}\n")).collect();
    match io::stdout().write_all(table.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write standard output"),
    }
}

fn text_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(folder)?.map(|it| Ok(it?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("txt")));
    Ok(paths)
}

/// This loop is parallel too, so one large file still keeps every thread busy.
fn count_words(file: &Path) -> Result<Counts> {
    let bytes = fs::read(file)?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_malformed, "it is not Unicode text; save it as UTF-8");
    // An accent can be saved as part of its letter or after it.
    let text: String = text.nfc().collect();
    let words = text
        .fj_par_split_whitespace()
        .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()))
        .filter(|word| !word.is_empty());
    Ok(words.map(|word| (word.to_lowercase(), 1)).reduce_by_key(|a, b| a + b))
}

fn add(mut total: Counts, more: Counts) -> Counts {
    for (word, count) in more {
        *total.entry(word).or_default() += count;
    }
    total
}
