//! Lets `scripts/weaken-orderings` take out one ordering at a time, with no rebuild.
//!
//! An ordering is named by its place and its role, as in `fj-core/src/pool/seats.rs:80:acquire`.
//! `FJ_WEAKEN` names the one to take out. With `FJ_LIST_ORDERINGS`, each model prints those it uses.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::panic::Location;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::{self, AcqRel, Acquire, Relaxed, Release, SeqCst};

static WEAKENED: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("FJ_WEAKEN").ok());
static IS_LISTING: LazyLock<bool> = LazyLock::new(|| std::env::var("FJ_LIST_ORDERINGS").is_ok());

type Site = (u32, &'static str, &'static str);

// Loom runs all the threads of a model on the test's own thread.
std::thread_local!(static LISTED: RefCell<BTreeSet<Site>> = RefCell::default());

/// Whether the caller's ordering in this `role` is in force.
#[track_caller]
pub(crate) fn keeps(role: &'static str) -> bool {
    let (file, line) = (Location::caller().file(), Location::caller().line());
    let name = || format!("{file}:{line}:{role}");
    if *IS_LISTING && LISTED.with_borrow_mut(|listed| listed.insert((line, role, file))) {
        println!("\nordering {}", name());
    }
    WEAKENED.as_ref().is_none_or(|weakened| !weakened.starts_with(file) || *weakened != name())
}

/// What is in force of the caller's `ordering`.
#[track_caller]
pub(super) fn in_force(ordering: Ordering) -> Ordering {
    assert_ne!(ordering, SeqCst, "loom models `SeqCst` only in fences");
    let acquires = matches!(ordering, Acquire | AcqRel) && keeps("acquire");
    let releases = matches!(ordering, Release | AcqRel) && keeps("release");
    match (acquires, releases) {
        (true, true) => AcqRel,
        (true, false) => Acquire,
        (false, true) => Release,
        (false, false) => Relaxed,
    }
}
