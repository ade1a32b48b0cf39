//! Puts a thread to sleep until another wakes it.
//!
//! `std::thread::park` would swallow wake-ups meant for an executor that shares the thread.

use super::sync::{Condvar, Mutex};
use std::sync::PoisonError;
use std::time::Duration;

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Running,
    Parked,
    Woken,
}

/// A wake-up is kept until the next `park`, and `park` may return for no reason.
#[derive(Default)]
pub(crate) struct Parker {
    state: Mutex<State>,
    woken: Condvar,
}

impl Parker {
    pub(crate) fn park(&self, timeout: Option<Duration>) {
        let mut state = self.state.lock();
        if *state != State::Woken {
            *state = State::Parked;
            state = match timeout {
                #[cfg(loom)]
                Some(_) => {
                    // Loom's timeouts never expire, so a nap is a turn for the other threads.
                    drop(state);
                    loom::thread::yield_now();
                    self.state.lock()
                }
                #[cfg(not(loom))]
                Some(timeout) => {
                    let result = self.woken.wait_timeout(state, timeout);
                    result.unwrap_or_else(PoisonError::into_inner).0
                }
                None => self.woken.wait(state).unwrap_or_else(PoisonError::into_inner),
            };
        }
        *state = State::Running;
    }

    pub(crate) fn unpark(&self) {
        let before = std::mem::replace(&mut *self.state.lock(), State::Woken);
        if before == State::Parked {
            self.woken.notify_one();
        }
    }
}
