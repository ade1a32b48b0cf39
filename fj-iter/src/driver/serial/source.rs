//! A serial source under a lock, which sends away the threads that would only fight over it.
//!
//! A helper naps while the others take turns faster than the lock could change hands. It judges that
//! by their progress while it stands aside, so some thread is always at work, and one that is stuck
//! in a slow item brings the helpers back. Behind a slow source they sleep on the lock.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_utils::CachePadded;

/// What a turn costs when the lock, the source and the outputs move between cores.
const HANDOVER_NANOS: usize = 250;

/// The least and the most that it costs to fetch an item of a batch, when the walk through a
/// collection changes cores. Between them, it is taken to cost twice what the latest fetch did.
const FETCH_NANOS: [usize; 2] = [8, 32];

/// Fetching fewer items takes too little time to be worth reading the clock.
const MIN_TIMED_ITEMS: usize = 256;

/// A helper first watches for this many cheap turns, which is far shorter than any sleep.
const TURNS_TO_WATCH: u64 = 8;

/// Timers are no finer than this.
const FIRST_NAP: Duration = Duration::from_micros(50);

/// The longest that a slow item after many cheap ones waits for help.
const LONGEST_NAP: Duration = Duration::from_millis(1);

pub(super) struct Source<I> {
    /// The items, and the number of the next turn.
    front: CachePadded<Mutex<(I, u64)>>,
    /// A copy of that number for those who watch. It guards no data, so accesses are relaxed.
    progress: CachePadded<AtomicUsize>,
    /// Read under `front` or `nappers`, which order it, so accesses are relaxed.
    has_ended: AtomicBool,
    /// Whether any helper has napped, so that a loop without one ends with no system call.
    nappers: Mutex<bool>,
    alarm: Condvar,
    items_per_turn: usize,
    /// How long the latest timed fetch took. It is only a hint, so accesses are relaxed.
    fetch_nanos: AtomicUsize,
}

impl<I> Source<I> {
    pub(super) fn new(items: I, items_per_turn: usize) -> Self {
        Self {
            front: Mutex::new((items, 0)).into(),
            progress: CachePadded::default(),
            has_ended: AtomicBool::new(false),
            nappers: Mutex::new(false),
            alarm: Condvar::new(),
            items_per_turn,
            fetch_nanos: AtomicUsize::new(0),
        }
    }

    /// Turns that come faster than this gain nothing from another thread.
    fn cheap_turn_nanos(&self) -> usize {
        let [least, most] = FETCH_NANOS.map(|nanos| nanos * self.items_per_turn);
        HANDOVER_NANOS + self.fetch_nanos.load(Relaxed).saturating_mul(2).clamp(least, most)
    }

    /// The next turn and its piece. Once `pull` has failed or panicked, it is not called again.
    #[inline]
    pub(super) fn take<P>(&self, pull: impl FnOnce(&mut I) -> Option<P>) -> Option<(u64, P)> {
        let (items, turn) = &mut *self.front.try_lock().ok().or_else(|| self.await_turn())?;
        if self.has_ended.load(Relaxed) {
            return None;
        }
        let began = (self.items_per_turn >= MIN_TIMED_ITEMS).then(Instant::now);
        let Some(piece) = pull(items) else {
            self.has_ended.store(true, Relaxed);
            return None;
        };
        if let Some(began) = began {
            self.fetch_nanos.store(began.elapsed().as_nanos() as usize, Relaxed);
        }
        *turn += 1;
        self.progress.store(*turn as usize, Relaxed);
        Some((*turn - 1, piece))
    }

    /// A turn usually ends sooner than a sleeper could be woken, so this spins for about two.
    #[cold]
    fn await_turn(&self) -> Option<MutexGuard<'_, (I, u64)>> {
        let (since, turn) = (Instant::now(), self.progress.load(Relaxed));
        while self.progress.load(Relaxed) == turn
            && since.elapsed().as_nanos() < 2 * self.cheap_turn_nanos() as u128
        {
            std::hint::spin_loop();
        }
        self.front.lock().ok()
    }

    /// Returns once the other threads no longer get through the source cheaply without this one.
    #[cold]
    pub(super) fn wait_until_needed(&self) {
        let glance = Duration::from_nanos(TURNS_TO_WATCH * self.cheap_turn_nanos() as u64);
        // The loop cannot end until a helper has woken, so a short one is better watched awake.
        let mut is_cheap = [glance, FIRST_NAP].into_iter().all(|watch| {
            self.is_cheap_during(|since| {
                while since.elapsed() < watch && !self.has_ended.load(Relaxed) {
                    std::hint::spin_loop();
                }
            })
        });
        let mut nap = FIRST_NAP;
        while is_cheap && !self.has_ended.load(Relaxed) {
            is_cheap = self.is_cheap_during(|_| {
                let mut any = self.nappers.lock().unwrap_or_else(PoisonError::into_inner);
                *any = true;
                drop(self.alarm.wait_timeout_while(any, nap, |_| !self.has_ended.load(Relaxed)));
            });
            nap = LONGEST_NAP.min(2 * nap);
        }
    }

    fn is_cheap_during(&self, wait: impl FnOnce(Instant)) -> bool {
        let (since, before) = (Instant::now(), self.progress.load(Relaxed));
        wait(since);
        let turns = self.progress.load(Relaxed).wrapping_sub(before);
        turns as u128 * self.cheap_turn_nanos() as u128 > since.elapsed().as_nanos()
    }

    /// Lets nobody take another turn.
    pub(super) fn end(&self) {
        self.has_ended.store(true, Relaxed);
        if std::mem::take(&mut *self.nappers.lock().unwrap_or_else(PoisonError::into_inner)) {
            self.alarm.notify_all();
        }
    }
}
