//! fj beside rayon, serial code and other peers. `benches/README.md` gives the method.

mod groups;
mod hog;
mod libraries;
mod statistics;
mod workloads;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use groups::Group;
use std::path::PathBuf;

/// Compares fj with rayon, serial code and other peers.
#[derive(Parser)]
#[command(bin_name = "cargo bench -p fj-benches --")]
struct Options {
    /// Groups to run (speed, programs, adaptors, sizes, shared, idle, spread), and parts of the
    /// names of rows to keep. The default is all of `speed`
    filters: Vec<String>,
    /// Name the rows, and run nothing
    #[arg(long, group = "mode")]
    list: bool,
    /// Check that the sides agree, and time nothing
    #[arg(long, group = "mode")]
    check: bool,
    /// Time each side apart with criterion, for confidence intervals and changes since its last run
    #[arg(long, group = "mode")]
    criterion: bool,
    /// Also write each group's table and chart to this folder (a relative one starts at benches/)
    #[arg(long, group = "mode", value_name = "FOLDER")]
    save: Option<PathBuf>,
    /// Given by `cargo bench`. `cargo test` does not give it, and only checks.
    #[arg(long, hide = true)]
    bench: bool,
    /// Be the CPU hog of the `shared` group.
    #[arg(long, hide = true)]
    hog: bool,
}

fn main() -> Result<()> {
    let options = Options::parse();
    ensure!(!cfg!(feature = "profile"), "the `profile` feature slows `join`: build without it");
    if options.hog {
        hog::spin_until_input_ends();
    }

    for group in select(&options)? {
        if options.list {
            group.rows.iter().for_each(|row| println!("{}: {}", group.name, row.name));
        } else if options.check || !options.bench {
            for row in &group.rows {
                (row.race)().check().with_context(|| row.name.clone())?;
                println!("agreed: {}", row.name);
            }
        } else if options.criterion {
            statistics::run(&group.rows)?;
        } else {
            group.run()?.publish(options.save.as_deref())?;
        }
    }
    Ok(())
}

/// The groups that are named, or else the first that has a matching row, with only those rows.
fn select(options: &Options) -> Result<Vec<Group>> {
    let mut groups = groups::all();
    let names: Vec<_> = groups.iter().map(|group| group.name).collect();
    let (named, parts): (Vec<_>, Vec<_>) =
        options.filters.iter().map(String::as_str).partition(|filter| names.contains(filter));

    groups.retain(|group| named.is_empty() || named.contains(&group.name));
    if !parts.is_empty() {
        ensure!(options.save.is_none(), "--save takes whole groups, and {:?} is none", parts[0]);
        for group in &mut groups {
            group.rows.retain(|row| parts.iter().any(|part| row.name.contains(part)));
        }
        groups.retain(|group| !group.rows.is_empty());
        ensure!(
            !groups.is_empty(),
            "no row's name contains {parts:?}; the groups are {}, and --list names their rows",
            names.join(", ")
        );
    }
    if named.is_empty() {
        groups.truncate(1);
    }
    Ok(groups)
}
