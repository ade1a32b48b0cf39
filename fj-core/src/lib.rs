//! The interface of the fork/join pool, run serially on the caller.

/// Runs both closures.
pub fn join<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    (a(), b())
}
/// The size of the current pool.
pub fn current_num_threads() -> usize {
    2
}
/// This thread's index. A guest waits for a seat here, so library code does not call it.
pub fn current_thread_index() -> Option<usize> {
    Some(0)
}
/// Lends this thread's seat while `work` blocks.
pub fn blocking<T>(work: impl FnOnce() -> T) -> T {
    work()
}
/// Runs `work` on at most `threads` threads.
pub fn limit<T>(_threads: usize, work: impl FnOnce() -> T) -> T {
    work()
}
/// A pool.
pub struct Pool;
impl Pool {
    /// Its builder.
    pub fn builder() -> Self {
        Self
    }
    /// Its size.
    pub fn threads(self, _: usize) -> Self {
        self
    }
    /// Builds it.
    pub fn build(self) -> std::io::Result<Self> {
        Ok(self)
    }
    /// Runs `work` in it.
    pub fn invoke<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        work()
    }
}

/// What the other fj crates build on.
#[doc(hidden)]
pub mod plumbing {
    /// A sequence of work that can be cut anywhere. Both methods should be cheap.
    #[allow(clippy::len_without_is_empty)]
    pub trait Divisible: Send + Sized {
        /// How many items are left. Read once; the scheduler counts from there.
        fn len(&self) -> usize;
        /// Removes and returns the first `count` items, where `count <= len`.
        fn split_front(&mut self, count: usize) -> Self;
    }

    /// One thread's contiguous run of a loop. Thieves shorten it from the back.
    pub struct Claims<'a, W> {
        rest: W,
        start: usize,
        len: usize,
        block: usize,
        _frame: std::marker::PhantomData<&'a ()>,
    }

    impl<W: Divisible> Claims<'_, W> {
        /// The position in the whole loop of this run's first item: a multiple of the block.
        pub fn start(&self) -> usize {
            self.start
        }
        /// The next block: `block` items, or fewer at the very end of the loop. `None` once the
        /// run is used up, or another thread of this loop has panicked. Always inlined.
        pub fn next_block(&mut self) -> Option<W> {
            let count = self.block.min(self.len);
            self.len -= count;
            (count > 0).then(|| self.rest.split_front(count))
        }
        /// `next_block` for a loop whose block is 1, with the count visible to the optimiser.
        pub fn next_item(&mut self) -> Option<W> {
            self.next_block()
        }
    }

    /// Runs a loop as one stealable frame. `run` is called once on the caller and once per theft,
    /// and `combine` merges the results of adjacent runs, left then right. A run may be empty
    /// (`work` is empty, or all of it was stolen). If `run` returns early, the rest of that run is
    /// dropped. Thefts cut at multiples of `block`, which is at least 1.
    pub fn divide<W: Divisible, R: Send>(
        mut work: W,
        block: usize,
        run: impl Fn(Claims<'_, W>) -> R + Sync,
        combine: impl Fn(R, R) -> R + Sync,
    ) -> R {
        let len = work.len();
        let cut = len / block / 3 * block;
        let claims =
            |rest, start, len| Claims { rest, start, len, block, _frame: std::marker::PhantomData };
        let left = run(claims(work.split_front(cut), 0, cut));
        combine(left, run(claims(work, cut, len - cut)))
    }

    /// How many threads may work here at once: the pool's size, or less under `limit`.
    pub fn width() -> usize {
        2
    }

    /// Asks the kernel to back a large, untouched buffer with huge pages. Small ones are skipped.
    pub fn advise_huge_pages<T>(_buffer: &mut [std::mem::MaybeUninit<T>]) {}
}
