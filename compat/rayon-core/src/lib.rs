//! Puts the real rayon, and every crate built on it, on fj's pool:
//!
//! ```toml
//! [patch.crates-io]
//! rayon-core = { path = "../fj/compat/rayon-core" }
//! ```

pub use fj_rayon_core::*;
