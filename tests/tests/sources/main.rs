//! Every source and collection other than plain slices, vectors and ranges, against std.

mod bridge;
mod collect;
mod collections;
mod generators;
mod harness;
mod ownership;
mod slices;
mod strings;
