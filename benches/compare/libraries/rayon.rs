//! The workloads on rayon.

mod api {
    pub use rayon::prelude::*;
    pub use rayon::{ThreadPool, ThreadPoolBuilder, join, scope, spawn};
}

include!("../workloads/as_written.rs");
