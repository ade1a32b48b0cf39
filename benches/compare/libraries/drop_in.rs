//! The workloads on fj under rayon's names, with no change to their source.

mod api {
    pub use fj_rayon::iter::{Either, repeat, repeat_n};
    pub use fj_rayon::prelude::*;
    pub use fj_rayon::{ThreadPool, ThreadPoolBuilder, join, scope, spawn};
}

include!("../workloads/as_written.rs");
