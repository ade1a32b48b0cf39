//! Who takes part in a race.

use std::fmt;

/// One implementation of a workload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Plain code on one thread, with std alone.
    Serial,
    /// rayon.
    Rayon,
    /// fj under its own names.
    Fj,
    /// fj under rayon's names.
    DropIn,
    /// Any other library.
    Peer(&'static str),
}

impl fmt::Display for Side {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Serial => "serial",
            Self::Rayon => "rayon",
            Self::Fj => "fj",
            Self::DropIn => "drop-in",
            Self::Peer(name) => name,
        })
    }
}

/// Each side's version of one function. The first gives the answer that the rest must agree with.
#[derive(Clone)]
pub struct Sides<F>(Vec<(Side, F)>);

impl<F: Copy> Sides<F> {
    /// The versions come as an array of their own, which turns functions into pointers of one type.
    pub fn new<const N: usize>(sides: [Side; N], versions: [F; N]) -> Self {
        Self(sides.into_iter().zip(versions).collect())
    }

    /// Adds a side, or replaces its version.
    pub fn with(self, side: Side, version: F) -> Self {
        let mut sides = self.without(side);
        sides.0.push((side, version));
        sides
    }

    /// Leaves a side out.
    pub fn without(mut self, side: Side) -> Self {
        self.0.retain(|&(present, _)| present != side);
        self
    }

    /// The same sides, with what `pick` takes from each version.
    pub fn map<G>(&self, pick: impl Fn(F) -> G) -> Sides<G> {
        Sides(self.iter().map(|(side, version)| (side, pick(version))).collect())
    }

    /// The version of a side that takes part.
    pub fn of(&self, side: Side) -> F {
        self.iter().find(|&(present, _)| present == side).expect("the side takes part").1
    }

    /// Each side with its version.
    pub fn iter(&self) -> impl Iterator<Item = (Side, F)> {
        self.0.iter().copied()
    }
}
