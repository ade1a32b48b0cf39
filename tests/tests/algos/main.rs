//! fj-algos against std.

mod concat;
mod hostile_orders;
mod inputs;
mod merge;
mod merge_sort;
mod reduce;
mod scan;
mod stable_partition;
