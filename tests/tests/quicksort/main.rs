//! Unstable sorts, selection and partitioning, against std.

mod comparators;
mod generic;
mod partition;
mod patterns;
mod primitives;
mod selection;
