//! A lane's state, and the protocol between its owner and its thieves.
//!
//! **Pinning** is Dekker's handshake. To pop, the owner lowers `top`, fences, and reads
//! `pinned`. To touch a frame, a thief takes the lock, raises `pinned` past it, fences, and reads
//! `top`. One of them sees the other: the thief backs off, or the owner takes the lock.
//!
//! **Modes** spare the owner that fence. Its fast paths read only two tripwires, `floor` and
//! `ceiling`, and every mode but `FREE` trips both.
//!
//! | mode | the owner | who leaves it |
//! |---|---|---|
//! | `FREE` | does not fence, so thieves pin nothing | a thief, under the lock, to `ASKED` |
//! | `ASKED` | may not have noticed | the owner's answer or a heavy barrier, to `FENCED` |
//! | `FENCED` | fences | the owner, under the lock, to `FREE`, when fences get dear |
//!
//! **The alarm** is the same handshake for sleepers. A sleeper sets it, fences, sees that the
//! owner is `FENCED`, and looks for work. The owner publishes work, fences, and reads the alarm.
//! So the sleeper finds the work or the owner rings, and no wake-up is lost.

use super::ageing::Ageing;
use super::frame::Header;
use super::owner::Private;
use crate::sys::park::Parker;
use crate::sys::sync::{Acquire, AtomicBool, AtomicPtr, AtomicUsize, Mutex, Relaxed, Release};
use crate::sys::sync::{SeqCst, Stealer, fence};
use crate::task::{Job, Order, TaskRef};
use crate::thread::Context;
use std::sync::Arc;
use std::time::Instant;

pub(super) const FREE: usize = 0;
pub(super) const ASKED: usize = 1;
pub(super) const FENCED: usize = 2;
/// The rest of the mode word counts requests, so that a barrier confirms only those before it.
pub(super) const MODE: usize = 3;

/// Deep enough for any balanced recursion; the slots double when they run out.
pub(super) const FIRST_SLOTS: usize = if cfg!(loom) { 2 } else { 64 };

/// The frames and queued tasks of one thread's stay in a pool.
// Thieves write the second half, so it keeps off the cache line of the first.
#[repr(C, align(128))]
pub(crate) struct Lane {
    pub(super) top: AtomicUsize,
    /// The start of `Guarded::slots`, for the owner's use without the lock.
    pub(super) slots: AtomicPtr<AtomicPtr<Header>>,
    /// A push at this depth or above takes the slow path.
    pub(super) ceiling: AtomicUsize,
    /// A pop below this depth takes the slow path.
    pub(super) floor: AtomicUsize,
    pub(super) mode: AtomicUsize,
    /// How many frames the owner may pop only under the lock.
    pub(super) pinned: AtomicUsize,
    /// Odd while the lane has an owner.
    pub(super) tenancy: AtomicUsize,
    pub(super) alarm: AtomicBool,
    /// A thief is splitting one of the lane's loops.
    pub(super) intruder: AtomicBool,
    pub(super) private: Private,
    /// Every frame below this depth is spent.
    pub(super) first_unspent: AtomicUsize,
    rings: AtomicUsize,
    pub(super) guarded: Mutex<Guarded>,
    pub(crate) forks: Stealer<TaskRef>,
    pub(crate) spawns: Stealer<Job>,
    pub(crate) steals: AtomicUsize,
}

/// The part of a lane that is under its lock.
pub(super) struct Guarded {
    pub(super) slots: Vec<AtomicPtr<Header>>,
    /// One entry for each pinned frame.
    pub(super) pins: Vec<Pin>,
    /// What the owner is running, outermost first.
    pub(super) strands: Vec<Arc<Strand>>,
    /// The strands that run what was stolen here, each with its frame's depth.
    pub(super) thefts: Vec<(usize, Arc<Strand>)>,
    pub(super) waiters: Vec<Enlisted>,
    pub(super) ageing: Ageing,
    pub(super) asked_at: Option<Instant>,
}

/// A parked thread that the lane's alarm wakes.
pub(super) struct Enlisted {
    pub(super) parker: Arc<Parker>,
    /// Whether the end of a strand wakes it too.
    pub(super) awaits_end: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Pin {
    pub(super) spent: bool,
    pub(super) robbed: bool,
}

/// One thread's run of a stolen frame, a task or a `limit`. Until it is done, every frame at or
/// above `base` on its lane is its descendant, and has its context unless a newer strand's.
pub(crate) struct Strand {
    pub(crate) lane: usize,
    pub(super) base: usize,
    pub(crate) context: Option<Arc<Context>>,
    /// Set under the lane's lock.
    pub(super) done: AtomicBool,
    /// The victim has taken a seat since this theft, perhaps the one that the thief gave up.
    pub(super) predates_seat: AtomicBool,
}

impl Strand {
    pub(crate) fn is_done(&self) -> bool {
        self.done.load(Acquire)
    }
}

impl Guarded {
    pub(super) fn context_at(&self, depth: usize) -> Option<&Arc<Context>> {
        self.strands.iter().rfind(|strand| strand.base <= depth)?.context.as_ref()
    }

