//! A scan that reads memory once, and in which no thread waits for another.
//!
//! Threads take blocks in order, and publish each block's total. One turn later, a thread works out
//! that block's carry from what earlier blocks have published, and finishes it while it is still in
//! the cache: the decoupled look-back of Merrill and Garland (2016). If an earlier total is missing,
//! the block waits and the thread takes another. Blocks that still wait at the end are finished in a
//! second pass, by which time every total is known.
//!
//! A carry is always the left fold of the totals before it, wherever the look-back ends, so the
//! result does not depend on timing.

use std::collections::VecDeque;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};

use fj_core::plumbing::{Claims, divide};

use crate::blocks::for_each_block;

/// The steps of one kind of scan.
pub(super) trait Passes<T>: Sync {
    /// A block's total. This may also do the part of the scan that needs no carry.
    fn total(&self, block: &mut [T]) -> T;

    /// The total of two adjacent totals.
    fn combine(&self, left: T, right: T) -> T;

    /// Completes a block, given the total of all before it, if there is any.
    fn finish(&self, block: &mut [T], carry: Option<T>);

    /// Finishes one block and totals a later one, which is no longer. Done in one loop, the work on
    /// the cached block hides the wait for the fresh one.
    fn finish_and_total(&self, cached: &mut [T], carry: Option<T>, fresh: &mut [T]) -> T {
        self.finish(cached, carry);
        self.total(fresh)
    }
}

/// Scans `items`, which are not empty, and returns their total.
pub(super) fn scan_in_blocks<T: Clone + Send + Sync>(
    items: &mut [T],
    block_len: usize,
    passes: &impl Passes<T>,
) -> T {
    let chain = Chain::new(items, block_len, |left, right| passes.combine(left, right));
    let finish_ready = |waiting: &mut _| {
        while let Some((block, carry)) = chain.pop_ready(waiting) {
            passes.finish(block, carry);
        }
    };
    // A turn is the right to take whichever block is next.
    let take_turns = |mut turns: Claims<'_, _>| {
        let mut waiting = VecDeque::new();
        while turns.next_item().is_some() {
            let fresh = chain.take_block();
            let total = match chain.pop_ready(&mut waiting) {
                Some((cached, carry)) => passes.finish_and_total(cached, carry, fresh.items),
                None => passes.total(fresh.items),
            };
            chain.links[fresh.index].total.get_or_init(|| total);
            finish_ready(&mut waiting);
            waiting.push_back(fresh);
        }
        finish_ready(&mut waiting);
        waiting
    };
    let mut waiting = divide(0..chain.links.len(), 1, take_turns, |mut left, right| {
        left.extend(right);
        left
    });
    for_each_block(waiting.make_contiguous(), 1, |blocks| {
        for block in blocks {
            passes.finish(block.items, chain.carry_into(block.index).expect("all totals are in"));
        }
    });
    chain.grand_total()
}

struct Block<'a, T> {
    index: usize,
    items: &'a mut [T],
}

/// What is known of one block.
struct Link<'a, T> {
    /// Locked once, by the thread that takes the block.
    items: Mutex<&'a mut [T]>,
    total: OnceLock<T>,
    /// The total of this block and all before it.
    running_total: OnceLock<T>,
}

struct Chain<'a, T, Combine> {
    links: Vec<Link<'a, T>>,
    next: AtomicUsize,
    combine: Combine,
}

/// An earlier block has not published its total yet.
#[derive(Debug)]
struct NotReady;

impl<'a, T: Clone, Combine: Fn(T, T) -> T> Chain<'a, T, Combine> {
    fn new(items: &'a mut [T], block_len: usize, combine: Combine) -> Self {
        let link = |items| Link {
            items: Mutex::new(items),
            total: OnceLock::new(),
            running_total: OnceLock::new(),
        };
        let links = items.chunks_mut(block_len).map(link).collect();
        Self { links, next: AtomicUsize::new(0), combine }
    }

    fn take_block(&self) -> Block<'a, T> {
        // The counter only deals out numbers; the mutex hands over the items.
        let index = self.next.fetch_add(1, Relaxed);
        let mut items = self.links[index].items.lock().expect("nothing panics under this lock");
        Block { index, items: std::mem::take(&mut *items) }
    }

    /// Removes the oldest of a thread's waiting blocks, with its carry, if that is known by now.
    fn pop_ready(&self, waiting: &mut VecDeque<Block<'a, T>>) -> Option<(&'a mut [T], Option<T>)> {
        let carry = self.carry_into(waiting.front()?.index).ok()?;
        Some((waiting.pop_front()?.items, carry))
    }

    /// The total of the blocks before `index`. Publishes that block's running total on the way.
    fn carry_into(&self, index: usize) -> Result<Option<T>, NotReady> {
        let mut start = index;
        let mut carry = None;
        for link in self.links[..index].iter().rev() {
            if let Some(running_total) = link.running_total.get() {
                carry = Some(running_total.clone());
                break;
            }
            link.total.get().ok_or(NotReady)?;
            start -= 1;
        }
        let carry = self.links[start..index]
            .iter()
            .fold(carry, |carry, link| Some(self.carry_past(link, carry)));
        let link = &self.links[index];
        link.running_total.get_or_init(|| self.carry_past(link, carry.clone()));
        Ok(carry)
    }

    fn carry_past(&self, link: &Link<'a, T>, carry: Option<T>) -> T {
        let total = link.total.get().expect("the look-back saw it").clone();
        match carry {
            Some(carry) => (self.combine)(carry, total),
            None => total,
        }
    }

    fn grand_total(&self) -> T {
        let last = self.links.last().and_then(|link| link.running_total.get());
        last.expect("there is a block, and all are finished").clone()
    }
}
