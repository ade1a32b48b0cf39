//! The workloads on rayon.

mod api {
    pub use rayon::iter::{Either, repeat, repeat_n};
    pub use rayon::prelude::*;
    pub use rayon::{ThreadPool, ThreadPoolBuilder, join, scope, spawn};
}

#[path = "../workloads/spread.rs"]
pub mod spread;

include!("../workloads/as_written.rs");
