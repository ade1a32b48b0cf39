//! Leaves young frames alone, because most are gone before a theft would have paid.

use super::lane::Guarded;
use crate::sys::sync::Relaxed;
use std::time::{Duration, Instant};

/// A theft costs its victim about this much, so a younger frame is cheaper to leave alone.
const MIN_AGE: Duration = Duration::from_micros(5);

/// A call that is over this soon after it was marked would have been faster without thieves.
pub(crate) const SHORT_CALL: Duration = Duration::from_micros(12);

/// Thieves set this bit in a slot, and the owner's next push there clears it for free. So a
/// marked frame has been waiting since the lane was last marked.
pub(super) const MARK: usize = 1;

/// How many frames are marked at once. Marks near the top only disturb the owner.
const FRAMES_TO_MARK: usize = 4;

/// What thieves know of the age of a lane's frames.
#[derive(Default)]
pub(super) struct Ageing {
    marked_at: Option<Instant>,
    /// When the outermost frame of the owner's present call was marked.
    call_marked_at: Option<Instant>,
    /// Whether the last call that thieves visited was short. Programs repeat their calls, so the
    /// next is left alone until it has proved longer.
    expects_short_call: bool,
    /// Whether the next frame may be stolen however young it is.
    pub(super) skips_next: bool,
}

impl Guarded {
    /// Whether the frame at `depth`, which is below `top`, has waited long enough to be stolen.
    pub(super) fn has_aged(&mut self, depth: usize, top: usize) -> bool {
        // A mark compares addresses only, which is more than Miri's provenance allows.
        if cfg!(any(loom, miri)) {
            return true;
        }
        let (now, is_call) = (Instant::now(), self.is_outermost(depth));
        let age = if is_call && self.ageing.expects_short_call { SHORT_CALL } else { MIN_AGE };
        if self.ageing.marked_at.is_some_and(|marked_at| now - marked_at < age) {
            return false;
        }
        let is_marked = self.slots[depth].load(Relaxed).addr() & MARK != 0;
        if std::mem::take(&mut self.ageing.skips_next) || is_marked {
            return true;
        }
        (depth..top.min(depth + FRAMES_TO_MARK)).for_each(|depth| self.set_mark(depth, true));
        self.ageing.marked_at = Some(now);
        if is_call {
            self.ageing.call_marked_at = Some(now);
        }
        false
    }

    /// Records that the pinned frame at `depth` has ended, and its thieves too.
    pub(super) fn note_end(&mut self, depth: usize) {
        if self.is_outermost(depth)
            && let Some(marked_at) = self.ageing.call_marked_at.take()
        {
            self.ageing.expects_short_call = marked_at.elapsed() < SHORT_CALL;
        }
    }

    /// Stolen work does not count: delays there would add up as work spreads from thread to thread.
    fn is_outermost(&self, depth: usize) -> bool {
        depth == 0 && self.strands.is_empty()
    }

    pub(super) fn set_mark(&self, depth: usize, marked: bool) {
        let slot = &self.slots[depth];
        let frame = slot.load(Relaxed);
        let changed = frame.map_addr(|address| address & !MARK | usize::from(marked));
        // Failure means that the owner has pushed a new frame, which is rightly unmarked.
        _ = slot.compare_exchange(frame, changed, Relaxed, Relaxed);
    }
}
