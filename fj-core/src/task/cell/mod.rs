//! A task's one allocation, and its state machine.
//!
//! | bit | set by | meaning |
//! |---|---|---|
//! | `CLAIMED` | a worker, the joiner or `cancel` | whoever set it owns the closure |
//! | `SETTLED` | that thread, or a completer | whoever set it writes the outcome |
//! | `DONE` | that thread | the outcome is there |
//! | `TAKEN` | the handle, or a scope as it ends | nobody else will read the outcome |
//!
//! Of the threads that set `DONE` and `TAKEN`, the second gets the outcome, so it is dropped once,
//! and freeing the cell runs no user code. Since any thread may claim, a queue's entry is only a
//! hint: it may be dead when it is reached.
//!
//! A waiter adds its waker under the lock and then reads `DONE`. The finisher sets `DONE` and then
//! takes the wakers under the lock. So no wake-up is lost.
#![allow(unsafe_code)]

mod unshared;

pub(crate) use unshared::Spares;

use super::TaskError;
use crate::steal::Strand;
use crate::sys::park::Parker;
use crate::sys::sync::{AcqRel, Acquire, AtomicUsize, Mutex, Relaxed, Release, UnsafeCell};
use crate::thread::{Context, Standing};
use crate::unwind::{self, Payload};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::sync::Arc;
use std::task::Waker;

const CLAIMED: usize = 1;
const SETTLED: usize = 1 << 1;
const DONE: usize = 1 << 2;
const TAKEN: usize = 1 << 3;
/// `cancel` was called before the task was done.
const CANCELLED: usize = 1 << 4;
/// And it was in time: the closure never ran.
const SKIPPED: usize = 1 << 5;
/// The rest of the word counts references.
const REFERENCE: usize = 1 << 6;

/// How a task is treated.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// Unrelated to what made it: it needs a seat, and `shutdown_now` cancels it.
    Detached,
    /// Part of the work that made it: it shares that work's limits and cancellation.
    Fork,
    /// Runs in place of a caller that waits for it.
    Call,
}

#[derive(Default)]
pub(super) struct Links {
    /// Where the task is running, so that its joiner can help.
    pub(super) runner: Option<Arc<Strand>>,
    /// A completer's first fork, which its joiner could not otherwise find.
    pub(super) lead: Option<TaskRef>,
    /// Whether the task is the root of a completer.
    pub(super) is_tree: bool,
    /// The threads that wait for the task. They read `DONE` after they have joined the list.
    pub(super) parkers: Vec<Arc<Parker>>,
    waker: Option<Waker>,
    standing: Option<Arc<Standing>>,
}

struct Header {
    state: AtomicUsize,
    vtable: &'static VTable,
    kind: Kind,
    origin: Option<Arc<Context>>,
    /// Boxed, because most forks never need them.
    links: Mutex<Option<Box<Links>>>,
}

/// A returned payload is the panic of an outcome that nobody will take.
struct VTable {
    /// Runs or drops the closure, which the caller has claimed, and settles the task.
    finish: unsafe fn(&TaskRef, bool) -> Option<Payload>,
    /// Drops the outcome, which is the caller's.
    discard: unsafe fn(&TaskRef) -> Option<Payload>,
    run_unshared: unsafe fn(TaskRef, &Spares, NonNull<()>),
    free: unsafe fn(NonNull<Header>),
}

/// The part of a cell that does not depend on the closure's type.
#[repr(C)]
struct Front<T> {
    header: Header,
    outcome: UnsafeCell<MaybeUninit<Result<T, TaskError>>>,
}

#[repr(C)]
struct Cell<T, F> {
    front: Front<T>,
    closure: UnsafeCell<MaybeUninit<F>>,
}

/// A counted reference to a task of any type.
#[derive(PartialEq)]
pub(crate) struct TaskRef(NonNull<Header>);

// SAFETY: the closure and the outcome are `Send`, and the state gives each to one thread.
unsafe impl Send for TaskRef {}
// SAFETY: as above; no thread ever gets a shared reference to either.
unsafe impl Sync for TaskRef {}

/// A reference that knows the task's result type.
pub(crate) struct Outcome<T>(pub(crate) TaskRef, PhantomData<fn(T) -> T>);

impl<T: Send, F: FnOnce() -> T + Send> Cell<T, F> {
    const VTABLE: &'static VTable = &VTable {
        finish: Self::finish,
        discard: Self::discard,
        run_unshared: Self::run_unshared,
        free: Self::free,
    };

    /// # Safety
    /// `header` is that of a `Self`, whose closure is present and belongs to the caller.
    unsafe fn take_closure(header: NonNull<Header>) -> F {
        // SAFETY: the caller's promise.
        unsafe { header.cast::<Self>().as_ref().closure.with_mut(|it| it.read().assume_init()) }
    }

    unsafe fn finish(task: &TaskRef, run: bool) -> Option<Payload> {
        // SAFETY: the caller has claimed it.
        let closure = unsafe { Self::take_closure(task.0) };
        let outcome = if run {
            unwind::catch(closure).map_err(TaskError::Panicked)
        } else {
            unwind::discard(closure);
            Err(TaskError::Cancelled)
        };
        // SAFETY: `T` is this task's result type, and only a completer has other settlers.
        unsafe { task.publish(MaybeUninit::new(outcome)) }
    }

    unsafe fn discard(task: &TaskRef) -> Option<Payload> {
        // SAFETY: the caller's promise.
        orphan(unsafe { task.read_outcome::<T>() })
    }

    unsafe fn free(header: NonNull<Header>) {
        // SAFETY: the caller holds the last reference.
        drop(unsafe { Box::from_raw(header.cast::<Self>().as_ptr()) });
    }
}

