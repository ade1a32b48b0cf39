//! A pool's options.

use super::size::{MAX_THREADS, default_threads};
use super::{Pool, PoolThread, Registry, global};
use crate::task::Order;
use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{fmt, io};

type Hook<Argument, Answer = ()> = Option<Box<dyn Fn(Argument) -> Answer + Send + Sync>>;

/// Whether the program has chosen its global pool.
static GLOBAL_IS_CHOSEN: AtomicBool = AtomicBool::new(false);

/// Builds a [`Pool`].
///
/// Callers normally work on their own calls. A pool with a [`thread_name`](Self::thread_name),
/// [`stack_size`](Self::stack_size), [`on_start`](Self::on_start) or
/// [`spawn_handler`](Self::spawn_handler) runs everything on its own threads instead, since only
/// they have what was asked for: callers hand their work over and wait.
///
/// ```
/// let pool = fj_core::Pool::builder().threads(4).thread_name(|i| format!("render-{i}")).build()?;
/// let name = pool.invoke(|| std::thread::current().name().map(String::from));
/// assert!(name.is_some_and(|name| name.starts_with("render-")));
/// # Ok::<(), fj_core::BuildError>(())
/// ```
#[must_use]
pub struct PoolBuilder {
    threads: Option<usize>,
    config: Config,
}

pub(super) struct Config {
    pub(super) order: Order,
    pub(super) max_spare_threads: usize,
    pub(super) stack_size: Option<usize>,
    pub(super) thread_name: Hook<usize, String>,
    pub(super) on_start: Hook<usize>,
    pub(super) on_exit: Hook<usize>,
    pub(super) on_panic: Hook<Box<dyn Any + Send>>,
    pub(super) spawn_handler: Hook<PoolThread, io::Result<()>>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            order: Order::Lifo,
            max_spare_threads: 256,
            stack_size: None,
            thread_name: None,
            on_start: None,
            on_exit: None,
            on_panic: None,
            spawn_handler: None,
        }
    }
}

impl Config {
    pub(super) fn is_dedicated(&self) -> bool {
        self.thread_name.is_some()
            || self.stack_size.is_some()
            || self.on_start.is_some()
            || self.spawn_handler.is_some()
    }
}

impl PoolBuilder {
    pub(super) fn new() -> Self {
        Self { threads: None, config: Config::default() }
    }

    /// How many threads work at once, from 1 to 32,767. The default is `FJ_NUM_THREADS`, else
    /// `RAYON_NUM_THREADS`, else the number of cores that the process may use.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// The order in which a thread runs the tasks that it has [`spawn`](crate::spawn)ed.
    pub fn order(mut self, order: Order) -> Self {
        self.config.order = order;
        self
    }

    /// How many threads may stand in for [`blocking`](crate::blocking) ones; 256 by default.
    /// A spare exits when it has been idle for a second.
    pub fn max_spare_threads(mut self, count: usize) -> Self {
        self.config.max_spare_threads = count;
        self
    }

    /// Each thread's stack, in bytes; 8 MiB by default.
    pub fn stack_size(mut self, bytes: usize) -> Self {
        self.config.stack_size = Some(bytes);
        self
    }

    /// Names each thread from its index. Spare threads have indices from the pool's size up.
    pub fn thread_name(mut self, name: impl Fn(usize) -> String + Send + Sync + 'static) -> Self {
        self.config.thread_name = Some(Box::new(name));
        self
    }

    /// Runs on each new thread, with its index, before it does any work.
    pub fn on_start(mut self, hook: impl Fn(usize) + Send + Sync + 'static) -> Self {
        self.config.on_start = Some(Box::new(hook));
        self
    }

    /// Runs on each thread, with its index, before it exits.
    pub fn on_exit(mut self, hook: impl Fn(usize) + Send + Sync + 'static) -> Self {
        self.config.on_exit = Some(Box::new(hook));
        self
    }

