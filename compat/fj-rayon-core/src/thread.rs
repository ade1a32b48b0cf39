//! Who starts a pool's threads.

use fj_core::PoolThread;
use std::{io, thread};

/// A thread that a pool wants, as given to a
/// [`spawn_handler`](crate::ThreadPoolBuilder::spawn_handler).
#[derive(Debug)]
pub struct ThreadBuilder {
    pub(crate) thread: PoolThread,
    pub(crate) name: Option<String>,
    pub(crate) stack_size: Option<usize>,
}

impl ThreadBuilder {
    /// The thread's index, below the size of the pool.
    pub fn index(&self) -> usize {
        self.thread.index()
    }

    /// The name from [`thread_name`](crate::ThreadPoolBuilder::thread_name).
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The size from [`stack_size`](crate::ThreadPoolBuilder::stack_size).
    pub fn stack_size(&self) -> Option<usize> {
        self.stack_size
    }

    /// Works for the pool until it is dropped and its work is done. Call it on the new thread.
    pub fn run(self) {
        self.thread.run();
    }

    pub(crate) fn options(&self) -> thread::Builder {
        let stack_size = self.stack_size.unwrap_or(self.thread.stack_size());
        self.name
            .iter()
            .cloned()
            .fold(thread::Builder::new().stack_size(stack_size), thread::Builder::name)
    }
}

/// A way to start threads. Users cannot name it.
pub trait ThreadSpawn {
    /// Whether the threads are the user's, and so must do all the work.
    const IS_CUSTOM: bool;

    /// Has a new thread call [`ThreadBuilder::run`].
    fn spawn(&mut self, thread: ThreadBuilder) -> io::Result<()>;
}

/// Starts threads with `std::thread`.
#[derive(Debug, Default)]
pub struct DefaultSpawn;

impl ThreadSpawn for DefaultSpawn {
    const IS_CUSTOM: bool = false;

    fn spawn(&mut self, thread: ThreadBuilder) -> io::Result<()> {
        thread.options().spawn(|| thread.run()).map(drop)
    }
}

/// Starts threads with the user's closure.
#[derive(Debug)]
pub struct CustomSpawn<F>(pub(crate) F);

impl<F: FnMut(ThreadBuilder) -> io::Result<()>> ThreadSpawn for CustomSpawn<F> {
    const IS_CUSTOM: bool = true;

    fn spawn(&mut self, thread: ThreadBuilder) -> io::Result<()> {
        (self.0)(thread)
    }
}