/// Drops an outcome that nobody wants, except for a panic, which somebody must hear of.
fn orphan<T>(outcome: Result<T, TaskError>) -> Option<Payload> {
    match outcome {
        Err(TaskError::Panicked(payload)) => Some(payload),
        outcome => unwind::catch(|| drop(outcome)).err(),
    }
}

impl<T: Send> Outcome<T> {
    /// A new task, and a second reference for its queue, which runs it or cancels it.
    #[inline]
    pub(crate) fn new(
        kind: Kind,
        origin: Option<Arc<Context>>,
        closure: impl FnOnce() -> T + Send + 'static,
    ) -> (Self, TaskRef)
    where
        T: 'static,
    {
        // SAFETY: nothing is borrowed.
        unsafe { Self::borrowing(kind, origin, closure) }
    }

    /// # Safety
    /// The task is done, and its outcome taken or abandoned, before what they borrow ends.
    #[inline]
    pub(crate) unsafe fn borrowing<F: FnOnce() -> T + Send>(
        kind: Kind,
        origin: Option<Arc<Context>>,
        closure: F,
    ) -> (Self, TaskRef) {
        let (state, vtable) = (AtomicUsize::new(2 * REFERENCE), Cell::<T, F>::VTABLE);
        // Built in place: a copy from the stack would stall on the stores that it reads.
        let cell = Box::write(
            Box::new_uninit(),
            Cell::<T, F> {
                front: Front {
                    header: Header { state, vtable, kind, origin, links: Mutex::default() },
                    outcome: UnsafeCell::new(MaybeUninit::uninit()),
                },
                closure: UnsafeCell::new(MaybeUninit::new(closure)),
            },
        );
        let header = NonNull::from(Box::leak(cell)).cast();
        (Self(TaskRef(header), PhantomData), TaskRef(header))
    }

    /// A task with no closure, which is done when its promise is settled.
    pub(super) fn pending(origin: Arc<Context>) -> (Self, Promise<T>)
    where
        T: 'static,
    {
        let (outcome, other) = Self::new(Kind::Fork, Some(origin), || unreachable!("claimed"));
        _ = other.claim();
        (outcome, Promise(Self(other, PhantomData)))
    }
}

impl<T> Outcome<T> {
    /// The outcome, unless the task is not done or its outcome is gone.
    pub(crate) fn take(&self) -> Option<Result<T, TaskError>> {
        let is_ours =
            self.0.is_done() && self.0.header().state.fetch_or(TAKEN, Relaxed) & TAKEN == 0;
        // SAFETY: `TAKEN` was set second, and by us.
        is_ours.then(|| unsafe { self.0.read_outcome() })
    }
}

/// The right to settle a task that has no closure.
pub(super) struct Promise<T>(Outcome<T>);

impl<T: Send> Promise<T> {
    pub(super) fn task(&self) -> &TaskRef {
        &self.0.0
    }

    /// The first outcome counts. Returns the panic, if any, of one that nobody will take.
    pub(super) fn settle(&self, outcome: Result<T, TaskError>) -> Option<Payload> {
        if self.task().header().state.fetch_or(SETTLED, Relaxed) & SETTLED != 0 {
            return orphan(outcome);
        }
        // SAFETY: the types match, and we have set `SETTLED`.
        unsafe { self.task().publish(MaybeUninit::new(outcome)) }
    }
}

/// The right to run or drop a task's closure.
#[must_use]
pub(crate) struct Claim<'task>(&'task TaskRef);

impl Claim<'_> {
    /// Runs the closure, or only drops it. Returns the task's panic if nobody will take it.
    pub(super) fn finish(self, run: bool) -> Option<Payload> {
        // SAFETY: a claim is made once.
        unsafe { (self.0.header().vtable.finish)(self.0, run) }
    }
}

impl TaskRef {
    #[inline]
    fn header(&self) -> &Header {
        // SAFETY: this reference keeps the cell alive.
        unsafe { self.0.as_ref() }
    }

    #[inline]
    fn has(&self, bit: usize) -> bool {
        self.header().state.load(Acquire) & bit != 0
    }

    #[inline]
    pub(crate) fn kind(&self) -> Kind {
        self.header().kind
    }

