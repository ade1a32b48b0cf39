//! Each library's copy of the workloads.
//!
//! The files of `workloads/` are written once, in rayon's spelling, and compiled once for each
//! library here, whose `api` module gives them its names.

// Including a file several times is the point.
#![allow(clippy::duplicate_mod)]

pub mod drop_in;
pub mod fj;
pub mod peers;
pub mod rayon;
pub mod serial;

/// An item of the workloads: on every library, on the parallel ones, or on those that are named.
macro_rules! sides {
    ($($side:ident: $library:ident),+ => $module:ident::$function:ident) => {
        fj_benches::harness::Sides::new(
            [$(fj_benches::harness::Side::$side),+],
            [$(crate::libraries::$library::$module::$function),+],
        )
    };
    (parallel $module:ident::$function:ident) => {
        sides!(Rayon: rayon, Fj: fj, DropIn: drop_in => $module::$function)
    };
    ($module:ident::$function:ident) => {
        sides!(Serial: serial, Rayon: rayon, Fj: fj, DropIn: drop_in => $module::$function)
    };
}
pub(crate) use sides;
