//! The owner's side of a lane.
#![allow(unsafe_code)]

use super::frame::Header;
use super::lane::{ASKED, Enlisted, FENCED, FREE, Guarded, Lane, MODE, Strand};
use crate::sys::barrier;
use crate::sys::sync::{Acquire, AtomicBool, AtomicPtr, Relaxed, Release, SeqCst, Stealer, fence};
use crate::task::{Deque, Job, Order, Spares, TaskRef};
use crate::thread::Context;
use crate::unwind::{self, finally};
use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The owner reads the clock once in this many fences.
const FENCES_PER_WINDOW: u32 = if cfg!(loom) { 2 } else { 32 };

/// If a window passes faster than this, fences take over 3% of the time and are dropped.
/// Coarser work stays fenced, so robbing it never needs a heavy barrier.
const DENSE_WINDOW: Duration = Duration::from_micros(8);

/// The part of a lane that only its owner touches.
pub(super) struct Private {
    fences_left: Cell<u32>,
    window_start: Cell<Option<Instant>>,
    forks: Deque<TaskRef>,
    spawns: Deque<Job>,
    spares: Spares,
}

// SAFETY: the fields are reached only through an `OwnedLane`, which one thread has at a time, and
// `Lane::tenancy` orders each owner after the one before.
unsafe impl Sync for Private {}

impl Private {
    pub(super) fn new(order: Order) -> (Self, Stealer<TaskRef>, Stealer<Job>) {
        let (forks, spawns) = (Deque::new(Order::Lifo), Deque::new(order));
        let stealers = (forks.stealer(), spawns.stealer());
        let (fences_left, window_start) = (Cell::new(FENCES_PER_WINDOW), Cell::new(None));
        (
            Self { fences_left, window_start, forks, spawns, spares: Spares::default() },
            stealers.0,
            stealers.1,
        )
    }
}

/// A lane as its owner sees it. References to it cannot leave the thread.
#[repr(transparent)]
pub(crate) struct OwnedLane(Lane, PhantomData<*mut ()>);

/// The ownership of a lane, given up on drop.
pub(crate) struct Tenancy<'pool> {
    lane: &'pool OwnedLane,
    pub(crate) index: usize,
}

impl<'pool> Tenancy<'pool> {
    /// Takes `lane`, the pool's lane number `index`, unless it has an owner.
    #[inline]
    pub(crate) fn try_new(lane: &'pool Lane, index: usize) -> Option<Self> {
        let vacant = lane.tenancy.load(Relaxed) & !1;
        // Orders us after the last owner. So does the fence, but ThreadSanitizer sees no fences.
        lane.tenancy.compare_exchange(vacant, vacant + 1, Acquire, Relaxed).ok()?;
        // A sleeper that armed the lane and found it vacant relies on us to see the alarm.
        fence(SeqCst);
        // SAFETY: the wrapper is transparent, and the exchange has made this thread the owner.
        Some(Self { lane: unsafe { NonNull::from(lane).cast().as_ref() }, index })
    }

    /// Describes work that is about to run on top of the lane's present frames.
    pub(crate) fn new_strand(&self, context: Option<Arc<Context>>) -> Arc<Strand> {
        let (done, predates_seat) = (AtomicBool::new(false), AtomicBool::new(false));
        Arc::new(Strand { lane: self.index, base: self.depth(), context, done, predates_seat })
    }
}

impl Deref for Tenancy<'_> {
    type Target = OwnedLane;

    #[inline]
    fn deref(&self) -> &OwnedLane {
        self.lane
    }
}

impl Drop for Tenancy<'_> {
    #[inline]
    fn drop(&mut self) {
        let tenancy = &self.lane.0.tenancy;
        tenancy.store(tenancy.load(Relaxed).wrapping_add(1), Release);
    }
}

impl OwnedLane {
    pub(crate) fn shared(&self) -> &Lane {
        &self.0
    }

