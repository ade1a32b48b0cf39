//! The libraries that are best at one kind of work.

use crate::workloads::Node;
use chili::Scope;
use fj_benches::harness::Side;
use voracious_radix_sort::{MtSortable, Voracious};

pub const CHILI: Side = Side::Peer("chili");
pub const VORACIOUS: Side = Side::Peer("voracious");

// chili's `join` hands its scope on, so it cannot share the others' source.
pub fn chili_fib(n: u64) -> u64 {
    fn fib(n: u64, scope: &mut Scope<'_>) -> u64 {
        if n < 2 {
            return n;
        }
        let (a, b) = scope.join(|scope| fib(n - 1, scope), |scope| fib(n - 2, scope));
        a + b
    }
    fib(n, &mut Scope::global())
}

pub fn chili_tree_sum(root: &Node) -> u64 {
    fn sum(node: &Node, scope: &mut Scope<'_>) -> u64 {
        let (left, right) = scope.join(
            |scope| node.left.as_deref().map_or(0, |child| sum(child, scope)),
            |scope| node.right.as_deref().map_or(0, |child| sum(child, scope)),
        );
        node.value + left + right
    }
    sum(root, &mut Scope::global())
}

/// Its multithreaded sort, which is unstable: equal integers cannot show that.
pub fn voracious_sort<T: MtSortable>(items: &mut [T]) {
    items.voracious_mt().sort();
}
