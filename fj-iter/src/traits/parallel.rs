//! The methods of every parallel iterator. Each names the adaptor or consumer that does the work.

use std::cmp::Ordering;
use std::collections::{HashMap, LinkedList};
use std::hash::Hash;
use std::iter::{Product, Sum};
use std::ops::ControlFlow;

use either::Either;

use super::fallible::Try;
use crate::adaptors::seed::Template;
use crate::adaptors::*;
use crate::collections::pair::extended;
use crate::collections::vec::Pieces;
use crate::consumers::{by_key, count, find, for_each, ordered, reduce, sum, try_reduce};
use crate::plumbing::{Consumer, Feed, Place, RunOf, consume, no_feed};
use crate::{FromParallelIterator, IntoParallelIterator, ParallelExtend};

/// An iterator whose items may be processed on several threads.
///
/// Closures run in no particular order, but results are those of the serial order unless a method's
/// name says `any`. After a panic, a failure or a hit, the other threads finish only the block of
/// items that they hold, and a panic reaches the caller once they all have.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a parallel iterator",
    note = "a collection becomes one with `.fj_par_iter()`, and a serial iterator with `.fj_par_bridge()`"
)]
pub trait ParallelIterator: Sized + Send {
    /// What the iterator yields.
    type Item: Send;

    // One item for each.

    /// Applies `f` to each item.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = (1..5).into_fj_par_iter().map(|x| x * x).collect();
    /// assert_eq!(v, [1, 4, 9, 16]);
    /// ```
    fn map<F, R>(self, f: F) -> Map<Self, F>
    where
        F: Fn(Self::Item) -> R + Sync + Send,
        R: Send,
    {
        Map::new(self, map::Call(f))
    }

    /// [`map`](Self::map) with a mutable clone of `init`. A new clone is made only where work is
    /// stolen.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let (sender, receiver) = std::sync::mpsc::channel();
    /// let sent = (1..5).into_fj_par_iter().map_with(sender, |sender, x| sender.send(x)).count();
    /// assert_eq!(receiver.iter().count(), sent);
    /// ```
    fn map_with<F, T, R>(self, init: T, f: F) -> MapWith<Self, T, F>
    where
        F: Fn(&mut T, Self::Item) -> R + Sync + Send,
        T: Send + Clone,
        R: Send,
    {
        Mapped::new(self, map_init::CallWith { seed: Template::new(init), f })
    }

    /// [`map`](Self::map) with a mutable value from `init`, which need not be `Send`. A new one is
    /// made only where work is stolen.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let digits = (8..12).into_fj_par_iter().map_init(String::new, |text, x| {
    ///     text.clear();
    ///     std::fmt::write(text, format_args!("{x}")).unwrap();
    ///     text.len()
    /// });
    /// assert_eq!(digits.sum::<usize>(), 6);
    /// ```
    fn map_init<F, INIT, T, R>(self, init: INIT, f: F) -> MapInit<Self, INIT, F>
    where
        F: Fn(&mut T, Self::Item) -> R + Sync + Send,
        INIT: Fn() -> T + Sync + Send,
        R: Send,
    {
        Mapped::new(self, map_init::CallWith { seed: init, f })
    }

    /// [`map_init`](Self::map_init) for a value that is dear to make: each thread makes at most
    /// one, however often work is stolen.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let digits = (8..12).into_fj_par_iter().map_scratch(String::new, |text, x| {
    ///     text.clear();
    ///     std::fmt::write(text, format_args!("{x}")).unwrap();
    ///     text.len()
    /// });
    /// assert_eq!(digits.sum::<usize>(), 6);
    /// ```
    fn map_scratch<F, INIT, T, R>(self, init: INIT, f: F) -> MapScratch<Self, T, INIT, F>
    where
        F: Fn(&mut T, Self::Item) -> R + Sync + Send,
        INIT: Fn() -> T + Sync + Send,
        T: Send,
        R: Send,
    {
        Mapped::new(self, map_scratch::CallWithScratch::new(init, f))
    }

    /// Clones the value behind each reference.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let names = vec![String::from("a"), String::from("b")];
    /// assert_eq!(names.fj_par_iter().cloned().collect::<Vec<String>>(), names);
    /// ```
    fn cloned<'a, T>(self) -> Cloned<Self>
    where
        T: 'a + Clone + Send,
        Self: ParallelIterator<Item = &'a T>,
    {
        Mapped::new(self, cloned::Cloning)
    }

