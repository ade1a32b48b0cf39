//! Drives two adjacent stretches of a loop through `join`.

use std::cell::Cell;

use super::home::Home;
use crate::plumbing::{Consumer, Fuse, Place, Run, RunOf};

/// Drives `left` and then `right`. Unless `right` is stolen, both carry on with `run`.
pub(crate) fn fork<T, C: Consumer<T>>(
    fuse: &Fuse<'_, C>,
    run: RunOf<C, T>,
    place: Place,
    left: impl FnOnce(RunOf<C, T>, Place) -> RunOf<C, T> + Send,
    right: impl FnOnce(RunOf<C, T>, Place) -> RunOf<C, T> + Send,
) -> RunOf<C, T> {
    let (left_place, right_place) = place.halves();
    let callers = Home::new((Cell::new(run), Cell::new(false)));
    let (left_output, right_output) = fj_core::join(
        || {
            let home = callers.get();
            let run = home.map_or(Run::new(), |(run, _)| run.take());
            let mut run = fuse.guard(|| left(run, left_place));
            let Some((home, has_left_ended)) = home else { return run.take_output(fuse) };
            has_left_ended.set(true);
            home.set(run);
            None
        },
        || {
            let home = callers.get().filter(|(_, has_left_ended)| has_left_ended.get());
            let run = home.map_or(Run::new(), |(run, _)| run.take());
            let mut run = fuse.guard(|| right(run, right_place));
            let Some((home, _)) = home else { return run.take_output(fuse) };
            home.set(run);
            None
        },
    );
    callers.into_inner().0.into_inner().then_boxed(fuse, left_output).then_boxed(fuse, right_output)
}
