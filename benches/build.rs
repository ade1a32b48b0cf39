//! Respells the workloads with fj's entry points, so that each is written only once, and records
//! the compiler and its flags for the reports.

mod respell;

use respell::respell;
use std::error::Error;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

const WORKLOADS: &str = "compare/workloads";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={WORKLOADS}");
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    for entry in fs::read_dir(WORKLOADS)? {
        let entry = entry?;
        fs::write(out_dir.join(entry.file_name()), respell(&fs::read_to_string(entry.path())?))?;
    }

    let compiler = Command::new(env::var("RUSTC")?).arg("--version").output()?.stdout;
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS")?.replace('\x1f', " ");
    println!("cargo::rustc-env=COMPILER={}", String::from_utf8(compiler)?.trim());
    println!("cargo::rustc-env=COMPILER_FLAGS={flags}");
    Ok(())
}
