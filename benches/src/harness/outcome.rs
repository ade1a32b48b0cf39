//! The samples of a row, and what follows from them.

use super::{Sample, Side, Target};

/// A row that has been run.
pub struct Outcome {
    /// The row's name.
    pub name: String,
    /// Its series and input size, if it has them.
    pub point: Option<(String, usize)>,
    /// Its target.
    pub target: Target,
    /// Each side's samples, round by round.
    pub(super) samples: Vec<(Side, Vec<Sample>)>,
}

impl Outcome {
    /// Who took part.
    pub fn sides(&self) -> impl Iterator<Item = Side> {
        self.samples.iter().map(|&(side, _)| side)
    }

    /// A side's median times, if it took part.
    pub fn median(&self, side: Side) -> Option<Sample> {
        let samples = self.samples_of(side)?;
        let [_, wall, _] = quartiles(samples.iter().map(|sample| sample.wall));
        let [_, cpu, _] = quartiles(samples.iter().map(|sample| sample.cpu));
        Some(Sample { wall, cpu })
    }

    /// How many times as fast as the baseline a side was.
    pub fn speedup(&self, side: Side) -> Option<f64> {
        self.ratio(self.target.baseline, side)
    }

    /// Half the interquartile range of the rounds' own speed-ups, as a share of their median.
    pub fn noise(&self, side: Side) -> Option<f64> {
        let rounds = self.samples_of(self.target.baseline)?.iter().zip(self.samples_of(side)?);
        let [low, middle, high] = quartiles(rounds.map(|(theirs, ours)| theirs.wall / ours.wall));
        Some((high - low) / 2.0 / middle)
    }

    /// Which of fj's two sides missed the target.
    pub fn misses(&self) -> Vec<Side> {
        let missed = |&ours: &Side| {
            let is_under = |(theirs, least)| self.ratio(theirs, ours).is_some_and(|it| it < least);
            self.target.bars(ours).into_iter().any(is_under)
        };
        [Side::Fj, Side::DropIn].into_iter().filter(missed).collect()
    }

    fn ratio(&self, theirs: Side, ours: Side) -> Option<f64> {
        Some(self.median(theirs)?.wall / self.median(ours)?.wall)
    }

    fn samples_of(&self, side: Side) -> Option<&[Sample]> {
        self.samples.iter().find(|(present, _)| *present == side).map(|(_, samples)| &samples[..])
    }
}

fn quartiles(values: impl Iterator<Item = f64>) -> [f64; 3] {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    [0.25, 0.5, 0.75].map(|share| {
        let rank = share * (values.len() - 1) as f64;
        let (below, above) = (values[rank.floor() as usize], values[rank.ceil() as usize]);
        below + (above - below) * rank.fract()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use Side::{DropIn, Fj, Rayon, Serial};

    fn outcome(target: Target) -> Outcome {
        let times = [(Serial, 1.0), (Rayon, 6.0), (Fj, 2.0), (DropIn, 4.0)];
        let with_an_outlier = |time| [time, 100.0, time].map(|wall| Sample { wall, cpu: wall });
        let samples = times.map(|(side, time)| (side, with_an_outlier(time).into())).into();
        Outcome { name: String::new(), point: None, target, samples }
    }

    #[test]
    fn a_speedup_is_a_ratio_of_medians() {
        assert_eq!(outcome(Target::LEVEL).speedup(Fj), Some(3.0));
        assert_eq!(outcome(Target::LEVEL.against(Serial)).speedup(Fj), Some(0.5));
    }

    #[test]
    fn each_part_of_a_target_can_be_missed() {
        assert_eq!(outcome(Target::LEVEL).misses(), []);
        assert_eq!(outcome(Target::times(2.0)).misses(), [DropIn]);
        assert_eq!(outcome(Target::times(2.0).beyond_rayon()).misses(), []);
        assert_eq!(outcome(Target::LEVEL.level_with(Serial)).misses(), [Fj, DropIn]);
    }
}
