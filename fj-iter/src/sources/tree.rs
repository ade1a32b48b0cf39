//! Walks of trees that a closure describes.

use std::fmt;

use crate::ParallelIterator;
use crate::driver::drive_on_demand;
use crate::plumbing::{Consumer, Place, RunOf, Splittable};

/// The iterator of [`walk_tree`].
pub type WalkTree<S, B> = Walk<S, B, true>;
/// The iterator of [`walk_tree_prefix`].
pub type WalkTreePrefix<S, B> = Walk<S, B, true>;
/// The iterator of [`walk_tree_postfix`].
pub type WalkTreePostfix<S, B> = Walk<S, B, false>;

/// `root` and all its descendants, in an unspecified order.
///
/// ```
/// # use fj_iter::prelude::*;
/// let nodes = fj_iter::walk_tree(1, |&n| (2 * n..2 * n + 2).filter(|&child| child < 8));
/// assert_eq!(nodes.sum::<i32>(), 28);
/// ```
pub fn walk_tree<S, B, I>(root: S, children_of: B) -> WalkTree<S, B>
where
    S: Send,
    B: Fn(&S) -> I + Send + Sync,
    I: IntoIterator<Item = S, IntoIter: DoubleEndedIterator>,
{
    Walk { root, children_of }
}

/// `root` and all its descendants, depth first, each before its children.
///
/// ```
/// # use fj_iter::prelude::*;
/// let nodes = fj_iter::walk_tree_prefix(1, |&n| (2 * n..2 * n + 2).filter(|&child| child < 8));
/// assert_eq!(nodes.collect::<Vec<_>>(), [1, 2, 4, 5, 3, 6, 7]);
/// ```
pub fn walk_tree_prefix<S, B, I>(root: S, children_of: B) -> WalkTreePrefix<S, B>
where
    S: Send,
    B: Fn(&S) -> I + Send + Sync,
    I: IntoIterator<Item = S, IntoIter: DoubleEndedIterator>,
{
    Walk { root, children_of }
}

/// `root` and all its descendants, depth first, each after its children.
///
/// ```
/// # use fj_iter::prelude::*;
/// let nodes = fj_iter::walk_tree_postfix(1, |&n| (2 * n..2 * n + 2).filter(|&child| child < 8));
/// assert_eq!(nodes.collect::<Vec<_>>(), [4, 5, 2, 6, 7, 3, 1]);
/// ```
pub fn walk_tree_postfix<S, B, I>(root: S, children_of: B) -> WalkTreePostfix<S, B>
where
    S: Send,
    B: Fn(&S) -> I + Send + Sync,
    I: IntoIterator<Item = S>,
{
    Walk { root, children_of }
}

/// A depth-first walk. The depth of the tree costs heap, not stack.
#[derive(Clone)]
#[must_use = "parallel iterators do nothing until they are consumed"]
pub struct Walk<S, B, const PARENTS_FIRST: bool> {
    root: S,
    children_of: B,
}

impl<S: fmt::Debug, B, const PARENTS_FIRST: bool> fmt::Debug for Walk<S, B, PARENTS_FIRST> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Walk").field("root", &self.root).finish_non_exhaustive()
    }
}

impl<S, B, I> ParallelIterator for WalkTreePrefix<S, B>
where
    S: Send,
    B: Fn(&S) -> I + Send + Sync,
    I: IntoIterator<Item = S, IntoIter: DoubleEndedIterator>,
{
    type Item = S;

    fn drive<C: Consumer<S>>(self, consumer: &C, run: RunOf<C, S>, place: Place) -> RunOf<C, S> {
        let Self { root, children_of } = self;
        walk(
            root,
            consumer,
            run,
            place,
            #[inline(always)]
            |node, steps| {
                children_of(&node).into_iter().rev().for_each(|it| steps.push(Step::Subtree(it)));
                Some(node)
            },
        )
    }
}

impl<S, B, I> ParallelIterator for WalkTreePostfix<S, B>
where
    S: Send,
    B: Fn(&S) -> I + Send + Sync,
    I: IntoIterator<Item = S>,
{
    type Item = S;

    fn drive<C: Consumer<S>>(self, consumer: &C, run: RunOf<C, S>, place: Place) -> RunOf<C, S> {
        let Self { root, children_of } = self;
        walk(
            root,
            consumer,
            run,
            place,
            #[inline(always)]
            |node, steps| {
                let mut children = children_of(&node).into_iter();
                let Some(first) = children.next() else { return Some(node) };
                steps.push(Step::Node(node));
                // The first child stays out of the reversal, which a binary tree then never needs.
                let start = steps.len();
                for child in children {
                    steps.push(Step::Subtree(child));
                }
                if steps.len() > start + 1 {
                    steps[start..].reverse();
                }
                steps.push(Step::Subtree(first));
                None
            },
        )
    }
}

fn walk<S: Send, C: Consumer<S>>(
    root: S,
    consumer: &C,
    run: RunOf<C, S>,
    place: Place,
    open: impl Fn(S, &mut Vec<Step<S>>) -> Option<S> + Sync,
) -> RunOf<C, S> {
    drive_on_demand(Agenda { steps: vec![Step::Subtree(root)], open: &open }, consumer, run, place)
}

enum Step<S> {
    /// A node and all its descendants.
    Subtree(S),
    /// A node whose children have steps of their own.
    Node(S),
}

/// What is left of a walk, with the next step last.
struct Agenda<'a, S, O> {
    steps: Vec<Step<S>>,
    /// Adds the steps of a subtree. Returns its root instead, if that comes before them all.
    open: &'a O,
}

impl<S, O> Agenda<'_, S, O> {
    fn subtrees(&self) -> impl Iterator<Item = usize> {
        (0..self.steps.len()).filter(|&index| matches!(self.steps[index], Step::Subtree(_)))
    }
}

impl<S: Send, O: Fn(S, &mut Vec<Step<S>>) -> Option<S> + Sync> Splittable for Agenda<'_, S, O> {
    type Item = S;

    /// Shares out the subtrees, which hold most of the work, after opening a lone one.
    fn split(mut self) -> (Self, Option<Self>) {
        let lone = self.subtrees().next().filter(|_| self.subtrees().count() == 1);
        if let Some(index) = lone {
            let earlier = self.steps.split_off(index + 1);
            if let Some(Step::Subtree(node)) = self.steps.pop() {
                let parent = (self.open)(node, &mut self.steps);
                self.steps.extend(parent.map(Step::Node));
            }
            self.steps.extend(earlier);
        }
        let middle = match self.subtrees().count() {
            0 | 1 => self.steps.len() / 2,
            count => self.subtrees().nth(count / 2).expect("fewer than were counted"),
        };
        if middle == 0 {
            return (self, None);
        }
        (Self { steps: self.steps.split_off(middle), open: self.open }, Some(self))
    }

    fn into_items(self) -> impl Iterator<Item = S> {
        self
    }
}

impl<S, O: Fn(S, &mut Vec<Step<S>>) -> Option<S>> Iterator for Agenda<'_, S, O> {
    type Item = S;

    #[inline(always)]
    fn next(&mut self) -> Option<S> {
        loop {
            let next = match self.steps.pop()? {
                Step::Node(node) => Some(node),
                Step::Subtree(node) => (self.open)(node, &mut self.steps),
            };
            if next.is_some() {
                return next;
            }
        }
    }
}