    /// Copies the value behind each reference.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!(vec![1, 3, 2].fj_par_iter().copied().max(), Some(3));
    /// ```
    fn copied<'a, T>(self) -> Copied<Self>
    where
        T: 'a + Copy + Send,
        Self: ParallelIterator<Item = &'a T>,
    {
        Mapped::new(self, cloned::Copying)
    }

    /// Shows each item to `f` as it passes.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let total: i32 = (1..5).into_fj_par_iter().inspect(|x| println!("adding {x}")).sum();
    /// assert_eq!(total, 10);
    /// ```
    fn inspect<F>(self, f: F) -> Inspect<Self, F>
    where
        F: Fn(&Self::Item) + Sync + Send,
    {
        Mapped::new(self, inspect::Look(f))
    }

    /// Lets `f` change each item as it passes.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = (1..5).into_fj_par_iter().update(|x| *x *= 2).collect();
    /// assert_eq!(v, [2, 4, 6, 8]);
    /// ```
    fn update<F>(self, f: F) -> Update<Self, F>
    where
        F: Fn(&mut Self::Item) + Sync + Send,
    {
        Mapped::new(self, inspect::Touch(f))
    }

    /// Changes nothing, because every loop stops promptly after a panic. It exists for code that
    /// was written for rayon.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!((1..5).into_fj_par_iter().panic_fuse().count(), 4);
    /// ```
    fn panic_fuse(self) -> PanicFuse<Self> {
        Mapped::new(self, map::Unchanged)
    }

    /// The running totals by an associative `op`, each of which includes its own item.
    ///
    /// Unlike other adaptors it runs the pipeline before it at once, and holds the totals in
    /// memory. Rounded totals have the same bits at every thread count.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = (1..5).into_fj_par_iter().prefix_scan(|| 0, |a, b| a + b).collect();
    /// assert_eq!(v, [1, 3, 6, 10]);
    /// ```
    fn prefix_scan<OP, ID>(self, identity: ID, op: OP) -> PrefixScan<Self::Item>
    where
        OP: Fn(Self::Item, Self::Item) -> Self::Item + Sync + Send,
        ID: Fn() -> Self::Item + Sync + Send,
        Self::Item: Clone,
    {
        let mut values: Vec<_> = self.collect();
        prefix_scan::scan(&mut values, identity(), op);
        values.into_par_iter()
    }

    // Fewer items.

    /// Keeps the items for which `keep` holds.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = (1..5).into_fj_par_iter().filter(|x| x % 2 == 0).collect();
    /// assert_eq!(v, [2, 4]);
    /// ```
    fn filter<P>(self, keep: P) -> Filter<Self, P>
    where
        P: Fn(&Self::Item) -> bool + Sync + Send,
    {
        Staged::sifting(self, filter::Keep(keep))
    }

    /// Applies `f` to each item, and keeps what is `Some`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let words = vec!["1", "x", "3"];
    /// let total: i32 = words.fj_par_iter().filter_map(|word| word.parse::<i32>().ok()).sum();
    /// assert_eq!(total, 4);
    /// ```
    fn filter_map<F, R>(self, f: F) -> FilterMap<Self, F>
    where
        F: Fn(Self::Item) -> Option<R> + Sync + Send,
        R: Send,
    {
        Staged::sifting(self, map::Call(f))
    }

    /// Unwraps items until some thread meets a `None`. Items on either side of it may be missing or
    /// present.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<u8> = (0..1000).into_fj_par_iter().map(|x| x.try_into().ok()).while_some().collect();
    /// assert!(v.len() <= 256);
    /// ```
    fn while_some<T>(self) -> WhileSome<Self>
    where
        Self: ParallelIterator<Item = Option<T>>,
        T: Send,
    {
        Staged::new(self, take_while::UntilNone::new(map::Unchanged))
    }

    /// Keeps whichever `count` items are reached first, in their order.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!((0..u64::MAX).into_fj_par_iter().take_any(5).count(), 5);
    /// ```
    fn take_any(self, count: usize) -> TakeAny<Self> {
        Staged::new(self, take_any::Taking(take_any::Quota::new(count)))
    }

