//! Parallel calls: they borrow from their caller, and return when all their work has ended.

mod divide;
mod divisible;
mod enter;
mod join;
mod scope;
mod scoped_task;

#[cfg(feature = "profile")]
pub(crate) use divide::Shared as LoopShared;
pub use divide::{Claims, Runs, divide, divide_by};
pub use divisible::Divisible;
#[cfg(feature = "profile")]
pub(crate) use enter::enter_global;
pub(crate) use enter::{enter_pool, invoke};
pub use join::join;
pub(crate) use scope::ScopeQueue;
pub use scope::{Scope, in_place_scope, ordered_scope, scope};
pub use scoped_task::ScopedTask;
