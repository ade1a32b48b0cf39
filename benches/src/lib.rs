//! The instruments of fj's benchmarks. They know no workload and no peer: those are in `compare/`.

pub mod harness;
pub mod inputs;
pub mod report;
