//! A pool's options.

use crate::error::Cause;
use crate::thread::{CustomSpawn, DefaultSpawn, ThreadSpawn};
use crate::{ThreadBuilder, ThreadPool, ThreadPoolBuildError};
use fj_core::plumbing::{MAX_THREADS, build_staffed, choose_global, is_in_pool};
use fj_core::{BuildError, Order, Pool, PoolBuilder, PoolThread};
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::{fmt, io};

/// The most threads that a pool can have. A larger request gets this many.
pub fn max_num_threads() -> usize {
    MAX_THREADS
}

/// Builds a [`ThreadPool`], or the global pool.
///
/// Callers normally work on their own calls, and threads start when work needs them. A pool with a
/// [`thread_name`](Self::thread_name), [`stack_size`](Self::stack_size),
/// [`start_handler`](Self::start_handler), [`exit_handler`](Self::exit_handler),
/// [`spawn_handler`](Self::spawn_handler) or [`use_current_thread`](Self::use_current_thread) keeps
/// to its own threads instead: `build` starts them all, and callers hand their work over and wait.
pub struct ThreadPoolBuilder<S = DefaultSpawn> {
    options: Options,
    spawner: S,
}

struct Options {
    pool: PoolBuilder,
    /// Zero stands for the default.
    num_threads: usize,
    /// Not `Send`, so the pool cannot keep it.
    thread_name: Option<Box<dyn FnMut(usize) -> String>>,
    stack_size: Option<usize>,
    has_thread_hooks: bool,
    use_current_thread: bool,
}

impl Options {
    /// Whether the user has asked for something that only the pool's own threads have.
    fn concern_threads(&self) -> bool {
        self.has_thread_hooks
            || self.use_current_thread
            || self.thread_name.is_some()
            || self.stack_size.is_some()
    }
}

impl Default for ThreadPoolBuilder {
    fn default() -> Self {
        let options = Options {
            pool: Pool::builder(),
            num_threads: 0,
            thread_name: None,
            stack_size: None,
            has_thread_hooks: false,
            use_current_thread: false,
        };
        Self { options, spawner: DefaultSpawn }
    }
}

impl ThreadPoolBuilder {
    /// The options at their defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lends `with_pool` a pool whose threads may borrow, and returns when they have exited. Each
    /// thread calls `wrapper`, which must call [`ThreadBuilder::run`].
    pub fn build_scoped<W, F, R>(self, wrapper: W, with_pool: F) -> Result<R, ThreadPoolBuildError>
    where
        W: Fn(ThreadBuilder) + Sync,
        F: FnOnce(&ThreadPool) -> R,
    {
        let wrapper = &wrapper;
        std::thread::scope(|threads| {
            let spawn = |thread: ThreadBuilder| {
                thread.options().spawn_scoped(threads, move || wrapper(thread)).map(drop)
            };
            self.spawn_handler(spawn).build().map(|pool| with_pool(&pool))
        })
    }
}

impl<S: ThreadSpawn> ThreadPoolBuilder<S> {
    /// Makes the pool.
    pub fn build(self) -> Result<ThreadPool, ThreadPoolBuildError> {
        self.check_current_thread()?;
        self.into_pool().map(ThreadPool).map_err(ThreadPoolBuildError::of_pool)
    }

    /// Makes this the global pool, even if the default one has been used. It is an error if the
    /// program has chosen one before.
    pub fn build_global(self) -> Result<(), ThreadPoolBuildError> {
        self.check_current_thread()?;
        choose_global(|| self.into_pool()).map_err(ThreadPoolBuildError::of_pool)
    }

    fn check_current_thread(&self) -> Result<(), ThreadPoolBuildError> {
        if self.options.use_current_thread && is_in_pool() {
            return Err(ThreadPoolBuildError(Cause::ThreadIsTaken));
        }
        Ok(())
    }

    fn into_pool(self) -> Result<Pool, BuildError> {
        let Self { options, mut spawner } = self;
        let has_own_threads = S::IS_CUSTOM || options.concern_threads();
        let Options { pool, mut thread_name, stack_size, use_current_thread, .. } = options;
        let pool = match options.num_threads {
            0 => pool,
            threads => pool.threads(threads.min(MAX_THREADS)),
        };
        if !has_own_threads {
            return pool.build();
        }
        let mut this_thread = None;
        let pool = staff(pool, |thread| {
            if use_current_thread && thread.index() == 0 {
                this_thread = Some(thread);
                return Ok(());
            }
            let name = thread_name.as_mut().map(|name| name(thread.index()));
            spawner.spawn(ThreadBuilder { thread, name, stack_size })
        })?;
        // Adoption is for good, so it comes after all that can fail.
        this_thread.into_iter().for_each(PoolThread::adopt);
        Ok(pool)
    }
}

