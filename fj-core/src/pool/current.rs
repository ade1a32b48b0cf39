//! What rayon's API asks of the current pool, beyond what ours does.

use super::search::{Find, find, take_own_task};
use super::{Pool, Worker};
use crate::steal::Miss;
use crate::sys::spin::Spin;
use crate::thread::{Presence, with_lane};
use std::sync::Arc;

/// Whether this thread is doing parallel work, in any pool.
#[inline(always)]
pub fn is_in_pool() -> bool {
    with_lane(|lane| lane.is_some())
}

/// A number for `pool`, or for the current pool, that no other live pool has.
pub fn pool_id(pool: Option<&Pool>) -> usize {
    Pool::with_or_current(pool, |pool| Arc::as_ptr(pool).addr())
}

/// Runs one piece of the current pool's work, awaited or not, and says whether there was one.
/// With `own_only`, it is one that this thread queued. Returns `None` outside a pool.
pub fn run_any_job(own_only: bool) -> Option<bool> {
    Presence::with(|presence| {
        let presence = presence?;
        let had_mail = Worker::has_mail();
        Worker::serve_mail();
        presence.lane.start_fencing();
        let look = || match take_own_task(presence) {
            Some(job) => Ok(Find::Job(job)),
            None if own_only => presence.lane.shared().steal(presence).map(Find::Loot),
            None => find(presence, presence.lane.index, usize::MAX),
        };
        let mut spin = Spin::glance();
        while !had_mail && presence.try_sit() {
            match look() {
                Ok(find) => {
                    find.run(presence);
                    return Some(true);
                }
                Err(Miss::Soon) if spin.pause(|| false) => {}
                Err(_) => break,
            }
        }
        Some(had_mail)
    })
}

/// Whether this thread has queued work that has not started. Returns `None` outside a pool.
pub fn has_own_tasks() -> Option<bool> {
    with_lane(|lane| lane.map(|lane| lane.shared().has_tasks() || lane.shared().may_have_frames()))
}