    /// Receives the panics of hooks, and of tasks that nobody joins. Without it they are printed.
    pub fn on_panic(mut self, hook: impl Fn(Box<dyn Any + Send>) + Send + Sync + 'static) -> Self {
        self.config.on_panic = Some(Box::new(hook));
        self
    }

    /// Starts the pool's threads in its place, whenever it wants one.
    ///
    /// ```
    /// let pool = fj_core::Pool::builder()
    ///     .spawn_handler(|thread| std::thread::Builder::new().spawn(|| thread.run()).map(drop))
    ///     .build()?;
    /// assert_eq!(pool.invoke(|| 6 * 7), 42);
    /// # Ok::<(), fj_core::BuildError>(())
    /// ```
    pub fn spawn_handler(
        mut self,
        handler: impl Fn(PoolThread) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.config.spawn_handler = Some(Box::new(handler));
        self
    }

    /// Makes the pool. One that runs only on its own threads starts the first of them now.
    pub fn build(self) -> Result<Pool, BuildError> {
        let pool = self.build_unstaffed()?;
        pool.with(|pool| pool.config.is_dedicated().then(|| pool.worker(0, None)).transpose())?;
        Ok(pool)
    }

    pub(super) fn build_unstaffed(self) -> Result<Pool, BuildError> {
        match self.threads.unwrap_or_else(default_threads) {
            threads @ 1..=MAX_THREADS => {
                Ok(Pool::new(Registry::new(threads, Arc::new(self.config))))
            }
            threads => Err(BuildError::ThreadCount(threads)),
        }
    }

    /// Makes this the global pool, even if the default one has been used. It is an error if the
    /// program has chosen one before.
    pub fn build_global(self) -> Result<(), BuildError> {
        choose_global(|| self.build())
    }

    /// Makes this the global pool, whatever was there. Running calls and accepted tasks finish in
    /// the old one.
    pub fn replace_global(self) -> Result<(), BuildError> {
        global::replace(self.build()?.into_registry());
        GLOBAL_IS_CHOSEN.store(true, Relaxed);
        Ok(())
    }
}

/// Makes what `build` returns the global pool, unless the program has chosen one before.
pub fn choose_global(build: impl FnOnce() -> Result<Pool, BuildError>) -> Result<(), BuildError> {
    let pool = (!GLOBAL_IS_CHOSEN.load(Relaxed)).then(build).transpose()?;
    let pool = pool.filter(|_| !GLOBAL_IS_CHOSEN.swap(true, Relaxed));
    global::replace(pool.ok_or(BuildError::GlobalAlreadyBuilt)?.into_registry());
    Ok(())
}

impl fmt::Debug for PoolBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PoolBuilder")
            .field("threads", &self.threads)
            .field("order", &self.config.order)
            .field("max_spare_threads", &self.config.max_spare_threads)
            .field("stack_size", &self.config.stack_size)
            .finish_non_exhaustive()
    }
}

/// Why a pool could not be built.
#[derive(Debug)]
#[non_exhaustive]
pub enum BuildError {
    /// This many threads were asked for, which is not from 1 to 32,767.
    ThreadCount(usize),
    /// The pool runs only on its own threads, and could not start one.
    Spawn(io::Error),
    /// The program has already chosen its global pool.
    GlobalAlreadyBuilt,
}

impl From<io::Error> for BuildError {
    fn from(error: io::Error) -> Self {
        Self::Spawn(error)
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ThreadCount(threads) => {
                write!(f, "a pool needs from 1 to {MAX_THREADS} threads, not {threads}")
            }
            Self::Spawn(error) => write!(f, "the pool could not start a thread: {error}"),
            Self::GlobalAlreadyBuilt => {
                f.write_str("the global pool has already been built; `replace_global` replaces it")
            }
        }
    }
}

impl std::error::Error for BuildError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Spawn(error) => Some(error),
            _ => None,
        }
    }
}
