//! Scopes with rayon's one lifetime.
//!
//! fj's scope has two: that of the call, and that of what its tasks borrow. Here the first is
//! hidden, which is safe because a scope is only ever lent to closures that take any lifetime.
#![allow(unsafe_code)]

use crate::BroadcastContext;
use fj_core::{Order, Pool, plumbing};
use std::ptr;

/// Starts tasks that may borrow what outlives `'scope`. A thread runs its newest task first.
#[derive(Debug)]
#[repr(transparent)]
pub struct Scope<'scope>(fj_core::Scope<'scope, 'scope>);

/// A [`Scope`] in which a thread runs its oldest task first.
#[derive(Debug)]
#[repr(transparent)]
pub struct ScopeFifo<'scope>(Scope<'scope>);

impl<'scope> Scope<'scope> {
    fn wrap<'call>(scope: &'call fj_core::Scope<'_, 'scope>) -> &'call Self {
        // SAFETY: the wrapper is transparent. It accepts only tasks that outlive `'scope`, which
        // outlives the hidden lifetime.
        unsafe { &*ptr::from_ref(scope).cast() }
    }

    /// Starts a task, which gets the scope to start more.
    #[inline]
    pub fn spawn<BODY>(&self, body: BODY)
    where
        BODY: FnOnce(&Scope<'scope>) + Send + 'scope,
    {
        // SAFETY: the longer borrow reaches only the task, which ends before the scope does and
        // cannot keep it.
        let scope: &'scope fj_core::Scope<'scope, 'scope> = unsafe { &*ptr::from_ref(&self.0) };
        scope.spawn(move |scope| body(Self::wrap(scope)));
    }

    /// Starts a task on each thread of the pool.
    pub fn spawn_broadcast<BODY>(&self, body: BODY)
    where
        BODY: Fn(&Scope<'scope>, BroadcastContext<'_>) + Send + Sync + 'scope,
    {
        self.spawn(move |scope| _ = crate::broadcast(|context| body(scope, context)));
    }
}

impl<'scope> ScopeFifo<'scope> {
    fn wrap<'call>(scope: &'call Scope<'scope>) -> &'call Self {
        // SAFETY: the wrapper is transparent.
        unsafe { &*ptr::from_ref(scope).cast() }
    }

    /// Starts a task, which gets the scope to start more.
    #[inline]
    pub fn spawn_fifo<BODY>(&self, body: BODY)
    where
        BODY: FnOnce(&ScopeFifo<'scope>) + Send + 'scope,
    {
        self.0.spawn(move |scope| body(Self::wrap(scope)));
    }

    /// Starts a task on each thread of the pool.
    pub fn spawn_broadcast<BODY>(&self, body: BODY)
    where
        BODY: Fn(&ScopeFifo<'scope>, BroadcastContext<'_>) + Send + Sync + 'scope,
    {
        self.0.spawn_broadcast(move |scope, context| body(Self::wrap(scope), context));
    }
}

/// Runs `op` in the current pool, and returns when it and all its tasks have ended.
///
/// # Panics
/// If `op` or a task panics, once all tasks have run.
pub fn scope<'scope, OP, R>(op: OP) -> R
where
    OP: FnOnce(&Scope<'scope>) -> R + Send,
    R: Send,
{
    plumbing::ordered_scope(Order::Lifo, |scope| op(Scope::wrap(scope)))
}

/// [`scope`], in which each thread runs its tasks in the order in which it spawned them.
pub fn scope_fifo<'scope, OP, R>(op: OP) -> R
where
    OP: FnOnce(&ScopeFifo<'scope>) -> R + Send,
    R: Send,
{
    plumbing::ordered_scope(Order::Fifo, |scope| op(ScopeFifo::wrap(Scope::wrap(scope))))
}

/// [`scope`], where `op` stays on the calling thread. Called from outside the pool, it may block
/// on its own tasks.
pub fn in_place_scope<'scope, OP, R>(op: OP) -> R
where
    OP: FnOnce(&Scope<'scope>) -> R,
{
    in_place(None, op)
}

/// [`in_place_scope`] with the order of [`scope_fifo`].
pub fn in_place_scope_fifo<'scope, OP, R>(op: OP) -> R
where
    OP: FnOnce(&ScopeFifo<'scope>) -> R,
{
    in_place_fifo(None, op)
}

pub(crate) fn in_place<'scope, R>(pool: Option<&Pool>, op: impl FnOnce(&Scope<'scope>) -> R) -> R {
    plumbing::in_place_scope(pool, Order::Lifo, |scope| op(Scope::wrap(scope)))
}

pub(crate) fn in_place_fifo<'scope, R>(
    pool: Option<&Pool>,
    op: impl FnOnce(&ScopeFifo<'scope>) -> R,
) -> R {
    plumbing::in_place_scope(pool, Order::Fifo, |scope| op(ScopeFifo::wrap(Scope::wrap(scope))))
}
