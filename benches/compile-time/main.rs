//! Times the compiler on one program, in a crate of its own, with each library.

#[path = "../respell.rs"]
mod respell;

use anyhow::{Result, ensure};
use clap::Parser;
use fj_benches::report::{self, Page};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const PROGRAM: &str = include_str!("program.rs");

/// Each rebuild is timed this often, and the median counts.
const ROUNDS: usize = 3;

const ABOUT: &str = "A program of fifty pipelines, in a crate of its own. A first build includes \
    the library and its dependencies, and is timed once. A rebuild compiles the whole program \
    again, with nothing incremental, and is the median of three. The target is a rebuild no slower \
    than with rayon.";

/// Compares the compile time of a program with rayon, fj and the drop-in.
#[derive(Parser)]
struct Options {
    /// Also write the table to this folder
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
}

struct Crate {
    folder: PathBuf,
    source: String,
}

impl Crate {
    fn new(folder: PathBuf, dependency: &str, source: String) -> Result<Self> {
        let package = "[package]\nname = 'pipelines'\nedition = '2024'\n[workspace]";
        fs::create_dir_all(folder.join("src"))?;
        fs::write(folder.join("Cargo.toml"), format!("{package}\n[dependencies]\n{dependency}"))?;
        let this = Self { folder, source };
        this.cargo(&["fetch"])?;
        Ok(this)
    }

    /// Saves the source anew, then gives the command's seconds and output.
    fn cargo(&self, arguments: &[&str]) -> Result<(f64, Vec<u8>)> {
        fs::write(self.folder.join("src/main.rs"), &self.source)?;
        let start = Instant::now();
        let output = (Command::new(env!("CARGO")).args(arguments).current_dir(&self.folder))
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_TARGET_DIR", self.folder.join("target"))
            .output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok((start.elapsed().as_secs_f64(), output.stdout))
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    let (scratch, root) = (tempfile::tempdir()?, Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    let path = |folder| format!("path = '{}'", root.join(folder).display());
    let native = format!("fj-iter = {{ {} }}", path("fj-iter"));
    let drop_in = format!("rayon = {{ package = 'fj-rayon', {} }}", path("compat/fj-rayon"));
    let respelled = respell::respell(PROGRAM).replace("rayon::", "fj_iter::");
    let crates = [
        Crate::new(scratch.path().join("rayon"), "rayon = '1.12'", PROGRAM.into())?,
        Crate::new(scratch.path().join("fj"), &native, respelled)?,
        Crate::new(scratch.path().join("drop-in"), &drop_in, PROGRAM.into())?,
    ];

    let mut rows = Vec::new();
    for profile in ["dev", "release"] {
        let mut times = [const { Vec::new() }; 3];
        for round in 0..=ROUNDS {
            eprintln!("[compile-time] {profile}, build {} of {}", round + 1, ROUNDS + 1);
            for (times, built) in times.iter_mut().zip(&crates) {
                times.push(built.cargo(&["build", "--profile", profile])?.0);
            }
        }
        rows.push(cells(format!("{profile}, first build"), times.each_ref().map(|it| it[0])));
        times.iter_mut().for_each(|times| times[1..].sort_by(f64::total_cmp));
        rows.push(cells(format!("{profile}, rebuild"), times.map(|it| it[1 + ROUNDS / 2])));
    }
    let [rayon, fj, drop_in] = crates.each_ref().map(|built| built.cargo(&["run"]));
    let expected = rayon?.1;
    ensure!(fj?.1 == expected && drop_in?.1 == expected, "the programs' outputs disagree");

    let header = ["build", "rayon", "fj", "drop-in", "fj speed-up", "drop-in speed-up"];
    let page = Page {
        name: "compile-time",
        title: "Compile time",
        command: "scripts/compile-time".into(),
        body: format!("{ABOUT}\n\n{}", report::table(&header, &rows)),
        chart: None,
    };
    page.publish(options.save.as_deref())
}

fn cells(name: String, times @ [rayon, fj, drop_in]: [f64; 3]) -> Vec<String> {
    let speedups = [rayon / fj, rayon / drop_in].map(report::ratio);
    [name].into_iter().chain(times.map(report::time)).chain(speedups).collect()
}