    /// How many frames the lane holds.
    #[inline(always)]
    pub(crate) fn depth(&self) -> usize {
        self.0.top.load(Relaxed)
    }

    /// Where tasks that will be joined wait, newest first.
    #[inline]
    pub(crate) fn forks(&self) -> &Deque<TaskRef> {
        &self.0.private.forks
    }

    #[inline]
    pub(crate) fn spares(&self) -> &Spares {
        &self.0.private.spares
    }

    /// Where detached tasks wait, in the pool's order.
    #[inline]
    pub(crate) fn spawns(&self) -> &Deque<Job> {
        &self.0.private.spawns
    }

    /// # Safety
    /// `depth` is the lane's, and `frame` stays alive until it is popped. If
    /// [`push_is_watched`](Self::push_is_watched), the caller reaches
    /// [`published`](Self::published) before it pushes again.
    #[inline(always)]
    pub(super) unsafe fn push(&self, frame: NonNull<Header>, depth: usize) {
        // SAFETY: taking the last slot trips the ceiling, and `published` then adds more. Only
        // the owner replaces the slots.
        unsafe { (*self.0.slots.load(Relaxed).add(depth)).store(frame.as_ptr(), Relaxed) };
        self.0.top.store(depth + 1, Release);
    }

    /// Whether work that was just published at `depth` calls for [`published`](Self::published).
    #[inline(always)]
    pub(crate) fn push_is_watched(&self, depth: usize) -> bool {
        barrier::light();
        depth >= self.0.ceiling.load(Relaxed)
    }

    /// The slow path of a push. Returns whether the alarm rang.
    #[inline]
    pub(crate) fn published(&self) -> bool {
        self.fence();
        // The slots are a power of two in number.
        if self.depth().is_power_of_two() && self.depth() >= super::lane::FIRST_SLOTS {
            self.grow_if_full();
        }
        self.0.ring()
    }

    #[cold]
    fn grow_if_full(&self) {
        let mut guarded = self.0.guarded.lock();
        if guarded.slots.len() == self.depth() {
            guarded.slots.resize_with(self.depth() * 2, AtomicPtr::default);
            self.0.slots.store(guarded.slots.as_ptr().cast_mut(), Relaxed);
            self.0.set_tripwires(&guarded, self.0.mode.load(Relaxed));
        }
    }

    /// Returns true if no thief has the frame, and false if `finish_pop` must decide.
    ///
    /// # Safety
    /// `depth` is that of the newest frame.
    #[inline(always)]
    pub(super) unsafe fn pop(&self, depth: usize) -> bool {
        // A thief that reads this value reads the older frames too. A fence has released them.
        self.0.top.store(depth, Relaxed);
        barrier::light();
        depth >= self.0.floor.load(Relaxed)
    }

    /// The slow path of a pop. Calls `outwait` if the frame has thieves, and says if it had any.
    ///
    /// # Safety
    /// [`pop`](Self::pop) has just returned false for `depth`.
    #[inline]
    pub(super) unsafe fn finish_pop(&self, depth: usize, outwait: impl FnOnce()) -> bool {
        self.fence();
        depth < self.0.pinned.load(Relaxed) && unwind::never(|| self.unpin(depth, outwait))
    }

    #[inline(never)]
    fn unpin(&self, depth: usize, outwait: impl FnOnce()) -> bool {
        let lane = &self.0;
        let mut guarded = lane.guarded.lock();
        // Without a pin, the thief saw the pop and backed off.
        let Some(pin) = guarded.pins.get_mut(depth) else { return false };
        pin.spent = true;
        let robbed = pin.robbed;
        if guarded.thefts.iter().any(|(at, thief)| *at == depth && !thief.is_done()) {
            // The spent frame keeps its depth, so that what we help with gets others.
            lane.top.store(depth + 1, Relaxed);
            lane.skip_spent(&guarded);
            drop(guarded);
            outwait();
            guarded = lane.guarded.lock();
            lane.top.store(depth, Relaxed);
        }
        guarded.note_end(depth);
        guarded.pins.truncate(depth);
        guarded.thefts.retain(|(at, _)| *at < depth);
        lane.pinned.store(depth, Relaxed);
        lane.first_unspent.store(lane.first_unspent.load(Relaxed).min(depth), Relaxed);
        lane.set_tripwires(&guarded, lane.mode.load(Relaxed));
        robbed
    }

