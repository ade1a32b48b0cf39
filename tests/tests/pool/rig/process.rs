//! Tests that need a process to themselves.

use fj_tests::watchdog;
use std::env;
use std::process::Command;

/// Tells the child which of its test's cases to run.
const CASE: &str = "FJ_TEST_CASE";

/// Runs `body` in a new process, by running this test again there.
pub fn alone(body: impl FnOnce() + Send + 'static) {
    alone_with(&[], body);
}

/// [`alone`] with `variables` set. Returns the standard error of the child, or `None` in a child.
/// A test may call this several times, with different variables.
pub fn alone_with(
    variables: &[(&str, &str)],
    body: impl FnOnce() + Send + 'static,
) -> Option<String> {
    let case = format!("{variables:?}");
    if let Ok(wanted) = env::var(CASE) {
        if wanted == case {
            watchdog("the child process", body);
        }
        return None;
    }
    // An emulator, which does not follow `exec`.
    let runner = env::var_os("FJ_TEST_RUNNER");
    let mut words = runner.into_iter().chain([env::current_exe().unwrap().into()]);
    let output = Command::new(words.next().unwrap())
        .args(words)
        .args([std::thread::current().name().unwrap(), "--exact", "--nocapture"])
        .env_remove("FJ_NUM_THREADS")
        .env_remove("RAYON_NUM_THREADS")
        .envs(variables.iter().copied())
        .env(CASE, &case)
        .output()
        .unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    let passed = output.status.success() && stdout.contains(" 1 passed");
    assert!(passed, "the child with {case} ended with {}:\n{stdout}\n{stderr}", output.status);
    Some(stderr.into_owned())
}