    /// Drops whichever `count` items are reached first.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!((0..100).into_fj_par_iter().skip_any(5).count(), 95);
    /// ```
    fn skip_any(self, count: usize) -> SkipAny<Self> {
        Staged::new(self, take_any::Skipping(take_any::Quota::new(count)))
    }

    /// Keeps items until `keep` fails on some thread.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert!((0..100).into_fj_par_iter().take_any_while(|&x| x < 10).all(|x| x < 10));
    /// ```
    fn take_any_while<P>(self, keep: P) -> TakeAnyWhile<Self, P>
    where
        P: Fn(&Self::Item) -> bool + Sync + Send,
    {
        Staged::new(self, take_while::UntilNone::new(filter::Keep(keep)))
    }

    /// Drops items until `skip` fails on some thread.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert!((0..100).into_fj_par_iter().skip_any_while(|&x| x < 10).count() >= 90);
    /// ```
    fn skip_any_while<P>(self, skip: P) -> SkipAnyWhile<Self, P>
    where
        P: Fn(&Self::Item) -> bool + Sync + Send,
    {
        Staged::new(self, take_while::SkipWhile::new(skip))
    }

    /// Folds each thread's stretch of adjacent items, and yields the totals in order. There is one
    /// total unless work is stolen, so a [`reduce`](Self::reduce) or [`sum`](Self::sum) usually
    /// follows.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let letters = ('a'..'e').into_fj_par_iter().fold(String::new, |mut text, letter| {
    ///     text.push(letter);
    ///     text
    /// });
    /// assert_eq!(letters.reduce(String::new, |a, b| a + &b), "abcd");
    /// ```
    fn fold<T, ID, F>(self, identity: ID, op: F) -> Fold<Self, ID, F>
    where
        F: Fn(T, Self::Item) -> T + Sync + Send,
        ID: Fn() -> T + Sync + Send,
        T: Send,
    {
        Fold::new(self, identity, op)
    }

    /// [`fold`](Self::fold) from clones of `init`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!((1..5).into_fj_par_iter().fold_with(0, |sum, x| sum + x).sum::<i32>(), 10);
    /// ```
    fn fold_with<F, T>(self, init: T, op: F) -> FoldWith<Self, T, F>
    where
        F: Fn(T, Self::Item) -> T + Sync + Send,
        T: Send + Clone,
    {
        Fold::new(self, Template::new(init), op)
    }

    /// [`fold`](Self::fold) by an operator that may fail. A failure ends its stretch, and is
    /// yielded in place of the total.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let totals = (1..5_u8).into_fj_par_iter().try_fold(|| 0, u8::checked_add);
    /// assert_eq!(totals.try_reduce(|| 0, u8::checked_add), Some(10));
    /// ```
    fn try_fold<T, R, ID, F>(self, identity: ID, op: F) -> TryFold<Self, R, ID, F>
    where
        F: Fn(T, Self::Item) -> R + Sync + Send,
        ID: Fn() -> T + Sync + Send,
        R: Try<Output = T> + Send,
    {
        TryFold::new(self, identity, op)
    }

    /// [`try_fold`](Self::try_fold) from clones of `init`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let totals = (1..50_u8).into_fj_par_iter().try_fold_with(0, u8::checked_add);
    /// assert_eq!(totals.try_reduce(|| 0, u8::checked_add), None);
    /// ```
    fn try_fold_with<F, T, R>(self, init: T, op: F) -> TryFoldWith<Self, R, F>
    where
        F: Fn(T, Self::Item) -> R + Sync + Send,
        R: Try<Output = T> + Send,
        T: Clone + Send,
    {
        TryFold::new(self, Template::new(init), op)
    }

    // More items.

    /// Replaces each item by the items of a parallel iterator.
    ///
    /// The inner loops can be stolen from too, except those of at most 32 items within an outer
    /// loop of hundreds of items a thread.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = (1..4).into_fj_par_iter().flat_map(|x| 0..x).collect();
    /// assert_eq!(v, [0, 0, 1, 0, 1, 2]);
    /// ```
    fn flat_map<F, PI>(self, f: F) -> FlatMap<Self, F>
    where
        F: Fn(Self::Item) -> PI + Sync + Send,
        PI: IntoParallelIterator,
    {
        Nested { base: self, step: map::Call(f) }
    }

