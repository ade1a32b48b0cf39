//! A pool of N has N seats. A seat is a thread index, and the right to start others' work.
//!
//! A seat's word says whether it is occupied, and counts the threads that have lent it while they
//! wait for another pool. Only those who would otherwise wait may take a lent seat.
//!
//! A waiter joins the line, fences, and looks at the seats. A leaver vacates, fences, and looks at
//! the line. So one sees the other, and no wake-up is lost. Whoever leaves the line wakes the
//! next, in case a second seat came free meanwhile.

use crate::sys::park::Parker;
use crate::sys::spin::Spin;
use crate::sys::sync::{Acquire, AtomicUsize, Mutex, Relaxed, Release, SeqCst, fence};
use crossbeam_utils::CachePadded;
use std::collections::VecDeque;
use std::sync::Arc;

const OCCUPIED: usize = 1;
const LENDER: usize = 2;

pub(crate) struct Seats {
    seats: Box<[CachePadded<AtomicUsize>]>,
    line: Mutex<VecDeque<Arc<Parker>>>,
    line_length: AtomicUsize,
}

impl Seats {
    pub(super) fn new(count: usize) -> Self {
        let seats = (0..count).map(|_| CachePadded::new(AtomicUsize::new(0))).collect();
        Self { seats, line: Mutex::default(), line_length: AtomicUsize::new(0) }
    }

    #[inline]
    pub(super) fn count(&self) -> usize {
        self.seats.len()
    }

    pub(super) fn occupied(&self) -> usize {
        self.words().filter(|word| word & OCCUPIED != 0).count()
    }

    pub(crate) fn any_lent(&self) -> bool {
        self.words().any(|word| word >= LENDER)
    }

    fn words(&self) -> impl Iterator<Item = usize> {
        self.seats.iter().map(|seat| seat.load(Relaxed))
    }

    #[inline]
    pub(crate) fn are_awaited(&self) -> bool {
        self.line_length.load(Relaxed) > 0
    }

    /// Whether `try_take` would succeed more than `taken` times.
    pub(super) fn free_beyond(&self, taken: usize) -> bool {
        !self.are_awaited() && self.words().filter(|&word| word == 0).nth(taken).is_some()
    }

    pub(super) fn any_vacant(&self) -> bool {
        self.words().any(|word| word & OCCUPIED == 0)
    }

    /// Takes a seat that is neither occupied, lent nor waited for.
    #[inline]
    pub(crate) fn try_take(&self, preferred: usize) -> Option<usize> {
        if self.are_awaited() { None } else { self.take_if(preferred, |word| word == 0) }
    }

    /// Takes any seat that is not occupied.
    #[inline]
    pub(crate) fn try_borrow(&self, preferred: usize) -> Option<usize> {
        self.take_if(preferred, |word| word & OCCUPIED == 0)
    }

    #[inline]
    fn take_if(&self, preferred: usize, suits: impl Fn(usize) -> bool) -> Option<usize> {
        super::around(preferred, self.count()).find(|&seat| {
            let occupy = |word| suits(word).then_some(word | OCCUPIED);
            // Acquire, so that data indexed by the seat passes from one holder to the next.
            self.seats[seat].try_update(Acquire, Relaxed, occupy).is_ok()
        })
    }

    /// Waits in line for any seat, or until `give_up`. Whoever causes that unparks `parker`.
    pub(super) fn wait(
        &self,
        preferred: usize,
        parker: &Arc<Parker>,
        give_up: &dyn Fn() -> bool,
    ) -> Option<usize> {
        self.change_line(|line| line.push_back(Arc::clone(parker)));
        let mut spin = Spin::glance();
        let seat = loop {
            match self.try_borrow(preferred) {
                None if give_up() => break None,
                None if spin.pause(|| false) => {}
                None => parker.park(None),
                seat => break seat,
            }
        };
        self.change_line(|line| line.retain(|waiter| !Arc::ptr_eq(waiter, parker)));
        if self.any_vacant() {
            self.wake_line();
        }
        seat
    }

    fn change_line(&self, change: impl FnOnce(&mut VecDeque<Arc<Parker>>)) {
        let mut line = self.line.lock();
        change(&mut line);
        self.line_length.store(line.len(), Relaxed);
        drop(line);
        fence(SeqCst);
    }

    #[inline]
    pub(crate) fn release(&self, seat: usize) {
        self.seats[seat].fetch_sub(OCCUPIED, Release);
        self.wake_line();
    }

    pub(crate) fn lend(&self, seat: usize) {
        self.seats[seat].fetch_add(LENDER - OCCUPIED, Release);
        self.wake_line();
    }

    /// Ends a loan without sitting down again.
    pub(crate) fn abandon(&self, seat: usize) {
        self.seats[seat].fetch_sub(LENDER, Relaxed);
        fence(SeqCst);
    }

    /// Ends a loan. Returns false if a borrower occupies the seat, and so now keeps it.
    pub(crate) fn reclaim(&self, seat: usize) -> bool {
        let occupy = |word| Some((word - LENDER) | OCCUPIED);
        self.seats[seat].try_update(Acquire, Relaxed, occupy).is_ok_and(|word| word & OCCUPIED == 0)
    }

    #[inline]
    fn wake_line(&self) {
        fence(SeqCst);
        if self.are_awaited() {
            let first = self.line.lock().front().cloned();
            first.inspect(|parker| parker.unpark());
        }
    }
}
