//! Prints the prime factors of each number on standard input. Lines are factored in parallel and
//! printed in order as they become ready, so an endless input needs no more memory than a short one.

use std::io::{self, BufRead, BufReader, Write};
use std::num::NonZeroU64;
use std::process;

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytes;
use fj_iter::prelude::*;

fn main() {
    let lines = BufReader::new(DecodeReaderBytes::new(io::stdin())).lines();
    (1_u64..)
        .zip(lines)
        .fj_par_bridge()
        .map(|(number, line)| {
            answer(line).with_context(|| format!("standard input, line {number}"))
        })
        .for_each_ordered(|answer| print(answer).unwrap_or_else(|error| quit(&error)));
}

/// The output for one line, which is none if that is blank.
fn answer(line: io::Result<String>) -> Result<String> {
    let line = line?;
    if line.trim().is_empty() {
        return Ok(String::new());
    }
    let number: NonZeroU64 = (line.trim().parse())
        .with_context(|| format!("expected a positive whole number, not {line:?}"))?;
    let factors: String = prime_factors(number.get()).iter().map(|it| format!(" {it}")).collect();
    Ok(format!("{number}:{factors}\n"))
}

fn prime_factors(mut rest: u64) -> Vec<u64> {
    let (mut factors, mut divisor) = (Vec::new(), 2);
    while rest > 1 {
        divisor = (divisor..=rest.isqrt()).find(|&it| rest.is_multiple_of(it)).unwrap_or(rest);
        factors.push(divisor);
        rest /= divisor;
    }
    factors
}

fn print(answer: Result<String>) -> Result<()> {
    io::stdout().write_all(answer?.as_bytes()).context("cannot write standard output")
}

/// Ends the process at once, because another thread may be waiting for input that never comes.
fn quit(error: &anyhow::Error) -> ! {
    if error.downcast_ref().is_some_and(|it: &io::Error| it.kind() == io::ErrorKind::BrokenPipe) {
        process::exit(0);
    }
    eprintln!("Error: {error:#}");
    process::exit(1)
}