    /// Replaces each item by the items of a serial iterator, which need not be `Send`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let words = vec!["ab", "c"];
    /// let v: Vec<_> = words.fj_par_iter().flat_map_iter(|word| word.chars()).collect();
    /// assert_eq!(v, ['a', 'b', 'c']);
    /// ```
    fn flat_map_iter<F, SI>(self, f: F) -> FlatMapIter<Self, F>
    where
        F: Fn(Self::Item) -> SI + Sync + Send,
        SI: IntoIterator<Item: Send>,
    {
        Staged::new(self, flat_map_iter::Spread::new(map::Call(f)))
    }

    /// Iterates over each item in parallel, as [`flat_map`](Self::flat_map) does.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = vec![vec![1, 2], vec![3]].into_fj_par_iter().flatten().collect();
    /// assert_eq!(v, [1, 2, 3]);
    /// ```
    fn flatten(self) -> Flatten<Self>
    where
        Self::Item: IntoParallelIterator,
    {
        Nested { base: self, step: map::Unchanged }
    }

    /// Iterates over each item serially.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = vec![[1, 2], [3, 4]].into_fj_par_iter().flatten_iter().collect();
    /// assert_eq!(v, [1, 2, 3, 4]);
    /// ```
    fn flatten_iter(self) -> FlattenIter<Self>
    where
        Self::Item: IntoIterator<Item: Send>,
    {
        Staged::new(self, flat_map_iter::Spread::new(map::Unchanged))
    }

    /// These items, then those of `other`. Both may run at once.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = (1..3).into_fj_par_iter().chain(7..9).collect();
    /// assert_eq!(v, [1, 2, 7, 8]);
    /// ```
    fn chain<C>(self, other: C) -> Chain<Self, C::Iter>
    where
        C: IntoParallelIterator<Item = Self::Item>,
    {
        Chain(self, other.into_par_iter())
    }

    /// Puts a clone of `separator` between each two items.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let v: Vec<_> = (1..4).into_fj_par_iter().intersperse(0).collect();
    /// assert_eq!(v, [1, 0, 2, 0, 3]);
    /// ```
    fn intersperse(self, separator: Self::Item) -> Intersperse<Self>
    where
        Self::Item: Clone,
    {
        Intersperse { base: self, separator: Template::new(separator) }
    }

    // Loops.

    /// Calls `f` on each item.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let mut v = vec![1, 2, 3];
    /// v.fj_par_iter_mut().for_each(|x| *x *= 2);
    /// assert_eq!(v, [2, 4, 6]);
    /// ```
    fn for_each<F>(self, f: F)
    where
        F: Fn(Self::Item) + Sync + Send,
    {
        consume(self, &for_each::ForEach(f));
    }

    /// [`for_each`](Self::for_each) with a value as in [`map_with`](Self::map_with).
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let (sender, receiver) = std::sync::mpsc::channel();
    /// (1..5).into_fj_par_iter().for_each_with(sender, |sender, x| sender.send(x).unwrap());
    /// assert_eq!(receiver.iter().sum::<i32>(), 10);
    /// ```
    fn for_each_with<F, T>(self, init: T, f: F)
    where
        F: Fn(&mut T, Self::Item) + Sync + Send,
        T: Send + Clone,
    {
        self.map_with(init, f).for_each(drop);
    }

    /// [`for_each`](Self::for_each) with a value as in [`map_init`](Self::map_init).
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let (sender, receiver) = std::sync::mpsc::channel();
    /// (1..5).into_fj_par_iter().for_each_init(|| sender.clone(), |out, x| out.send(x).unwrap());
    /// assert_eq!(receiver.try_iter().sum::<i32>(), 10);
    /// ```
    fn for_each_init<F, INIT, T>(self, init: INIT, f: F)
    where
        F: Fn(&mut T, Self::Item) + Sync + Send,
        INIT: Fn() -> T + Sync + Send,
    {
        self.map_init(init, f).for_each(drop);
    }

