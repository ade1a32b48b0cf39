//! Sorts ten million random integers, checks the result, and prints its time beside std's.
//!
//! Given a file, or `-` for standard input, it instead sorts that file's integers, one a line, to
//! standard output.
//!
//! ```text
//! cargo run --release --example sort_ten_million
//! cargo run --release --example sort_ten_million -- numbers.txt
//! ```

use std::ffi::OsString;
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::iter::repeat_with;
use std::num::IntErrorKind::{NegOverflow, PosOverflow};
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{env, fs};

const USAGE: &str = "\
usage: sort_ten_million [FILE]
With no FILE, times a sort of ten million random integers beside std's.
With a FILE, or - for standard input, sorts its integers, one a line, to standard output.";

/// Enough of a bad line to recognise it, without flooding the terminal if the file is binary.
const QUOTED_CHARS: usize = 40;

fn main() -> ExitCode {
    let args: Vec<OsString> = env::args_os().skip(1).collect();
    match run(&args, io::stdin().lock(), io::stdout().lock()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: &[OsString], mut stdin: impl Read, mut stdout: impl Write) -> Result<(), String> {
    let written = match args {
        [] => writeln!(stdout, "{}", race(10_000_000)?),
        [flag] if flag == "-h" || flag == "--help" => writeln!(stdout, "{USAGE}"),
        [path] => {
            let (name, bytes) = if path == "-" {
                let mut bytes = Vec::new();
                ("standard input".into(), stdin.read_to_end(&mut bytes).map(|_| bytes))
            } else {
                (path.to_string_lossy(), fs::read(path))
            };
            let bytes = bytes.map_err(|error| format!("cannot read {name}: {error}"))?;
            let mut numbers = parse(&bytes).map_err(|error| format!("{name}, {error}"))?;
            fj_algos::merge_sort(&mut numbers);
            print(&numbers, stdout)
        }
        _ => return Err(format!("expected at most one file\n{USAGE}")),
    };
    match written {
        // A reader such as `head` may stop early.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("cannot write to standard output: {error}"))
        }
        _ => Ok(()),
    }
}

/// Sorts `count` random integers with fj and with std, and reports the times.
fn race(count: usize) -> Result<String, String> {
    let mut by_fj: Vec<i32> = repeat_with(|| fastrand::i32(..)).take(count).collect();
    let mut by_std = by_fj.clone();
    let fj_time = time(|| fj_algos::merge_sort(&mut by_fj));
    let std_time = time(|| by_std.sort());
    if by_fj != by_std {
        return Err("fj's result differs from std's".into());
    }
    let threads = fj_core::current_num_threads();
    let ratio = std_time.div_duration_f64(fj_time);
    Ok(format!(
        "Sorted {count} random integers, with the same result as std's.\n\
         fj_algos::merge_sort {fj_time:>9.1?}  ({ratio:.1}x as fast; threads: {threads})\n\
         std's sort           {std_time:>9.1?}"
    ))
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn parse(bytes: &[u8]) -> Result<Vec<i64>, String> {
    // This obeys a byte-order mark. Invalid bytes become U+FFFD, and so fail on their own line.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    (1u64..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty())
        .map(|(number, line)| parse_line(line).map_err(|error| format!("line {number}: {error}")))
        .collect()
}

fn parse_line(line: &str) -> Result<i64, String> {
    line.parse::<i64>().map_err(|error| {
        let quote: String = line.chars().take(QUOTED_CHARS).collect();
        let ellipsis = if quote.len() < line.len() { "..." } else { "" };
        let fault = match error.kind() {
            PosOverflow | NegOverflow => format!("is not between {} and {}", i64::MIN, i64::MAX),
            _ => "is not an integer; expected one a line, such as -42".into(),
        };
        format!("{quote:?}{ellipsis} {fault}")
    })
}

fn print(numbers: &[i64], stdout: impl Write) -> io::Result<()> {
    let mut out = BufWriter::new(stdout);
    numbers.iter().try_for_each(|number| writeln!(out, "{number}"))?;
    out.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs the program on `input`, and checks that it prints nothing if it fails.
    fn run_with(args: &[&str], input: &[u8]) -> Result<String, String> {
        let args: Vec<OsString> = args.iter().map(OsString::from).collect();
        let mut output = Vec::new();
        let outcome = run(&args, input, &mut output);
        assert!(outcome.is_ok() || output.is_empty());
        outcome.map(|()| String::from_utf8(output).unwrap())
    }

    #[test]
    fn sorts_untidy_input() {
        let text = "\u{feff}3\r\n\r\n  -9223372036854775808\t\r\n \n+7\n003";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for input in [text.as_bytes(), &utf16] {
            assert_eq!(run_with(&["-"], input).unwrap(), "-9223372036854775808\n3\n3\n7\n");
        }
        assert_eq!(run_with(&["-"], b"").unwrap(), "");
    }

    #[test]
    fn a_bad_line_is_named_by_its_number() {
        let lines: [&[u8]; 7] = [b"x", b"1.5", b"1 2", b"1,000", b"-", b"1\r2", b"4\xff"];
        for line in lines {
            let error = run_with(&["-"], &[b"1\n\n", line, b"\n2\n"].concat()).unwrap_err();
            assert!(error.starts_with("standard input, line 3: "), "{error}");
            assert!(error.contains("is not an integer"), "{error}");
        }
        let error = run_with(&["-"], b"9223372036854775808").unwrap_err();
        assert!(error.contains("line 1: \"9223372036854775808\" is not between"), "{error}");
        assert!(run_with(&["-"], &[b'x'; 10_000]).unwrap_err().len() < 200);
    }

    #[test]
    fn bad_arguments_are_explained() {
        assert!(run_with(&["absent.txt"], b"").unwrap_err().starts_with("cannot read absent.txt"));
        assert!(run_with(&["a", "b"], b"").unwrap_err().contains(USAGE));
    }

    #[test]
    fn a_full_output_is_an_error() {
        let error = run(&["-".into()], &b"10\n20\n"[..], &mut [0; 3][..]).unwrap_err();
        assert!(error.starts_with("cannot write to standard output"), "{error}");
    }

    #[test]
    fn the_race_reports_both_sorts() {
        let report = race(10_000).unwrap();
        assert!(report.contains("merge_sort") && report.contains("std's sort"), "{report}");
    }
}
