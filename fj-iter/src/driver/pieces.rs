//! The driver of indexed sources under `with_min_len` or `with_max_len`.

use std::sync::atomic::AtomicBool;

use fj_core::plumbing::Divisible;

use super::blocks::block_len;
use super::frame::share;
use super::vectorize::vectorize;
use crate::plumbing::{Consumer, Feed, Fuse, Place, RunOf, merge};

/// Cuts `feed` into even pieces within its grain. Under a maximum, each has a state of its own.
pub(super) fn drive<F: Feed, C: Consumer<F::Item>>(
    feed: F,
    consumer: &C,
    run: &mut RunOf<C, F::Item>,
    place: Place,
) {
    let (len, grain) = (feed.size(), feed.grain());
    let wanted = len.div_ceil(block_len(len, C::PACE.max_block).min(grain.max));
    let count = wanted.min(len / grain.min).max(1);
    let (short_len, longer) = (len / count, len % count);
    let place_of = move |piece: usize| place.part(piece * short_len + piece.min(longer), len);
    // A piece may be long, and the scheduler looks for a panic only between pieces.
    let fuse: &Fuse<'_, C> = &Fuse { next: consumer, blown: &AtomicBool::new(false) };
    share(Pieces { feed, count, short_len, longer }, 1, fuse, run, |mut claims, run| {
        vectorize(
            #[inline(always)]
            move || {
                let (mut index, mut own) = (claims.start(), F::State::default());
                let mut state = run.take_state(fuse, place_of(index));
                while !fuse.is_done(&state)
                    && let Some(piece) = claims.next_item()
                {
                    if len > grain.max && index > claims.start() {
                        run.done = merge(fuse, run.done.take(), Some(Box::new(fuse.finish(state))));
                        (state, own) = (fuse.start(place_of(index)), F::State::default());
                        if run.is_done(fuse) {
                            return;
                        }
                    }
                    state = feed_in_blocks(piece.feed, &mut own, fuse, state);
                    index += 1;
                }
                run.put_state(state);
            },
        );
    });
}

/// Feeds all of `feed` on this thread, in blocks that the consumer accepts.
#[inline(always)]
pub(super) fn feed_in_blocks<F: Feed, C: Consumer<F::Item>>(
    mut feed: F,
    own: &mut F::State,
    consumer: &C,
    mut state: C::State,
) -> C::State {
    let mut left = feed.size();
    while left > 0 && !consumer.is_done(&state) {
        let count = left.min(C::PACE.max_block);
        state = consumer.feed(state, feed.cut_front(count).items(own));
        left -= count;
    }
    state
}

/// A feed as `count` pieces of `short_len` items, of which the first `longer` have one more.
struct Pieces<F> {
    feed: F,
    count: usize,
    short_len: usize,
    longer: usize,
}

impl<F: Feed> Divisible for Pieces<F> {
    fn len(&self) -> usize {
        self.count
    }

    #[inline]
    fn split_front(&mut self, count: usize) -> Self {
        let longer = self.longer.min(count);
        self.count -= count;
        self.longer -= longer;
        let feed = self.feed.cut_front(count * self.short_len + longer);
        Self { feed, count, short_len: self.short_len, longer }
    }
}
