//! Work that only sleeps, so that a few cores can show how it spreads over many threads.

use super::api::*;

/// What each item does.
type Item<'a> = &'a (dyn Fn() + Sync);

pub fn by_loop(items: usize, item: Item<'_>) {
    (0..items).into_par_iter().for_each(|_| item());
}

pub fn by_joins(items: usize, item: Item<'_>) {
    if items == 1 {
        return item();
    }
    join(|| by_joins(items / 2, item), || by_joins(items - items / 2, item));
}

pub fn by_scope(items: usize, item: Item<'_>) {
    scope(|scope| (0..items).for_each(|_| scope.spawn(|_| item())));
}
