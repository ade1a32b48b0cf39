//! A thread's stay in a pool: its lane, and its seat if it has one.

use super::seat::Seat;
use super::{Context, Hints};
use crate::call::ScopeQueue;
use crate::pool::{self, Registry};
use crate::steal::{Lane, Strand, Tenancy};
use crate::task::TaskRef;
use crate::unwind::finally;
use std::cell::{Cell, RefCell};
use std::iter::successors;
use std::sync::Arc;

/// How a thread gets into a pool.
#[derive(Clone, Copy)]
pub(crate) enum Admission {
    /// With a seat if one is free, else as a guest.
    Anyhow,
    /// As a guest.
    Guest,
    /// With this seat, which the thread has just taken.
    Seated(usize),
    /// Under this index, but without its seat: a worker that runs a broadcast.
    Honorary(usize),
}

pub(crate) struct Presence<'pool> {
    pub(crate) pool: &'pool Arc<Registry>,
    pub(crate) lane: Tenancy<'pool>,
    pub(super) seat: Cell<Seat>,
    /// The lane's depth when the thread blocked or left for another pool.
    pub(super) away_at: Cell<Option<usize>>,
    /// The presence that this one is nested in.
    outer: Option<&'pool Presence<'pool>>,
    /// The queue of the scope whose tasks the thread is running.
    pub(crate) scope_queue: Cell<ScopeQueue>,
    fork_context: RefCell<Option<ForkContext>>,
}

/// The context in which this thread last forked, and the one that those forks got.
type ForkContext = (Option<Arc<Context>>, Arc<Context>);

impl<'pool> Presence<'pool> {
    /// Runs `work` in `pool`, in the current context.
    #[inline]
    pub(crate) fn enter<T>(
        pool: &Arc<Registry>,
        admission: Admission,
        work: impl FnOnce(&Presence<'_>) -> T,
    ) -> T {
        let _left = finally(|| pool.thread_has_left());
        Self::visit(pool, admission, work)
    }

    /// `enter`, for those who see to the pool's shutdown themselves.
    #[inline]
    pub(crate) fn visit<T>(
        pool: &Arc<Registry>,
        admission: Admission,
        work: impl FnOnce(&Presence<'_>) -> T,
    ) -> T {
        Presence::with(|outer| {
            let presence = Presence::new(pool, admission, outer);
            Presence::install(Some(&presence), || match Context::with(|it| it.cloned()) {
                None => work(&presence),
                Some(inherited) => Context::run(inherited, || work(&presence)),
            })
        })
    }

    fn new(pool: &'pool Arc<Registry>, admission: Admission, outer: Option<&'pool Self>) -> Self {
        let mut hints = Hints::get();
        // The lane comes first, so whoever frees a seat after we miss it sees that we are here.
        let lane = pool.lanes.take(hints.lane);
        let seat = match admission {
            Admission::Anyhow => pool.seats.try_take(hints.seat).map_or(Seat::None, Seat::Held),
            Admission::Guest => Seat::None,
            Admission::Seated(seat) => Seat::Held(seat),
            Admission::Honorary(index) => Seat::Honorary(index),
        };
        hints.lane = lane.index;
        if let (Seat::Held(seat), Admission::Anyhow) = (seat, admission) {
            hints.seat = seat;
        }
        hints.set();
        Self {
            pool,
            lane,
            seat: Cell::new(seat),
            away_at: Cell::new(None),
            outer,
            scope_queue: Cell::default(),
            fork_context: RefCell::new(None),
        }
    }

    /// A presence that never ends.
    pub(crate) fn permanent(pool: &'static Arc<Registry>) -> &'static Presence<'static> {
        Box::leak(Box::new(Presence::new(pool, Admission::Anyhow, None)))
    }

    /// Reads the presence of a thread that is known to have one.
    #[inline]
    pub(crate) fn expect<T>(reader: impl FnOnce(&Presence<'_>) -> T) -> T {
        Presence::with(|presence| reader(presence.expect("the thread is in a pool")))
    }

    pub(crate) fn is_in(&self, pool: &Arc<Registry>) -> bool {
        Arc::ptr_eq(self.pool, pool)
    }

    /// Whether this thread is in `pool`, perhaps with other pools nested since.
    pub(crate) fn is_anywhere_in(pool: &Arc<Registry>) -> bool {
        Self::any(|presence| presence.is_in(pool))
    }

    pub(crate) fn owns(lane: &Lane) -> bool {
        Self::any(|presence| std::ptr::eq(presence.lane.shared(), lane))
    }

    /// Whether `test` holds for one of this thread's presences.
    pub(super) fn any(test: impl Fn(&Presence<'_>) -> bool) -> bool {
        Presence::with(|innermost| innermost.is_some_and(|it| it.and_outer().any(test)))
    }

    pub(super) fn and_outer(&self) -> impl Iterator<Item = &Self> {
        successors(Some(self), |presence| presence.outer)
    }

    /// The slow path of publishing work on this thread's lane.
    #[cold]
    #[inline(never)]
    pub(crate) fn announce() {
        Presence::expect(|presence| {
            if presence.lane.published() {
                crate::unwind::never(|| presence.pool.wake_helper());
            }
        });
    }

    #[inline(always)]
    pub(crate) fn push_fork(&self, fork: TaskRef) {
        self.lane.forks().push(fork);
        self.announce_task();
    }

    /// Follows a push to one of the lane's queues.
    #[inline]
    pub(crate) fn announce_task(&self) {
        if self.lane.push_is_watched(0) {
            Self::announce();
        }
    }

    /// Runs `work` as `strand`, in that strand's context.
    pub(crate) fn run_strand<T>(&self, strand: &Arc<Strand>, work: impl FnOnce() -> T) -> T {
        self.lane.run_strand(strand, || Context::install(strand.context.as_ref(), work))
    }

    /// Reads the current context, or a copy of it that names this pool. Only this thread makes
    /// forks with the copy, so its count is rarely contended.
    #[inline(always)]
    pub(crate) fn with_fork_context<T>(&self, reader: impl FnOnce(&Arc<Context>) -> T) -> T {
        let current = Context::with(|current| current.map(Arc::as_ptr));
        loop {
            if let Some((source, context)) = &*self.fork_context.borrow()
                && source.as_ref().map(Arc::as_ptr) == current
            {
                return reader(context);
            }
            self.renew_fork_context();
        }
    }

    #[cold]
    fn renew_fork_context(&self) {
        let source = Context::with(|current| current.cloned());
        let context = source.clone().filter(|it| it.pool.as_ptr() == Arc::as_ptr(self.pool));
        let copy = || Arc::new(Context::new(source.as_deref(), Arc::downgrade(self.pool)));
        let context = context.unwrap_or_else(copy);
        self.fork_context.replace(Some((source, context)));
    }
}

impl Drop for Presence<'_> {
    #[inline]
    fn drop(&mut self) {
        self.give_up_seat();
    }
}

/// The size of the pool that this thread is working in, or else of the global pool.
///
/// ```
/// let pool = fj_core::Pool::builder().threads(3).build()?;
/// assert_eq!(pool.invoke(fj_core::current_num_threads), 3);
/// # Ok::<(), fj_core::BuildError>(())
/// ```
#[inline]
pub fn current_num_threads() -> usize {
    let current = Presence::with(|presence| presence.map(|presence| presence.pool.size()));
    current.unwrap_or_else(|| pool::with_global(|pool| pool.size()))
}
