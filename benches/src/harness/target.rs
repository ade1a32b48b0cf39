//! What fj must reach in a row.

use super::Side;
use std::fmt;

/// A side that has this share of another's speed is level with it: the rest is noise.
const LEVEL: f64 = 0.95;

/// The least ratio of another side's time to fj's.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub(super) times: f64,
    pub(super) drop_in_times: f64,
    pub(super) baseline: Side,
    pub(super) rival: Option<(Side, f64)>,
}

impl Target {
    /// No slower than rayon.
    pub const LEVEL: Self = Self::times(LEVEL);

    /// This many times as fast as rayon.
    pub const fn times(times: f64) -> Self {
        Self { times, drop_in_times: times, baseline: Side::Rayon, rival: None }
    }

    /// Against another side than rayon.
    pub const fn against(self, baseline: Side) -> Self {
        Self { baseline, ..self }
    }

    /// And no slower than `rival`.
    pub const fn level_with(self, rival: Side) -> Self {
        Self { rival: Some((rival, LEVEL)), ..self }
    }

    /// And faster than `rival`.
    pub const fn ahead_of(self, rival: Side) -> Self {
        Self { rival: Some((rival, 1.0)), ..self }
    }

    /// For a function that rayon lacks. The drop-in runs rayon's idiom, and need only be level.
    pub const fn beyond_rayon(self) -> Self {
        Self { drop_in_times: LEVEL, ..self }
    }

    /// The side that ratios are taken against.
    pub fn baseline(&self) -> Side {
        self.baseline
    }

    /// The ratio to the baseline that fj must reach under its own names.
    pub fn ratio(&self) -> f64 {
        self.times
    }

    /// Each side that `ours` is held against, with the least ratio.
    pub(super) fn bars(&self, ours: Side) -> Vec<(Side, f64)> {
        if ours == Side::DropIn && self.drop_in_times != self.times {
            return vec![(self.baseline, self.drop_in_times)];
        }
        [(self.baseline, self.times)].into_iter().chain(self.rival).collect()
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}x", self.times)?;
        if self.baseline != Side::Rayon {
            write!(out, " {}", self.baseline)?;
        }
        if let Some((rival, times)) = self.rival {
            write!(out, ", {times}x {rival}")?;
        }
        if self.drop_in_times != self.times {
            write!(out, "; drop-in {}x", self.drop_in_times)?;
        }
        Ok(())
    }
}
