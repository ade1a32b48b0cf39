//! What the tests are run on, and with.

mod calls;
mod pools;
mod process;
mod signals;

pub use calls::{EVERY_CALL, Fib, block_on, by_joins, by_loop, by_scope, fib, use_every_call};
pub use pools::{named, occupy, on_each_kind, on_each_size, with_each_builder};
pub use process::{alone, alone_with};
pub use signals::{Counter, Gate, Gauge, linger};
