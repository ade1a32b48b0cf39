//! Loom models of the scheduler's protocols, run on the shipped code by `scripts/loom`.
//!
//! Loom tries every schedule up to a number of preemptions, and every stale value that a load may
//! return. A missing ordering shows as a race on a [`Plain`](probes::Plain), and a lost wake-up as
//! a deadlock. `scripts/weaken-orderings` reports which model needs each ordering.
//!
//! Loom cannot show that a few of them are needed. A scope's count of thieves keeps the owner from
//! overtaking a thief's last write to a task, which takes load buffering. `run_unshared` acquires
//! before it reuses a task, against reads of plain fields. The two acquires of a lane's tenancy
//! stand beside fences, for ThreadSanitizer, which sees none.
//!
//! Time does not pass here: nothing spins or ages, a nap is a turn for the other threads, and an
//! owner stops fencing after two fences.

mod alarms;
mod harness;
mod probes;
mod scopes;
mod seats;
mod sleeping;
mod stealing;
mod tasks;
mod waiting;
