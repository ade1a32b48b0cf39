//! Users' own producers, even those that lie.

use fj_iter::plumbing::{Items, Producer};
use fj_iter::prelude::*;
use fj_tests::{Ledger, Tracked, in_each_pool, panic_message};

use crate::thefts::stall_sometimes;

/// Claims `len` items, but each piece of it yields `surplus` more.
struct Liar<'a> {
    start: usize,
    len: usize,
    surplus: isize,
    ledger: &'a Ledger,
}

impl Producer for Liar<'_> {
    type Item = Tracked<usize>;

    fn remaining(&self) -> usize {
        self.len
    }

    fn split_front(&mut self, count: usize) -> Self {
        let front = Self { len: count, ..*self };
        (self.start, self.len) = (self.start + count, self.len - count);
        front
    }

    fn into_items(self) -> impl Items<Item = Tracked<usize>> {
        stall_sometimes(self.start, 500);
        (0..self.len.saturating_add_signed(self.surplus)).map(|index| self.ledger.track(index))
    }
}

#[test]
fn a_wrong_length_never_overruns_or_leaves_a_hole() {
    in_each_pool(|_| {
        for len in [1, 300, 11_000] {
            let ledger = &Ledger::default();
            let collect =
                |surplus| Liar { start: 0, len, surplus, ledger }.collect::<Vec<_>>().len();
            assert!(panic_message(|| collect(3)).contains("more items than it promised"));
            assert!(panic_message(|| collect(-1)).contains("yielded fewer"));
            ledger.assert_each_dropped_once();
        }
    });
}
