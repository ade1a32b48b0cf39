//! The pool's promises, tested through its public API. No test depends on speed: each waits at
//! barriers for what must happen, and a watchdog reports what never does.
#![cfg(not(target_family = "wasm"))]

mod blocking;
mod builder;
mod cancel;
mod completer;
mod cross_pool;
mod drops;
#[cfg(target_os = "linux")]
mod fork;
mod global;
mod idle;
mod indices;
mod limits;
mod memory;
mod odd_places;
mod panics;
mod rig;
mod scopes;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod seccomp;
mod shutdown;
#[cfg(target_os = "linux")]
mod skew;
mod stacks;
mod stealing;
mod tasks;
mod thread_starts;
mod waiting;

#[global_allocator]
static ALLOCATOR: fj_tests::CountingAllocator = fj_tests::CountingAllocator;