/// Has `start` start every thread. Such a pool has no spares, so the user's closures see only
/// indices below its size.
fn staff(
    pool: PoolBuilder,
    mut start: impl FnMut(PoolThread) -> io::Result<()>,
) -> Result<Pool, BuildError> {
    // fj would turn a panic into an error, and rayon's users expect the panic.
    let mut panic = None;
    let mut start = |thread| {
        catch_unwind(AssertUnwindSafe(|| start(thread))).unwrap_or_else(|payload| {
            panic = Some(payload);
            Err(io::ErrorKind::Other.into())
        })
    };
    let pool = build_staffed(pool, Some(&mut start));
    panic.map_or(pool, |payload| resume_unwind(payload))
}

impl<S> ThreadPoolBuilder<S> {
    /// How many threads work at once. Zero, the default, means `FJ_NUM_THREADS`, else
    /// `RAYON_NUM_THREADS`, else the number of cores that the process may use.
    pub fn num_threads(mut self, num_threads: usize) -> Self {
        self.options.num_threads = num_threads;
        self
    }

    /// Makes the thread that builds the pool its thread 0, for the rest of that thread's life.
    ///
    /// The thread's parallel calls then use this pool, and it runs spawned tasks only when it
    /// [yields](crate::yield_now). No handler runs for it, and the pool's memory is never freed.
    pub fn use_current_thread(mut self) -> Self {
        self.options.use_current_thread = true;
        self
    }

    /// Names each thread from its index.
    pub fn thread_name<F: FnMut(usize) -> String + 'static>(mut self, closure: F) -> Self {
        self.options.thread_name = Some(Box::new(closure));
        self
    }

    /// Each thread's stack, in bytes; 8 MiB by default.
    pub fn stack_size(mut self, stack_size: usize) -> Self {
        self.options.stack_size = Some(stack_size);
        self
    }

    /// Starts each of the pool's threads, during `build`.
    pub fn spawn_handler<F>(self, spawn: F) -> ThreadPoolBuilder<CustomSpawn<F>>
    where
        F: FnMut(ThreadBuilder) -> io::Result<()>,
    {
        ThreadPoolBuilder { options: self.options, spawner: CustomSpawn(spawn) }
    }

    /// Runs on each thread, with its index, before it does any work.
    pub fn start_handler<H: Fn(usize) + Send + Sync + 'static>(mut self, handler: H) -> Self {
        self.options.has_thread_hooks = true;
        self.with_pool(|pool| pool.on_start(handler))
    }

    /// Runs on each thread, with its index, before it exits.
    pub fn exit_handler<H: Fn(usize) + Send + Sync + 'static>(mut self, handler: H) -> Self {
        self.options.has_thread_hooks = true;
        self.with_pool(|pool| pool.on_exit(handler))
    }

    /// Receives the panics of spawned tasks and of the other handlers. Without it they are printed.
    pub fn panic_handler<H>(self, handler: H) -> Self
    where
        H: Fn(Box<dyn Any + Send>) + Send + Sync + 'static,
    {
        self.with_pool(|pool| pool.on_panic(handler))
    }

    /// Has each thread run the tasks that it has [`spawn`](fn@crate::spawn)ed oldest first.
    #[deprecated(note = "`spawn_fifo` and `scope_fifo` choose the order for each task")]
    pub fn breadth_first(self) -> Self {
        self.with_pool(|pool| pool.order(Order::Fifo))
    }

    fn with_pool(mut self, change: impl FnOnce(PoolBuilder) -> PoolBuilder) -> Self {
        self.options.pool = change(self.options.pool);
        self
    }
}

impl<S> fmt::Debug for ThreadPoolBuilder<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ThreadPoolBuilder")
            .field("num_threads", &self.options.num_threads)
            .field("stack_size", &self.options.stack_size)
            .field("use_current_thread", &self.options.use_current_thread)
            .finish_non_exhaustive()
    }
}