    /// Calls `f` on one item at a time, in the serial order, while the stages before it run in
    /// parallel.
    ///
    /// Those stages run at most about a thousand source items a thread ahead of `f`, so memory
    /// stays bounded. What a `flat_map` makes of one source item is held together.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let mut text = String::new();
    /// (1..5).into_fj_par_iter().map(|x| (x * x).to_string()).for_each_ordered(|s| text += &s);
    /// assert_eq!(text, "14916");
    /// ```
    fn for_each_ordered<F>(self, f: F)
    where
        F: FnMut(Self::Item) + Send,
    {
        ordered::for_each(self, f);
    }

    /// Calls `f` on each item until it fails, and returns one of the failures.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let check = |x: u64| if x == 7 { Err(x) } else { Ok(()) };
    /// assert_eq!((0..u64::MAX).into_fj_par_iter().try_for_each(check), Err(7));
    /// ```
    fn try_for_each<F, R>(self, f: F) -> R
    where
        F: Fn(Self::Item) -> R + Sync + Send,
        R: Try<Output = ()> + Send,
    {
        self.find_map_any(|item| f(item).branch().break_value())
            .unwrap_or_else(|| R::from_output(()))
    }

    /// [`try_for_each`](Self::try_for_each) with a value as in [`map_with`](Self::map_with).
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let (sender, receiver) = std::sync::mpsc::channel();
    /// drop(receiver);
    /// assert!((1..5).into_fj_par_iter().try_for_each_with(sender, |out, x| out.send(x)).is_err());
    /// ```
    fn try_for_each_with<F, T, R>(self, init: T, f: F) -> R
    where
        F: Fn(&mut T, Self::Item) -> R + Sync + Send,
        T: Send + Clone,
        R: Try<Output = ()> + Send,
    {
        self.map_with(init, f).try_for_each(std::convert::identity)
    }

    /// [`try_for_each`](Self::try_for_each) with a value as in [`map_init`](Self::map_init).
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// use std::io::{Write, sink};
    /// assert!((1..5).into_fj_par_iter().try_for_each_init(sink, |out, x| write!(out, "{x}")).is_ok());
    /// ```
    fn try_for_each_init<F, INIT, T, R>(self, init: INIT, f: F) -> R
    where
        F: Fn(&mut T, Self::Item) -> R + Sync + Send,
        INIT: Fn() -> T + Sync + Send,
        R: Try<Output = ()> + Send,
    {
        self.map_init(init, f).try_for_each(std::convert::identity)
    }

    // Reductions.

    /// Combines the items, in order, by an associative `op` that need not be commutative.
    ///
    /// Values with no destructor are grouped in a fixed tree over their positions in the source. So
    /// the result has the same bits on every run and at every thread count, unless the pipeline has
    /// a `fold`, a `flat_map` or a source without a length.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!((1..5).into_fj_par_iter().reduce(|| 0, |a, b| a ^ b), 4);
    /// ```
    fn reduce<OP, ID>(self, identity: ID, op: OP) -> Self::Item
    where
        OP: Fn(Self::Item, Self::Item) -> Self::Item + Sync + Send,
        ID: Fn() -> Self::Item + Sync + Send,
    {
        reduce::with(self, &op).into_iter().fold(identity(), &op)
    }

    /// [`reduce`](Self::reduce) without an identity: `None` if there are no items.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!((1..5).into_fj_par_iter().reduce_with(|a, b| a * b), Some(24));
    /// ```
    fn reduce_with<OP>(self, op: OP) -> Option<Self::Item>
    where
        OP: Fn(Self::Item, Self::Item) -> Self::Item + Sync + Send,
    {
        reduce::with(self, op)
    }

    /// [`reduce`](Self::reduce) where an item or `op` may fail. It stops at a failure and returns
    /// one.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let total = (1..5_u8).into_fj_par_iter().map(Some).try_reduce(|| 0, u8::checked_add);
    /// assert_eq!(total, Some(10));
    /// ```
    fn try_reduce<T, OP, ID>(self, identity: ID, op: OP) -> Self::Item
    where
        OP: Fn(T, T) -> Self::Item + Sync + Send,
        ID: Fn() -> T + Sync + Send,
        Self::Item: Try<Output = T>,
    {
        match try_reduce::with(self, &op).map(Try::branch) {
            None => Try::from_output(identity()),
            Some(ControlFlow::Continue(total)) => op(identity(), total),
            Some(ControlFlow::Break(failure)) => failure,
        }
    }