    pub(super) fn thieves(&self, depths: impl Fn(usize) -> bool) -> Vec<Arc<Strand>> {
        let running = self.thefts.iter().filter(|(at, thief)| depths(*at) && !thief.is_done());
        running.map(|(_, thief)| Arc::clone(thief)).collect()
    }

    pub(super) fn record_theft(&mut self, depth: usize, thief: Arc<Strand>) {
        self.thefts.retain(|(_, thief)| !thief.is_done());
        self.thefts.push((depth, thief));
    }
}

impl Lane {
    /// A fenced lane with its alarm set and no owner.
    pub(crate) fn new(order: Order) -> Self {
        let slots: Vec<_> = (0..FIRST_SLOTS).map(|_| AtomicPtr::default()).collect();
        let (private, forks, spawns) = Private::new(order);
        Self {
            top: AtomicUsize::new(0),
            slots: AtomicPtr::new(slots.as_ptr().cast_mut()),
            ceiling: AtomicUsize::new(0),
            floor: AtomicUsize::new(usize::MAX),
            mode: AtomicUsize::new(FENCED),
            pinned: AtomicUsize::new(0),
            tenancy: AtomicUsize::new(0),
            alarm: AtomicBool::new(true),
            intruder: AtomicBool::new(false),
            private,
            first_unspent: AtomicUsize::new(0),
            rings: AtomicUsize::new(0),
            guarded: Mutex::new(Guarded {
                slots,
                pins: Vec::new(),
                strands: Vec::new(),
                thefts: Vec::new(),
                waiters: Vec::new(),
                ageing: Ageing::default(),
                asked_at: None,
            }),
            forks,
            spawns,
            steals: AtomicUsize::new(0),
        }
    }

    /// Changes whenever the lane gains or loses an owner.
    pub(crate) fn tenancy(&self) -> usize {
        self.tenancy.load(Acquire)
    }

    /// Lets thieves at the next frame without delay.
    pub(crate) fn skip_ageing(&self) {
        self.guarded.lock().ageing.skips_next = true;
    }

    pub(crate) fn is_owned(&self) -> bool {
        self.tenancy() % 2 == 1
    }

    pub(crate) fn may_have_frames(&self) -> bool {
        self.top.load(Relaxed) > self.first_unspent.load(Relaxed)
    }

    pub(crate) fn has_tasks(&self) -> bool {
        !self.forks.is_empty() || !self.spawns.is_empty()
    }

    pub(crate) fn is_armed(&self) -> bool {
        self.alarm.load(Relaxed)
    }

    pub(crate) fn rings(&self) -> usize {
        self.rings.load(Relaxed)
    }

    /// Sets the alarm, so that the owner wakes somebody when it next publishes work.
    pub(crate) fn arm(&self) {
        if !self.is_armed() {
            self.set_alarm(&self.guarded.lock(), true);
        }
    }

    /// If the alarm is set, clears it, wakes the lane's waiters, and returns true.
    pub(crate) fn ring(&self) -> bool {
        let armed = self.is_armed();
        if armed {
            self.wake_after(|_| true, |guarded| self.set_alarm(guarded, false));
            self.rings.fetch_add(1, Relaxed);
            // The last watcher sees that the alarm has rung, or our caller sees that it has left.
            fence(SeqCst);
        }
        armed
    }

    /// Makes `thief` one of those that the owner of the frame at `depth` waits for and helps.
    pub(crate) fn adopt(&self, depth: usize, thief: Arc<Strand>) {
        self.wake_after(|_| true, |guarded| guarded.record_theft(depth, thief));
    }

    /// Shows thieves the frame at `depth` again, after it told one that it was empty.
    pub(crate) fn reopen(&self, depth: usize) {
        let mut guarded = self.guarded.lock();
        guarded.pins[depth].spent = false;
        self.first_unspent.store(self.first_unspent.load(Relaxed).min(depth), Relaxed);
    }

    /// Makes `change` under the lock, and then wakes the waiters that it `concerns`.
    pub(super) fn wake_after(
        &self,
        concerns: impl Fn(&Enlisted) -> bool,
        change: impl FnOnce(&mut Guarded),
    ) {
        let mut guarded = self.guarded.lock();
        change(&mut guarded);
        let woken: Vec<_> = guarded.waiters.extract_if(.., |waiter| concerns(waiter)).collect();
        drop(guarded);
        woken.iter().for_each(|waiter| waiter.parker.unpark());
    }

    pub(super) fn set_alarm(&self, guarded: &Guarded, armed: bool) {
        self.alarm.store(armed, Relaxed);
        self.set_tripwires(guarded, self.mode.load(Relaxed));
    }

    /// The tripwires go first, so whoever sees the mode also sees them.
    pub(super) fn set_mode(&self, guarded: &Guarded, mode: usize) {
        self.set_tripwires(guarded, mode);
        self.mode.store(mode, Release);
    }

    pub(super) fn set_tripwires(&self, guarded: &Guarded, mode: usize) {
        let free = mode & MODE == FREE;
        let quiet = free && !self.is_armed();
        self.floor.store(if free { guarded.pins.len() } else { usize::MAX }, Relaxed);
        self.ceiling.store(if quiet { guarded.slots.len() - 1 } else { 0 }, Relaxed);
    }
}
