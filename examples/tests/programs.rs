//! Runs each example as its user would.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

macro_rules! program {
    ($name:literal) => {
        Command::new(env!(concat!("CARGO_BIN_EXE_", $name)))
    };
}

/// A fresh folder with `files` in it.
fn folder(name: &str, files: &[(&str, &[u8])]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    for (name, content) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[track_caller]
fn printed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

#[track_caller]
fn assert_fails_naming(command: &mut Command, culprit: &str) {
    let Output { status, stderr, .. } = command.output().unwrap();
    let message = String::from_utf8_lossy(&stderr);
    assert!(status.code() == Some(1) && message.contains(culprit), "{status}: {message}");
}

/// A program that is stopped when the test ends, however it does.
struct Running(Child);

impl Running {
    fn start(command: &mut Command) -> (Self, impl Iterator<Item = String> + use<>) {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        (Self(child), lines)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn words_are_counted_however_the_files_were_saved() {
    let files = [
        ("plain.txt", "Tea, café; tea.\n".as_bytes()),
        ("notepad.TXT", b"\xef\xbb\xbftea\r\nmilk\r\n"),
        ("wide.txt", &utf16("CAFE\u{301}\r\n")),
        ("picture.png", b"\x89PNG"),
    ];
    let table = printed(program!("word_count").arg(folder("words", &files)));
    assert_eq!(table, "3 tea\n2 café\n1 milk\n");
}

#[test]
fn what_cannot_be_read_or_written_is_named() {
    let folder = folder("unreadable", &[("good.txt", b"tea"), ("latin1.txt", b"caf\xe9")]);
    assert_fails_naming(program!("word_count").arg(&folder), "latin1.txt");
    assert_fails_naming(program!("word_count").arg(folder.join("absent")), "absent");
    assert_fails_naming(program!("disk_usage").arg(folder.join("absent")), "absent");
    assert_fails_naming(program!("mandelbrot").arg(folder.join("absent/set.png")), "set.png");
}

#[test]
fn the_picture_is_black_inside_the_set_and_symmetric() {
    let path = folder("picture", &[]).join("set.png");
    printed(program!("mandelbrot").arg(&path));
    let mut png = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; png.output_buffer_size().unwrap()];
    let width = png.next_frame(&mut pixels).unwrap().line_size;
    let rows: Vec<&[u8]> = pixels.chunks(width).collect();
    // On the real axis, the set is -2 to 1/4.
    let axis = rows[rows.len() / 2];
    assert!(axis[0] > 0 && axis[width - 1] > 0 && !axis[100..1000].iter().any(|&it| it > 0));
    assert!(rows[1..].iter().eq(rows[1..].iter().rev()));
}

fn factor(name: &str, input: &[u8]) -> Command {
    let mut command = program!("factor");
    command.stdin(File::open(folder(name, &[("input", input)]).join("input")).unwrap());
    command
}

#[test]
fn factors_come_in_the_order_of_the_input() {
    let input: String = (1..5000).map(|number| format!("{number}\n")).collect();
    let output = printed(&mut factor("ordered", input.as_bytes()));
    let product =
        |line: &str| line.split(' ').skip(1).map(|it| it.parse::<u32>().unwrap()).product();
    assert!(output.lines().map::<u32, _>(product).eq(1..5000));
}

#[test]
fn numbers_are_read_however_they_were_saved() {
    for input in [b"\xef\xbb\xbf12\r\n\r\n 49 ".to_vec(), utf16("12\r\n49\r\n")] {
        assert_eq!(printed(&mut factor("saved", &input)), "12: 2 2 3\n49: 7 7\n");
    }
    assert_fails_naming(&mut factor("saved", b"12\n\nseven\n0\n"), "line 3");
}

#[test]
fn each_line_is_answered_before_the_next_arrives() {
    let (mut factor, mut answers) = Running::start(&mut program!("factor"));
    for (question, answer) in [("100", "100: 2 2 5 5"), ("97", "97: 97")] {
        writeln!(factor.0.stdin.as_mut().unwrap(), "{question}").unwrap();
        assert_eq!(answers.next().unwrap(), answer);
    }
}

#[test]
fn the_service_counts_primes_and_survives_a_bad_request() {
    let (_service, mut log) = Running::start(program!("prime_service").arg("0"));
    let banner = log.next().unwrap();
    let mut client = TcpStream::connect(banner.strip_prefix("listening on ").unwrap()).unwrap();
    client.write_all(b"100\r\nmany\n100000\n").unwrap();
    let replies: Vec<_> = BufReader::new(client).lines().take(3).map(Result::unwrap).collect();
    assert_eq!([&replies[0], &replies[2]], ["25", "9592"]);
    assert!(replies[1].starts_with("error: \"many\""));
}

#[test]
fn sizes_add_up_through_every_level() {
    let files = [("a", &[0; 5][..]), ("b/c", &[0; 70]), ("b/d/e", &[0; 300]), ("f/g", &[])];
    let total = printed(program!("disk_usage").arg(folder("sizes", &files)));
    assert_eq!(total, "375 bytes in 4 files\n");
}

#[test]
fn the_grid_has_the_points_of_a_disc() {
    let points: i32 = (-1000..=1000_i32).map(|x| 2 * (1_000_000 - x * x).isqrt() + 1).sum();
    assert!(printed(&mut program!("grid")).starts_with(&format!("{points} points")));
}
