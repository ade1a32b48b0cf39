//! A worker's life between jobs: search, spin, nap, sleep. The protocol is in `roster`.

use super::Registry;
use super::roster::Rest;
use super::search::{Reach, Searcher};
use super::worker::Worker;
use crate::steal::{Lane, Miss, force_fences};
use crate::sys::barrier;
use crate::sys::spin::{Naps, Spin};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long the last watcher naps before it sleeps. A steady trickle of tiny calls pays for one
/// wake-up in this time.
const WATCH: Duration = Duration::from_millis(if cfg!(loom) { 0 } else { 50 });

/// Starting a thread is dear, and one that blocked once often blocks again.
const SPARE_LIFETIME: Duration = Duration::from_secs(1);

/// Work this long repays a wake-up.
const WORTH_WAKING_FOR: Duration = Duration::from_micros(if cfg!(loom) { 0 } else { 10 });

/// After worthwhile work, a worker asks to be woken by the next fork rather than leave it to the
/// napper. It stops asking when this many wake-ups in a row were for nothing.
const EAGER_WAKES: u32 = 8;

pub(super) struct Idler<'worker> {
    worker: &'worker Arc<Worker>,
    pool: &'worker Arc<Registry>,
    searcher: Searcher<'worker>,
    eager_wakes: u32,
}

/// Why a rest ended.
enum Wakeup {
    Summons,
    Timer,
    Dismissal,
}

impl<'worker> Idler<'worker> {
    pub(super) fn new(worker: &'worker Arc<Worker>) -> Self {
        let pool = &worker.pool;
        Self { worker, pool, searcher: Searcher::new(pool, worker.index), eager_wakes: 0 }
    }

    /// Runs until the pool has finished, or no longer needs this spare.
    pub(super) fn run(mut self) {
        let (mut spin, mut naps, mut idle_since) = (self.pool.spin(), Naps::new(), None);
        loop {
            let worked = self.work_while_spinning(spin, idle_since.is_some());
            if self.is_barred_spare() {
                self.pool.roster.stop_searching();
                return self.pool.watcher_has_left(false);
            }
            if worked {
                (naps, idle_since) = (Naps::new(), None);
            }
            let idle_for = idle_since.get_or_insert_with(Instant::now).elapsed();
            self.searcher.has_rested = true;
            spin = match self.rest(&mut naps, idle_for) {
                Wakeup::Summons => {
                    (naps, idle_since) = (Naps::new(), None);
                    self.eager_wakes = self.eager_wakes.saturating_sub(1);
                    self.pool.spin()
                }
                Wakeup::Timer => Spin::glance(),
                Wakeup::Dismissal => return self.pool.roster.stop_searching(),
            };
        }
    }

    fn is_barred_spare(&self) -> bool {
        self.worker.index >= self.pool.size() && self.pool.max_spares() == 0
    }

    /// Runs what it finds until `spin` is over. Returns whether it found anything.
    fn work_while_spinning(&mut self, mut spin: Spin, after_nap: bool) -> bool {
        let (mut worked, mut reach) = (false, Reach::Everywhere);
        loop {
            if self.is_barred_spare() {
                return worked;
            }
            self.serve_mail();
            match self.searcher.work(reach) {
                Ok(duration) => {
                    if duration >= WORTH_WAKING_FOR {
                        self.eager_wakes = EAGER_WAKES;
                    }
                    (worked, spin) = (true, self.pool.spin());
                    continue;
                }
                Err(Miss::Unanswered) => force_fences(self.pool),
                Err(Miss::Nothing) if after_nap && !worked => return false,
                Err(Miss::Nothing | Miss::Soon) => {}
            }
            if !self.searcher.pause(&mut spin) {
                return worked;
            }
            reach = Reach::Nearby;
        }
    }

    /// Mail may take long, so the worker does not count as a watcher meanwhile.
    fn serve_mail(&self) {
        if Worker::has_mail() {
            self.pool.roster.stop_searching();
            self.pool.watcher_has_left(false);
            Worker::serve_mail();
            self.pool.roster.start_searching();
        }
    }

    fn rest(&mut self, naps: &mut Naps, idle_for: Duration) -> Wakeup {
        let (pool, worker) = (self.pool, self.worker);
        barrier::register_if_requested();
        // Whoever frees a seat finds a watcher, so a full pool needs no alarms.
        let is_full = !pool.seats.free_beyond(0);
        let may_sleep = idle_for >= WATCH;
        // A nap leaves a watcher, so only a sleep has to know whether alarms have rung.
        let rings = may_sleep.then(|| pool.lanes.rings());
        let last_look = || if is_full { Err(Miss::Nothing) } else { self.last_look() };
        let wish = match may_sleep.then(last_look) {
            Some(Ok(_)) => return Wakeup::Summons,
            Some(Err(Miss::Nothing)) => Rest::Sleep,
            _ => Rest::Nap,
        };
        if self.eager_wakes > 0 && !may_sleep {
            pool.roster.wish_for_alarms();
        }
        let Some(rest) = pool.roster.lie_down(worker, wish) else { return Wakeup::Dismissal };
        if !may_sleep && pool.roster.take_wish_for_alarms() {
            pool.lanes.iter().for_each(Lane::arm);
        }
        pool.watcher_has_left(!is_full && rings.is_some_and(|rings| pool.lanes.rings() == rings));
        let is_spare = worker.index >= pool.size();
        let life_left = is_spare.then(|| SPARE_LIFETIME.saturating_sub(idle_for));
        let lay_down = Instant::now();
        worker.parker.park(if rest == Rest::Nap { Some(naps.next()) } else { life_left });
        if pool.roster.get_up(worker) {
            Wakeup::Summons
        } else if rest == Rest::Sleep && life_left.is_some_and(|left| lay_down.elapsed() >= left) {
            Wakeup::Dismissal
        } else {
            Wakeup::Timer
        }
    }

    /// Arms every lane and searches. After `Miss::Nothing`, any new work rings an alarm.
    fn last_look(&mut self) -> Result<Duration, Miss> {
        let worst = self.pool.lanes.iter().filter_map(|lane| lane.arm_for_sleep().err()).max();
        if worst == Some(Miss::Unanswered) {
            force_fences(self.pool);
        }
        worst.map_or_else(|| self.searcher.work(Reach::Everywhere), Err)
    }
}
