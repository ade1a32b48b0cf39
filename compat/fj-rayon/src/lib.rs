//! rayon 1.12's public API on fj. Rename the dependency, and the source stays as it is:
//!
//! ```toml
//! [dependencies]
//! rayon = { package = "fj-rayon", path = "../fj/compat/fj-rayon" }
//! ```
//!
//! ```
//! # use fj_rayon as rayon;
//! use rayon::prelude::*;
//!
//! let mut squares: Vec<i32> = (-2..=2).into_par_iter().map(|x| x * x).collect();
//! squares.par_sort();
//! assert_eq!(squares, [0, 1, 1, 4, 4]);
//! ```
//!
//! The traits and iterators are [`fj_iter`]'s own, so the two spellings mix freely. The one part of
//! rayon that is missing is `iter::plumbing`, whose job [`fj_iter::plumbing`] does differently.

pub mod iter;
pub mod prelude;
pub mod slice;
pub mod str;

pub use fj_rayon_core::{
    BroadcastContext, FnContext, Scope, ScopeFifo, ThreadBuilder, ThreadPool, ThreadPoolBuildError,
    ThreadPoolBuilder, Yield, broadcast, current_num_threads, current_thread_index, in_place_scope,
    in_place_scope_fifo, join, join_context, max_num_threads, scope, scope_fifo, spawn,
    spawn_broadcast, spawn_fifo, yield_local, yield_now,
};

/// The iterator of arrays.
pub mod array {
    pub use fj_iter::sources::array::IntoIter;
}

/// The iterators of `std::collections`.
pub mod collections {
    pub use fj_iter::sources::collections::{
        binary_heap, btree_map, btree_set, hash_map, hash_set, linked_list, vec_deque,
    };
}

/// The iterators of `Option`.
pub mod option {
    pub use fj_iter::sources::option::{IntoIter, Iter, IterMut};
}

/// The iterator of `a..b`.
pub mod range {
    pub use fj_iter::sources::range::Iter;
}

/// The iterator of `a..=b`.
pub mod range_inclusive {
    pub use fj_iter::sources::range::Iter;
}

/// The iterators of `Result`.
pub mod result {
    pub use fj_iter::sources::option::{IntoIter, Iter, IterMut};
}

/// The iterator that drains a `String`.
pub mod string {
    pub use fj_iter::sources::drain::StringDrain as Drain;
}

/// The iterators that take a `Vec`'s elements.
pub mod vec {
    pub use fj_iter::sources::drain::VecDrain as Drain;
    pub use fj_iter::sources::vec::IntoIter;
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/moving-from-rayon.md")]
struct MovingFromRayon;
