//! Work stealing. Each working thread owns a [`Lane`]: a stack of pointers to [`Frame`]s, which
//! live on its call stack. The owner pushes and pops at the top, and thieves take from the bottom.

mod ageing;
mod frame;
mod lane;
mod leapfrog;
mod owner;
mod thief;

pub(crate) use ageing::SHORT_CALL;
pub(crate) use frame::{Frame, Offer, Stacked, Supply};
pub(crate) use lane::{Lane, Strand};
pub(crate) use leapfrog::{help_once, wait_for_thieves};
pub(crate) use owner::{OwnedLane, Tenancy};
pub(crate) use thief::{Intrusion, Loot, Miss, force_fences};
