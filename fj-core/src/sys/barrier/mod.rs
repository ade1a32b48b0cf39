//! An asymmetric fence: [`light`] is free, and [`heavy`] makes every earlier and later `light` in
//! the process count as a full fence.

#[cfg(loom)]
mod model;
#[cfg(not(loom))]
mod native;
#[cfg(not(loom))]
mod os;

#[cfg(loom)]
pub(crate) use model::*;
#[cfg(not(loom))]
pub(crate) use native::*;
