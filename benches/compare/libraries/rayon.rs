//! The workloads on rayon.

mod api {
    pub use rayon::iter::{Either, repeat, repeat_n};
    pub use rayon::prelude::*;
    pub use rayon::{ThreadPool, ThreadPoolBuilder, join, scope, spawn};
}

include!("../workloads/as_written.rs");
