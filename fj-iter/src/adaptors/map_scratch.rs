use std::cell::RefCell;

use thread_local::ThreadLocal;

use super::mapped::{Mapped, Step};

/// The iterator of [`map_scratch`](crate::ParallelIterator::map_scratch).
pub type MapScratch<I, S, INIT, F> = Mapped<I, CallWithScratch<S, INIT, F>>;

pub struct CallWithScratch<S: Send, INIT, F> {
    /// A thread inside `f` runs no other item of this loop, so each cell is borrowed once at a time.
    scratch: ThreadLocal<RefCell<S>>,
    init: INIT,
    f: F,
}

impl<S: Send, INIT, F> CallWithScratch<S, INIT, F> {
    pub(crate) fn new(init: INIT, f: F) -> Self {
        Self { scratch: ThreadLocal::new(), init, f }
    }
}

impl<S: Send, INIT: Clone, F: Clone> Clone for CallWithScratch<S, INIT, F> {
    fn clone(&self) -> Self {
        Self::new(self.init.clone(), self.f.clone())
    }
}

impl<T, R, S: Send, INIT, F> Step<T> for CallWithScratch<S, INIT, F>
where
    INIT: Fn() -> S + Send + Sync,
    F: Fn(&mut S, T) -> R + Send + Sync,
{
    type Out = R;
    type Own = ();

    #[inline]
    fn apply(&self, (): &mut (), item: T) -> R {
        let scratch = self.scratch.get_or(|| RefCell::new((self.init)()));
        (self.f)(&mut scratch.borrow_mut(), item)
    }
}
