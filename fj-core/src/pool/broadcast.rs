//! What rayon's API needs beyond ours: all of a pool's threads at once.

use super::{BuildError, Pool, PoolBuilder, PoolThread, Registry, Worker};
use crate::sys::sync::Relaxed;
use crate::task::{self, Job};
use std::io;
use std::sync::Arc;

type Starter<'a> = &'a mut dyn FnMut(PoolThread) -> io::Result<()>;

impl Registry {
    /// The worker at `index`, which is started if need be, by `starter` if there is one.
    pub(super) fn worker(
        self: &Arc<Self>,
        index: usize,
        starter: Option<Starter<'_>>,
    ) -> io::Result<Arc<Worker>> {
        let enrolled = self.roster.enrol(Worker::new(self, index));
        let (worker, is_new) = enrolled.ok_or_else(|| io::Error::other("the pool has ended"))?;
        match starter {
            Some(starter) if is_new => Arc::clone(&worker).start_with(starter)?,
            None if is_new => Arc::clone(&worker).start()?,
            _ => {}
        }
        Ok(worker)
    }

    /// Gives `job` to the worker at `index`. A thread that cannot be started is stood in for.
    pub(crate) fn post(self: &Arc<Self>, index: usize, job: Job) {
        let undelivered = match self.worker(index, None) {
            Ok(worker) => {
                // From now on work runs only on threads that the broadcast has reached.
                self.dedicated.store(true, Relaxed);
                self.has_broadcast.store(true, Relaxed);
                worker.post(job).err()
            }
            Err(_) => Some(job),
        };
        if let Some(job) = undelivered {
            Worker::run_mail(self, index, job);
        }
    }
}

/// Builds a pool that keeps to its own threads, and starts them all now. With a `starter`, which
/// may borrow and so cannot be kept, it has no spares.
pub fn build_staffed(
    builder: PoolBuilder,
    mut starter: Option<Starter<'_>>,
) -> Result<Pool, BuildError> {
    let builder = if starter.is_some() { builder.max_spare_threads(0) } else { builder };
    let pool = builder.build_unstaffed()?;
    pool.with(|pool| {
        pool.dedicated.store(true, Relaxed);
        (0..pool.size()).try_for_each(|index| match &mut starter {
            Some(starter) => pool.worker(index, Some(starter)).map(drop),
            None => pool.worker(index, None).map(drop),
        })
    })?;
    Ok(pool)
}

/// Runs `work` once on each of the own threads of `pool`, or of the current pool, with that
/// thread's index. Returns the results by index.
pub fn broadcast<T: Send>(pool: Option<&Pool>, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    Pool::with_or_current(pool, |pool| task::call_each_worker(pool, &work))
}

/// [`broadcast`] that does not wait. Panics go to the pool's handler.
pub fn spawn_broadcast(pool: Option<&Pool>, work: impl Fn(usize) + Send + Sync + 'static) {
    let work = Arc::new(work);
    Pool::with_or_current(pool, |pool| {
        for index in 0..pool.size() {
            let work = Arc::clone(&work);
            pool.post(index, Job::bare(move || work(index)));
        }
    });
}