    /// [`try_reduce`](Self::try_reduce) without an identity: `None` if there are no items.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let product = (1..9_u8).into_fj_par_iter().map(Some).try_reduce_with(u8::checked_mul);
    /// assert_eq!(product, Some(None));
    /// ```
    fn try_reduce_with<T, OP>(self, op: OP) -> Option<Self::Item>
    where
        OP: Fn(T, T) -> Self::Item + Sync + Send,
        Self::Item: Try<Output = T>,
    {
        try_reduce::with(self, op)
    }

    /// Combines the values of each key, in order, by an associative `op`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let words = vec!["to", "be", "or", "not", "to", "be"];
    /// let counts = words.fj_par_iter().map(|&word| (word, 1)).reduce_by_key(|a, b| a + b);
    /// assert_eq!((counts["be"], counts["or"]), (2, 1));
    /// ```
    fn reduce_by_key<K, V, OP>(self, op: OP) -> HashMap<K, V>
    where
        Self: ParallelIterator<Item = (K, V)>,
        K: Eq + Hash + Send,
        V: Send,
        OP: Fn(V, V) -> V + Sync + Send,
    {
        by_key::reduce(self, op)
    }

    /// The number of items.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!((1..5).into_fj_par_iter().filter(|x| x % 2 == 1).count(), 2);
    /// ```
    fn count(self) -> usize {
        reduce::by(self, count::Count).unwrap_or(0)
    }

    /// Adds the items. Floats are added pairwise, as in [`reduce`](Self::reduce), which is
    /// reproducible and more accurate than a serial loop.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!(vec![0.1_f32; 1 << 16].fj_par_iter().sum::<f32>(), 6553.6);
    /// ```
    #[inline]
    fn sum<S>(self) -> S
    where
        S: Send + Sum<Self::Item> + Sum<S>,
    {
        sum::total::<sum::Add<S>, _>(self)
    }

    /// Multiplies the items, grouped as in [`sum`](Self::sum).
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!((1..5).into_fj_par_iter().product::<i32>(), 24);
    /// ```
    fn product<P>(self) -> P
    where
        P: Send + Product<Self::Item> + Product<P>,
    {
        sum::total::<sum::Multiply<P>, _>(self)
    }

