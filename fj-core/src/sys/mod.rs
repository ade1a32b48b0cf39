//! What the scheduler needs from the operating system and the hardware.

pub(crate) mod barrier;
pub(crate) mod fork;
pub(crate) mod pages;
pub(crate) mod park;
pub(crate) mod spin;
pub(crate) mod sync;