    /// Whether the owner must call [`exclude_intruders`](Self::exclude_intruders) before it
    /// touches a loop that it has just marked as busy.
    #[inline(always)]
    pub(crate) fn claim_is_watched(&self) -> bool {
        barrier::light();
        self.0.floor.load(Relaxed) == usize::MAX
    }

    /// Returns when no thief is splitting a loop, and none can miss the busy mark.
    #[inline]
    pub(crate) fn exclude_intruders(&self, set_busy: impl Fn(bool)) {
        self.fence();
        while self.0.intruder.load(Acquire) {
            set_busy(false);
            drop(self.0.guarded.lock());
            set_busy(true);
            fence(SeqCst);
        }
    }

    /// The owner's half of every handshake. It also answers a request, or tries to stop fencing.
    #[inline]
    fn fence(&self) {
        fence(SeqCst);
        let mode = self.0.mode.load(Acquire);
        let fences_left = &self.0.private.fences_left;
        if mode & MODE == ASKED {
            // A swap, because loom does not order a plain store after `force_fences`' exchange.
            self.0.mode.swap(mode & !MODE | FENCED, Relaxed);
            self.restart_window(None);
        } else if fences_left.replace(fences_left.get() - 1) == 1 {
            self.end_window(mode);
        }
    }

    #[cold]
    fn end_window(&self, mode: usize) {
        let now = barrier::is_possible().then(Instant::now);
        let window = now.zip(self.0.private.window_start.get()).map(|(now, start)| now - start);
        self.restart_window(now);
        if mode & MODE == FENCED
            && (cfg!(loom) || window.is_some_and(|window| window < DENSE_WINDOW))
            && barrier::request()
            && let Some(guarded) = self.0.guarded.try_lock()
        {
            self.0.set_mode(&guarded, mode & !MODE | FREE);
        }
    }

    fn restart_window(&self, start: Option<Instant>) {
        self.0.private.fences_left.set(FENCES_PER_WINDOW);
        self.0.private.window_start.set(start);
    }

    /// Starts fencing unasked, before a wait or other stretch in which we could not answer.
    pub(crate) fn start_fencing(&self) {
        if self.0.mode.load(Relaxed) & MODE != FENCED {
            let guarded = self.0.guarded.lock();
            self.0.set_mode(&guarded, self.0.mode.load(Relaxed) & !MODE | FENCED);
            self.restart_window(None);
        }
    }

    /// Runs `work` as `strand`, then marks the strand as done and wakes whoever waits for it.
    pub(crate) fn run_strand<T>(&self, strand: &Arc<Strand>, work: impl FnOnce() -> T) -> T {
        self.0.guarded.lock().strands.push(Arc::clone(strand));
        let _end = finally(|| {
            // Under a `limit`, the end also frees a place that any waiter may have lacked.
            let is_limited = strand.context.as_deref().is_some_and(Context::is_limited);
            let concerns = |waiter: &Enlisted| waiter.awaits_end || is_limited;
            self.0.wake_after(concerns, |guarded| {
                guarded.strands.pop();
                strand.done.store(true, Release);
            });
        });
        work()
    }

    /// The strand that this thread is running.
    pub(crate) fn strand(&self) -> Option<Arc<Strand>> {
        self.0.guarded.lock().strands.last().cloned()
    }

    /// Records that this thread has taken a seat while it has thieves.
    pub(crate) fn note_late_seat(&self) {
        let Guarded { thefts, .. } = &*self.0.guarded.lock();
        thefts.iter().for_each(|(_, thief)| thief.predates_seat.store(true, Relaxed));
    }
}