    /// The least item; of equals, the first.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!((1..5).into_fj_par_iter().min(), Some(1));
    /// ```
    fn min(self) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        self.min_by(Ord::cmp)
    }

    /// The least item by `compare`; of equals, the first.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!(vec![1.5, 0.5, 2.5].into_fj_par_iter().min_by(f64::total_cmp), Some(0.5));
    /// ```
    fn min_by<F>(self, compare: F) -> Option<Self::Item>
    where
        F: Fn(&Self::Item, &Self::Item) -> Ordering + Sync + Send,
    {
        reduce::select(self, |a, b| if compare(&a, &b).is_gt() { b } else { a })
    }

    /// The item with the least key; of equals, the first.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let words = vec!["a", "bc", "de", "f"];
    /// assert_eq!(words.into_fj_par_iter().min_by_key(|word| word.len()), Some("a"));
    /// ```
    fn min_by_key<K, F>(self, key: F) -> Option<Self::Item>
    where
        K: Ord + Send,
        F: Fn(&Self::Item) -> K + Sync + Send,
    {
        let keyed = self.map(|item| (key(&item), item));
        keyed.min_by(|a, b| a.0.cmp(&b.0)).map(|(_, item)| item)
    }

    /// The greatest item; of equals, the last.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!((1..5).into_fj_par_iter().max(), Some(4));
    /// ```
    fn max(self) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        self.max_by(Ord::cmp)
    }

    /// The greatest item by `compare`; of equals, the last.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!(vec![1.5, 0.5, 2.5].into_fj_par_iter().max_by(f64::total_cmp), Some(2.5));
    /// ```
    fn max_by<F>(self, compare: F) -> Option<Self::Item>
    where
        F: Fn(&Self::Item, &Self::Item) -> Ordering + Sync + Send,
    {
        reduce::select(self, |a, b| if compare(&a, &b).is_gt() { a } else { b })
    }

    /// The item with the greatest key; of equals, the last.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let words = vec!["a", "bc", "de", "f"];
    /// assert_eq!(words.into_fj_par_iter().max_by_key(|word| word.len()), Some("de"));
    /// ```
    fn max_by_key<K, F>(self, key: F) -> Option<Self::Item>
    where
        K: Ord + Send,
        F: Fn(&Self::Item) -> K + Sync + Send,
    {
        let keyed = self.map(|item| (key(&item), item));
        keyed.max_by(|a, b| a.0.cmp(&b.0)).map(|(_, item)| item)
    }

    // Searches.

    /// Whichever item is first found to match.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!((1..100).into_fj_par_iter().find_any(|x| x * x == 49), Some(7));
    /// ```
    fn find_any<P>(self, matches: P) -> Option<Self::Item>
    where
        P: Fn(&Self::Item) -> bool + Sync + Send,
    {
        find::any(self, find::Matching(matches))
    }

    /// [`find_any`](Self::find_any) for a `Some` from `f`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let found = (1..100).into_fj_par_iter().find_map_any(|x| (x == 7).then_some(x * x));
    /// assert_eq!(found, Some(49));
    /// ```
    fn find_map_any<F, R>(self, f: F) -> Option<R>
    where
        F: Fn(Self::Item) -> Option<R> + Sync + Send,
        R: Send,
    {
        find::any(self, find::Mapping(f))
    }

    /// The first item that matches. Only the threads after a hit stop.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!((1..100).into_fj_par_iter().find_first(|x| x % 7 == 0), Some(7));
    /// ```
    fn find_first<P>(self, matches: P) -> Option<Self::Item>
    where
        P: Fn(&Self::Item) -> bool + Sync + Send,
    {
        find::first(self, find::Matching(matches))
    }

    /// [`find_first`](Self::find_first) for a `Some` from `f`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let found = (1..100).into_fj_par_iter().find_map_first(|x| (x % 7 == 0).then_some(-x));
    /// assert_eq!(found, Some(-7));
    /// ```
    fn find_map_first<F, R>(self, f: F) -> Option<R>
    where
        F: Fn(Self::Item) -> Option<R> + Sync + Send,
        R: Send,
    {
        find::first(self, find::Mapping(f))
    }

    /// The last item that matches. An indexed iterator is searched from its end; any other is
    /// searched whole.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!((1..100).into_fj_par_iter().find_last(|x| x % 7 == 0), Some(98));
    /// ```
    fn find_last<P>(self, matches: P) -> Option<Self::Item>
    where
        P: Fn(&Self::Item) -> bool + Sync + Send,
    {
        find::last(self, find::Matching(matches))
    }

    /// [`find_last`](Self::find_last) for a `Some` from `f`.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let found = (1..100).into_fj_par_iter().find_map_last(|x| (x % 7 == 0).then_some(-x));
    /// assert_eq!(found, Some(-98));
    /// ```
    fn find_map_last<F, R>(self, f: F) -> Option<R>
    where
        F: Fn(Self::Item) -> Option<R> + Sync + Send,
        R: Send,
    {
        find::last(self, find::Mapping(f))
    }

    #[doc(hidden)]
    #[deprecated(note = "say which match you want: `find_any`, `find_first` or `find_last`")]
    fn find<P>(self, matches: P) -> Option<Self::Item>
    where
        P: Fn(&Self::Item) -> bool + Sync + Send,
    {
        self.find_any(matches)
    }

    /// Whether some item matches.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert!((0..u64::MAX).into_fj_par_iter().any(|x| x == 7));
    /// ```
    fn any<P>(self, matches: P) -> bool
    where
        P: Fn(Self::Item) -> bool + Sync + Send,
    {
        self.find_map_any(|item| matches(item).then_some(())).is_some()
    }

    /// Whether every item matches.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert!((1..5).into_fj_par_iter().all(|x| x > 0));
    /// ```
    fn all<P>(self, matches: P) -> bool
    where
        P: Fn(Self::Item) -> bool + Sync + Send,
    {
        !self.any(|item| !matches(item))
    }

    // Collections.

    /// Builds a collection, in the serial order. A `Result` or `Option` of a collection stops at a
    /// failure.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let words = vec!["1", "2"];
    /// let numbers: Result<Vec<u8>, _> = words.fj_par_iter().map(|word| word.parse()).collect();
    /// assert_eq!(numbers, Ok(vec![1, 2]));
    /// ```
    fn collect<C>(self) -> C
    where
        C: FromParallelIterator<Self::Item>,
    {
        C::from_par_iter(self)
    }

    /// The items in order, in as many vectors as the threads made. This saves a serial reader the
    /// copy that joins them.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let list = (1..5).into_fj_par_iter().collect_vec_list();
    /// assert!(list.into_iter().flatten().eq(1..5));
    /// ```
    fn collect_vec_list(self) -> LinkedList<Vec<Self::Item>> {
        let pieces =
            if const { Self::INDEXED } { vec![self.collect()] } else { consume(self, &Pieces) };
        pieces.into_iter().filter(|piece| !piece.is_empty()).collect()
    }

    /// Collects the two sides of pairs.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let (x, y): (Vec<_>, Vec<_>) = (1..4).into_fj_par_iter().map(|x| (x, -x)).unzip();
    /// assert_eq!((x, y), (vec![1, 2, 3], vec![-1, -2, -3]));
    /// ```
    fn unzip<A, B, FromA, FromB>(self) -> (FromA, FromB)
    where
        Self: ParallelIterator<Item = (A, B)>,
        FromA: Default + Send + ParallelExtend<A>,
        FromB: Default + Send + ParallelExtend<B>,
        A: Send,
        B: Send,
    {
        extended(self)
    }

    /// Collects the items that match, and those that do not.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// let (odd, even): (Vec<_>, Vec<_>) = (1..5).into_fj_par_iter().partition(|x| x % 2 == 1);
    /// assert_eq!((odd, even), (vec![1, 3], vec![2, 4]));
    /// ```
    fn partition<A, B, P>(self, matches: P) -> (A, B)
    where
        A: Default + Send + ParallelExtend<Self::Item>,
        B: Default + Send + ParallelExtend<Self::Item>,
        P: Fn(&Self::Item) -> bool + Sync + Send,
    {
        self.partition_map(
            |item| if matches(&item) { Either::Left(item) } else { Either::Right(item) },
        )
    }

    /// Collects what `f` sends left, and what it sends right.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// use fj_iter::Either::{Left, Right};
    /// let (numbers, words): (Vec<u8>, Vec<&str>) = vec!["1", "x"]
    ///     .into_fj_par_iter()
    ///     .partition_map(|word| word.parse::<u8>().map_or(Right(word), Left));
    /// assert_eq!((numbers, words), (vec![1], vec!["x"]));
    /// ```
    fn partition_map<A, B, F, L, R>(self, f: F) -> (A, B)
    where
        A: Default + Send + ParallelExtend<L>,
        B: Default + Send + ParallelExtend<R>,
        F: Fn(Self::Item) -> Either<L, R> + Sync + Send,
        L: Send,
        R: Send,
    {
        extended(self.map(f))
    }

    // Plumbing.

    /// The number of items, if the iterator is indexed.
    ///
    /// ```
    /// # use fj_iter::prelude::*;
    /// assert_eq!((1..5).into_fj_par_iter().opt_len(), Some(4));
    /// assert_eq!((1..5).into_fj_par_iter().filter(|&x| x > 1).opt_len(), None);
    /// ```
    fn opt_len(&self) -> Option<usize> {
        self.span().filter(|_| Self::INDEXED)
    }

    /// Feeds every item to `consumer`, after those that `run` has seen. See [`crate::plumbing`].
    fn drive<C: Consumer<Self::Item>>(
        self,
        consumer: &C,
        run: RunOf<C, Self::Item>,
        place: Place,
    ) -> RunOf<C, Self::Item>;

    /// Whether this is an [`IndexedParallelIterator`](crate::IndexedParallelIterator), for code
    /// that has no such bound.
    #[doc(hidden)]
    const INDEXED: bool = false;

    /// Lends all the items of an indexed iterator.
    #[doc(hidden)]
    fn feed(&mut self) -> impl Feed<Item = Self::Item> {
        no_feed()
    }

    /// How many positions the sources have, counting those that a filter leaves empty.
    #[doc(hidden)]
    fn span(&self) -> Option<usize> {
        None
    }

    /// Moves the items to the end of `target`. An owned `Vec` hands over its buffer instead.
    #[doc(hidden)]
    fn append_to(self, target: &mut Vec<Self::Item>) {
        crate::collections::vec::append(self, target);
    }
}