    /// The context of the work that made the task, unless it is detached.
    #[inline]
    pub(crate) fn origin(&self) -> Option<&Arc<Context>> {
        self.header().origin.as_ref()
    }

    pub(super) fn links<R>(&self, access: impl FnOnce(&mut Links) -> R) -> R {
        access(self.header().links.lock().get_or_insert_default())
    }

    /// What the task's descendants know of it, brought up to date.
    pub(super) fn standing(&self) -> Arc<Standing> {
        self.links(|links| {
            let standing = links.standing.get_or_insert_default();
            standing.cancelled.store(self.is_cancelled(), Relaxed);
            Arc::clone(standing)
        })
    }

    pub(crate) fn is_claimed(&self) -> bool {
        self.has(CLAIMED)
    }

    pub(crate) fn is_done(&self) -> bool {
        self.has(DONE)
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.has(CANCELLED)
    }

    /// Whether the outcome has been taken or given up.
    pub(crate) fn is_taken(&self) -> bool {
        self.has(TAKEN)
    }

    pub(crate) fn is_only_reference(&self) -> bool {
        self.header().state.load(Acquire) < 2 * REFERENCE
    }

    pub(super) fn claim(&self) -> Option<Claim<'_>> {
        (self.header().state.fetch_or(CLAIMED, Relaxed) & CLAIMED == 0).then_some(Claim(self))
    }

    /// Asks the task to stop. Returns whether it will never start, and the claim if that is new.
    pub(super) fn cancel(&self) -> (bool, Option<Claim<'_>>) {
        let cancel = |state| match state {
            _ if state & DONE != 0 => None,
            _ if state & CLAIMED != 0 => Some(state | CANCELLED),
            _ => Some(state | CANCELLED | CLAIMED | SKIPPED),
        };
        let (Ok(before) | Err(before)) = self.header().state.try_update(Relaxed, Relaxed, cancel);
        let is_ours = before & CLAIMED == 0;
        if !is_ours && before & DONE == 0 {
            self.standing();
        }
        (is_ours || before & SKIPPED != 0, is_ours.then_some(Claim(self)))
    }

    /// Gives up the outcome. Returns the task's panic if it has already ended with one.
    pub(crate) fn abandon(&self) -> Option<Payload> {
        let is_ours = !self.is_taken()
            && self.header().state.fetch_or(TAKEN, Acquire) & (DONE | TAKEN) == DONE;
        // SAFETY: `TAKEN` was set second, and by us.
        is_ours.then(|| unsafe { (self.header().vtable.discard)(self) })?
    }

    /// Has `waker` woken when the task is done, in place of the last. Check `is_done` afterwards.
    pub(super) fn subscribe(&self, waker: Waker) {
        // Dropping a waker is user code, which must run neither under the lock nor with the cell.
        let _unused = self
            .links(|links| if self.is_done() { Some(waker) } else { links.waker.replace(waker) });
    }

    /// # Safety
    /// `T` is the task's result type, and the caller is the one thread that settles it. The
    /// outcome is initialised; it is wrapped because what it borrows may end before this returns.
    unsafe fn publish<T>(&self, outcome: MaybeUninit<Result<T, TaskError>>) -> Option<Payload> {
        // SAFETY: nobody reads the outcome before `DONE`.
        unsafe { self.0.cast::<Front<T>>().as_ref().outcome.with_mut(|it| it.write(outcome)) };
        let is_ours = self.header().state.fetch_or(DONE, Release) & TAKEN != 0;
        let links = self.header().links.lock().take();
        if let Some(links) = links {
            if let Some(standing) = &links.standing {
                standing.cancelled.store(self.is_cancelled(), Relaxed);
                standing.done.store(true, Relaxed);
            }
            links.parkers.iter().for_each(|parker| parker.unpark());
            unwind::contain(|| links.waker.into_iter().for_each(Waker::wake));
        }
        // SAFETY: `DONE` was set second, and by us.
        is_ours.then(|| orphan(unsafe { self.read_outcome::<T>() }))?
    }

    /// # Safety
    /// `T` is the task's result type, and the outcome is present and belongs to the caller.
    unsafe fn read_outcome<T>(&self) -> Result<T, TaskError> {
        // SAFETY: the caller's promise.
        unsafe { self.0.cast::<Front<T>>().as_ref().outcome.with_mut(|it| it.read().assume_init()) }
    }
}

impl Clone for TaskRef {
    fn clone(&self) -> Self {
        // Each reference takes memory, but on 32 bits they could still outnumber the count.
        if self.header().state.fetch_add(REFERENCE, Relaxed) > usize::MAX / 2 {
            std::process::abort();
        }
        Self(self.0)
    }
}

impl Drop for TaskRef {
    #[inline]
    fn drop(&mut self) {
        if self.is_only_reference()
            || self.header().state.fetch_sub(REFERENCE, AcqRel) < 2 * REFERENCE
        {
            // SAFETY: this was the last reference.
            unsafe { (self.header().vtable.free)(self.0) }
        }
    }
}
