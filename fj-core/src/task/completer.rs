//! Continuations in place of joins, in the manner of Java's `CountedCompleter`.

use super::cell::{Kind, Outcome, Promise};
use super::{Task, TaskError, launch};
use crate::pool::Registry;
use crate::thread::Context;
use crate::unwind;
use std::sync::{Arc, Mutex};

/// A count of pending work, and a continuation that runs when it reaches zero, on whichever
/// thread got it there. No thread waits, so stacks stay flat however deep the tree of work is.
///
/// Each clone of a completer counts as pending until it is dropped, and so does each
/// [`fork`](Self::fork) until it ends. A panic anywhere in the tree, or a call to
/// [`complete`](Self::complete), ends the root's [`Task`] at once; the forks and continuations
/// that have not started are then skipped, as they are after [`Task::cancel`].
///
/// ```
/// use fj_core::Completer;
/// use std::ops::Range;
///
/// fn search(range: Range<u64>, completer: &Completer<Option<u64>>) {
///     if range.end - range.start > 100 {
///         let middle = range.start.midpoint(range.end);
///         completer.fork(move |completer| search(range.start..middle, completer));
///         completer.fork(move |completer| search(middle..range.end, completer));
///     } else if let Some(root) = range.into_iter().find(|n| n * n == 998_001) {
///         completer.complete(Some(root));
///     }
/// }
///
/// let task = Completer::start(|completer| search(0..10_000, completer), || None);
/// assert_eq!(task.join(), Some(999));
/// ```
pub struct Completer<T: Send + 'static>(Arc<Node<T>>);

/// The pending count is the node's reference count.
struct Node<T: Send + 'static> {
    root: Arc<Root<T>>,
    parent: Option<Arc<Node<T>>>,
    /// The mutex only makes the node `Sync`.
    continuation: Mutex<Option<Continuation<T>>>,
}

/// The root's continuation returns the result.
type Continuation<T> = Box<dyn FnOnce() -> Option<T> + Send>;

struct Root<T> {
    promise: Promise<T>,
    /// The origin of every fork in the tree.
    context: Arc<Context>,
}

impl<T: Send + 'static> Completer<T> {
    /// Forks `body`. When it and all that it forks have ended, `finish` gives the task's result.
    pub fn start(
        body: impl FnOnce(&Self) + Send + 'static,
        finish: impl FnOnce() -> T + Send + 'static,
    ) -> Task<T> {
        let origin = launch::fork_origin();
        let context = Context::new(Some(&origin), origin.pool.clone());
        let (outcome, promise) = Outcome::pending(origin);
        let root =
            Arc::new(Root { promise, context: Arc::new(context.within(outcome.0.standing())) });
        let lead = Self::new(root, None, Box::new(|| Some(finish()))).into_fork(body);
        outcome.0.links(|links| (links.lead, links.is_tree) = (Some(lead.clone()), true));
        launch::queue_fork(lead);
        Task::new(outcome, None)
    }

    fn new(
        root: Arc<Root<T>>,
        parent: Option<Arc<Node<T>>>,
        continuation: Continuation<T>,
    ) -> Self {
        Self(Arc::new(Node { root, parent, continuation: Mutex::new(Some(continuation)) }))
    }

    /// Lets any thread run `child`, which counts as pending here until it ends.
    pub fn fork(&self, child: impl FnOnce(&Self) + Send + 'static) {
        launch::queue_fork(self.clone().into_fork(child));
    }

    fn into_fork(self, child: impl FnOnce(&Self) + Send + 'static) -> super::TaskRef {
        let origin = Some(Arc::clone(&self.0.root.context));
        let run = move || {
            self.0.root.attempt(|| {
                child(&self);
                None
            });
        };
        let (outcome, entry) = Outcome::new(Kind::Fork, origin, run);
        outcome.0.abandon();
        entry
    }

    /// A completer below this one. It counts as pending here until its own count has reached
    /// zero and `continuation` has run.
    ///
    /// ```
    /// use std::sync::{Arc, Mutex};
    ///
    /// let log = Arc::new(Mutex::new(Vec::new()));
    /// let (child, parent, result) = (log.clone(), log.clone(), log);
    /// let task = fj_core::Completer::start(
    ///     |root| {
    ///         let node = root.nest(move || parent.lock().unwrap().push("then"));
    ///         node.fork(move |_| child.lock().unwrap().push("first"));
    ///     },
    ///     move || result.lock().unwrap().join(", "),
    /// );
    /// assert_eq!(task.join(), "first, then");
    /// ```
    pub fn nest(&self, continuation: impl FnOnce() + Send + 'static) -> Self {
        let continuation = || {
            continuation();
            None
        };
        Self::new(Arc::clone(&self.0.root), Some(Arc::clone(&self.0)), Box::new(continuation))
    }

    /// Ends the root's task now with `result`, unless it has ended already.
    pub fn complete(&self, result: T) {
        self.0.root.settle(Ok(result));
    }

    /// Whether the root's task has ended or been cancelled, so that further work is wasted.
    pub fn is_over(&self) -> bool {
        self.0.root.is_over()
    }
}

impl<T: Send> Root<T> {
    fn is_over(&self) -> bool {
        self.promise.task().is_done() || self.promise.task().is_cancelled()
    }

    /// Runs `step`, unless the task is over. A result or a panic ends the task.
    fn attempt(&self, step: impl FnOnce() -> Option<T>) {
        let outcome = unwind::catch(|| if self.is_over() { None } else { step() });
        if let Some(outcome) = outcome.map_err(TaskError::Panicked).transpose() {
            self.settle(outcome);
        }
    }

    fn settle(&self, outcome: Result<T, TaskError>) {
        if let Some(payload) = self.promise.settle(outcome) {
            Registry::report_panic(self.promise.task().pool().as_deref(), payload);
        }
    }
}

impl<T: Send + 'static> Node<T> {
    /// Runs the continuation, and returns the parent, whose count that lowers.
    fn finish(&mut self) -> Option<Arc<Self>> {
        let continuation = self.continuation.get_mut().ok()?.take()?;
        self.root.attempt(continuation);
        if self.parent.is_none() {
            // This counts only if the root's continuation was skipped.
            self.root.settle(Err(TaskError::Cancelled));
        }
        self.parent.take()
    }
}

impl<T: Send + 'static> Drop for Node<T> {
    fn drop(&mut self) {
        // A loop, so that a long chain of continuations does not recurse.
        let mut parent = self.finish();
        while let Some(mut node) = parent.and_then(Arc::into_inner) {
            parent = node.finish();
        }
    }
}

impl<T: Send + 'static> Clone for Completer<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T: Send + 'static> std::fmt::Debug for Completer<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Completer").field("pending", &Arc::strong_count(&self.0)).finish()
    }
}
