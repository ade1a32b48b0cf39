//! Another program that wants every core. It is a process, so that its CPU time is not ours.

use fj_benches::report::cores;
use std::process::{self, Child, Command, Stdio};
use std::{env, hint, io, thread};

/// Spins for as long as this value, or this process, lives.
pub struct Hog(Child);

impl Hog {
    pub fn start() -> io::Result<Self> {
        Command::new(env::current_exe()?).arg("--hog").stdin(Stdio::piped()).spawn().map(Self)
    }
}

impl Drop for Hog {
    fn drop(&mut self) {
        // Waiting closes the child's input first.
        _ = self.0.wait();
    }
}

pub fn spin_until_input_ends() -> ! {
    for _ in 0..cores() {
        thread::spawn(|| (0..u64::MAX).for_each(|count| _ = hint::black_box(count)));
    }
    _ = io::copy(&mut io::stdin(), &mut io::sink());
    process::exit(0)
}
