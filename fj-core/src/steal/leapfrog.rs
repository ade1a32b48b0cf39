//! How a thread waits for its thieves: by leapfrogging (Wagner and Calder, 1993).
//!
//! A waiter steals only from the strands that it waits for, and onward from their thieves. All of
//! that descends from the awaited work, so the waiter's stack stays a path of the serial call tree.
//!
//! Before it parks, a waiter enlists on each of those lanes, in the same hold of the lock in
//! which it finds the strand still running and nothing to steal. The alarm wakes the lane's list,
//! so no fork is missed. The wait lasts as long as any thief does, so the waiter asks for the end
//! of only one, and then sees that it is still running.

use super::lane::{Enlisted, Guarded, Lane, Strand};
use super::thief::{Loot, Miss, force_fences};
use crate::pool::Worker;
use crate::sys::park::Parker;
use crate::sys::spin::{Naps, Spin};
use crate::sys::sync::{Relaxed, SeqCst, fence};
use crate::thread::Presence;
use std::collections::VecDeque;
use std::sync::Arc;

/// Helps the thieves of this thread's frame at `depth`: until they have all ended, or for as long
/// as `keep_waiting` holds if it is given. Only the last of those thieves, or somebody who then
/// rings this thread's lane, may make that false.
pub(crate) fn wait_for_thieves(depth: usize, keep_waiting: Option<&dyn Fn() -> bool>) {
    Presence::expect(|presence| {
        presence.lane.start_fencing();
        let mut waiter = Waiter::new(presence);
        loop {
            let thieves = presence.lane.shared().guarded.lock().thieves(|at| at == depth);
            let ended = || match keep_waiting {
                Some(keep_waiting) => !keep_waiting(),
                None => thieves.iter().all(|thief| thief.is_done()),
            };
            if ended() {
                return;
            }
            if let Some(loot) = waiter.step(depth, &thieves, &ended) {
                waiter = Waiter::new(presence);
                loot.run(presence, || ());
            }
        }
    });
}

/// Steals from `strand` and its thieves. The caller has a seat.
pub(crate) fn help_once(presence: &Presence<'_>, strand: &Arc<Strand>) -> Result<Loot, Miss> {
    search(presence, std::slice::from_ref(strand), &mut |_, _| Ok(()))
}

/// Visits `roots` and their thieves, oldest first, and calls `visit` on each one's locked lane.
fn search<'pool>(
    presence: &Presence<'pool>,
    roots: &[Arc<Strand>],
    visit: &mut dyn FnMut(&'pool Lane, &mut Guarded) -> Result<(), Miss>,
) -> Result<Loot, Miss> {
    let mut strands: VecDeque<_> = roots.iter().cloned().collect();
    let mut miss = Miss::Nothing;
    while let Some(strand) = strands.pop_front() {
        let lane = presence.pool.lanes.get(strand.lane);
        let Some(mut guarded) = lane.guarded.try_lock() else {
            miss = miss.max(Miss::Soon);
            continue;
        };
        if !strand.is_done() {
            miss = miss.max(visit(lane, &mut guarded).err().unwrap_or(Miss::Nothing));
            match lane.steal_from(&mut guarded, strand.base, presence) {
                Ok(loot) => return Ok(loot),
                Err(reason) => miss = miss.max(reason),
            }
            strands.extend(guarded.thieves(|at| at >= strand.base));
        }
    }
    Err(miss)
}

struct Waiter<'a, 'pool> {
    presence: &'a Presence<'pool>,
    spin: Spin,
    naps: Naps,
}

impl<'a, 'pool> Waiter<'a, 'pool> {
    fn new(presence: &'a Presence<'pool>) -> Self {
        Self { presence, spin: presence.pool.spin(), naps: Naps::new() }
    }

    /// Finds work, or lets some time pass.
    fn step(
        &mut self,
        depth: usize,
        thieves: &[Arc<Strand>],
        ended: &dyn Fn() -> bool,
    ) -> Option<Loot> {
        Worker::serve_mail();
        let miss =
            match self.presence.steal_seated(|| search(self.presence, thieves, &mut |_, _| Ok(())))
            {
                Some(Ok(loot)) => return Some(loot),
                Some(Err(miss)) => miss,
                None => Miss::Nothing,
            };
        if miss == Miss::Unanswered {
            force_fences(self.presence.pool);
        }
        if self.spin.pause(ended) {
            return None;
        }
        if thieves.iter().any(|thief| thief.predates_seat.load(Relaxed)) {
            // That thief may be waiting for this very seat, to learn its index.
            self.presence.give_up_seat();
        }
        self.park(depth, miss, ended)
    }

    fn park(&mut self, depth: usize, miss: Miss, ended: &dyn Fn() -> bool) -> Option<Loot> {
        let presence = self.presence;
        let parker = Worker::parker();
        let mut roll = Roll { parker: &parker, lanes: Vec::new() };
        let own = presence.lane.shared();
        let mut guarded = own.guarded.lock();
        roll.enlist(own, &mut guarded, false);
        own.set_alarm(&guarded, true);
        let thieves = guarded.thieves(|at| at == depth);
        drop(guarded);

        // For a guest, the end of any thief is a chance of a seat.
        let skipped = if presence.is_seated() { thieves.len().saturating_sub(1) } else { 0 };
        let awaited = &thieves[skipped..];
        for thief in awaited {
            let lane = presence.pool.lanes.get(thief.lane);
            roll.enlist(lane, &mut lane.guarded.lock(), true);
        }
        // Frames that keep coming and going too young to steal would ring the alarm each time.
        let armed = (miss == Miss::Nothing).then(|| {
            presence.steal_seated(|| {
                search(presence, &thieves, &mut |lane, guarded| {
                    roll.enlist(lane, guarded, false);
                    lane.set_alarm(guarded, true);
                    fence(SeqCst);
                    // No hurry: the alarm all but surely works already, so naps come first.
                    let answer = lane.await_fencing(guarded);
                    answer.map_err(|miss| if self.naps.are_longest() { miss } else { Miss::Soon })
                })
            })
        });
        let timeout = match armed {
            Some(Some(Ok(loot))) => return Some(loot),
            Some(Some(Err(Miss::Nothing)) | None) => None,
            Some(Some(Err(Miss::Unanswered))) => {
                force_fences(presence.pool);
                Some(self.naps.next())
            }
            Some(Some(Err(Miss::Soon))) | None => Some(self.naps.next()),
        };
        if !ended() && !awaited.iter().any(|thief| thief.is_done()) && !Worker::has_mail() {
            presence.parked(|| parker.park(timeout));
            // After an alarm, the new frame needs a moment to age.
            self.spin = if timeout.is_none() { presence.pool.spin() } else { Spin::glance() };
        }
        None
    }
}

/// The lanes on whose lists a parker stands, until this is dropped.
struct Roll<'a, 'pool> {
    parker: &'a Arc<Parker>,
    lanes: Vec<&'pool Lane>,
}

impl<'pool> Roll<'_, 'pool> {
    fn enlist(&mut self, lane: &'pool Lane, guarded: &mut Guarded, awaits_end: bool) {
        guarded.waiters.push(Enlisted { parker: Arc::clone(self.parker), awaits_end });
        self.lanes.push(lane);
    }
}

impl Drop for Roll<'_, '_> {
    fn drop(&mut self) {
        for lane in &self.lanes {
            lane.guarded.lock().waiters.retain(|waiter| !Arc::ptr_eq(&waiter.parker, self.parker));
        }
    }
}
