//! Adds up the sizes of the files under a folder, with a task for each folder in it. Symbolic links
//! are not followed. What cannot be read is reported, and the rest is still counted.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use fj_core::{Scope, blocking, scope};

#[derive(Default)]
struct Totals {
    bytes: AtomicU64,
    files: AtomicU64,
    failures: AtomicU64,
}

fn main() -> Result<()> {
    let root = PathBuf::from(env::args_os().nth(1).context("usage: disk_usage FOLDER")?);
    let totals = Totals::default();
    scope(|tasks| visit(&root, &totals, tasks));
    println!("{} bytes in {} files", totals.bytes.into_inner(), totals.files.into_inner());
    ensure!(totals.failures.into_inner() == 0, "the total leaves out what could not be read");
    Ok(())
}

fn visit<'a>(folder: &Path, totals: &'a Totals, tasks: &'a Scope<'a, '_>) {
    // Another thread stands in while this one waits for the disk.
    for entry in blocking(|| list(folder)) {
        match entry {
            Ok((path, metadata)) if metadata.is_dir() => {
                tasks.spawn(move |tasks| visit(&path, totals, tasks));
            }
            Ok((_, metadata)) => {
                totals.bytes.fetch_add(metadata.len(), Relaxed);
                totals.files.fetch_add(1, Relaxed);
            }
            Err(error) => {
                eprintln!("{error:#}");
                totals.failures.fetch_add(1, Relaxed);
            }
        }
    }
}

fn list(folder: &Path) -> Vec<Result<(PathBuf, fs::Metadata)>> {
    let unreadable = |path: &Path| format!("cannot read {}", path.display());
    let describe = |entry: std::io::Result<fs::DirEntry>| {
        let entry = entry.with_context(|| unreadable(folder))?;
        Ok((entry.path(), entry.metadata().with_context(|| unreadable(&entry.path()))?))
    };
    match fs::read_dir(folder).with_context(|| unreadable(folder)) {
        Ok(entries) => entries.map(describe).collect(),
        Err(error) => vec![Err(error)],
    }
}
