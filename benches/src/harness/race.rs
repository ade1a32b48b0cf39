//! One workload with its input, ready to be checked and timed on each side.

use super::{Side, Sides};
use anyhow::{Result, ensure};
use cpu_time::{ProcessTime, ThreadTime};
use std::hint::black_box;
use std::thread;
use std::time::{Duration, Instant};

/// Long enough for a small pool's idle threads to stop spinning and sleep.
const SETTLE: Duration = Duration::from_millis(3);

/// Short inputs are made this many items at a time: enough to hide the clock, and still in cache.
const ITEMS_PER_BATCH: usize = 1 << 14;

/// The seconds that one call took, on average over some consecutive calls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    /// By the clock.
    pub wall: f64,
    /// On all threads together, with the spinning that follows the last call.
    pub cpu: f64,
}

/// A float that is equal to any other within a relative tolerance, for sums in different orders.
#[derive(Debug)]
pub struct Close {
    /// The result.
    pub value: f64,
    /// The share of it by which another may differ.
    pub tolerance: f64,
}

impl PartialEq for Close {
    fn eq(&self, other: &Self) -> bool {
        (self.value - other.value).abs() <= self.tolerance * self.value.abs()
    }
}

type Sampler = dyn Fn(Side, usize) -> Sample + Sync;

/// A workload and its input.
pub struct Race {
    sides: Vec<Side>,
    check: Box<dyn Fn() -> Result<Vec<Duration>>>,
    sample: Box<Sampler>,
}

impl Race {
    /// A workload that leaves its input alone. Dropping its result is part of its time.
    pub fn reading<F: Copy + Sync + 'static, Output: PartialEq>(
        sides: Sides<F>,
        call: impl Fn(F) -> Output + Send + Sync + 'static,
    ) -> Self {
        Self::new(sides, usize::MAX, |_| (), move |version, ()| call(version), |(), output| output)
    }

    /// A workload that changes `len` items. Each call gets new ones from `make(len, seed)`, untimed,
    /// so that no branch predictor learns them. The sides must agree on `answer(items, output)`.
    pub fn changing<F: Copy + Sync + 'static, Items, Output, Answer: PartialEq>(
        sides: Sides<F>,
        len: usize,
        make: impl Fn(usize, u64) -> Items + Send + Sync + 'static,
        call: impl Fn(F, &mut Items) -> Output + Send + Sync + 'static,
        answer: impl Fn(Items, Output) -> Answer + 'static,
    ) -> Self {
        let batch = ITEMS_PER_BATCH.div_ceil(len.max(1));
        Self::new(sides, batch, move |seed| make(len, seed), call, answer)
    }

    fn new<F: Copy + Sync + 'static, Input, Output, Answer: PartialEq>(
        sides: Sides<F>,
        batch: usize,
        make: impl Fn(u64) -> Input + Send + Sync + 'static,
        call: impl Fn(F, &mut Input) -> Output + Send + Sync + 'static,
        answer: impl Fn(Input, Output) -> Answer + 'static,
    ) -> Self {
        let work = std::sync::Arc::new(Work { make, call, batch });
        let (checked_work, checked_sides) = (work.clone(), sides.clone());
        Self {
            sides: sides.iter().map(|(side, _)| side).collect(),
            check: Box::new(move || checked_work.check(&checked_sides, &answer)),
            sample: Box::new(move |side, calls| work.sample(sides.of(side), calls)),
        }
    }

    /// Takes each sample inside `surround`, which may enter a pool, say.
    pub fn within(
        self,
        surround: impl Fn(Side, &(dyn Fn() -> Sample + Sync)) -> Sample + Sync + 'static,
    ) -> Self {
        let sample = self.sample;
        let sample = Box::new(move |side, calls| surround(side, &|| sample(side, calls)));
        Self { sample, ..self }
    }

    /// Who takes part.
    pub fn sides(&self) -> &[Side] {
        &self.sides
    }

    /// Runs each side once, and gives the times if their answers agree.
    pub fn check(&self) -> Result<Vec<Duration>> {
        (self.check)()
    }

    /// Times consecutive calls on one side, then waits for its threads to go to sleep.
    pub fn sample(&self, side: Side, calls: usize) -> Sample {
        (self.sample)(side, calls)
    }
}

struct Work<Make, Call> {
    make: Make,
    call: Call,
    /// How many inputs are made at a time.
    batch: usize,
}

impl<Input, Make: Fn(u64) -> Input, Call> Work<Make, Call> {
    fn check<F: Copy, Output, Answer: PartialEq>(
        &self,
        sides: &Sides<F>,
        answer: impl Fn(Input, Output) -> Answer,
    ) -> Result<Vec<Duration>>
    where
        Call: Fn(F, &mut Input) -> Output,
    {
        let (mut first, mut times) = (None, Vec::new());
        for (side, version) in sides.iter() {
            let mut input = (self.make)(0);
            let start = Instant::now();
            let output = (self.call)(version, &mut input);
            times.push(start.elapsed());
            let answer = answer(input, output);
            match &first {
                None => first = Some((side, answer)),
                Some((judge, right)) => ensure!(*right == answer, "{side} disagrees with {judge}"),
            }
        }
        settle();
        Ok(times)
    }

    fn sample<F: Copy, Output>(&self, version: F, calls: usize) -> Sample
    where
        Call: Fn(F, &mut Input) -> Output,
    {
        let (mut wall, mut making) = (Duration::ZERO, Duration::ZERO);
        let mut inputs = Vec::new();
        let process = ProcessTime::now();
        for first in (0..calls).step_by(self.batch) {
            let maker = ThreadTime::now();
            inputs.clear();
            inputs.extend((first..calls).take(self.batch).map(|seed| (self.make)(seed as u64)));
            making += maker.elapsed();

            let start = Instant::now();
            for input in &mut inputs {
                black_box((self.call)(black_box(version), input));
            }
            wall += start.elapsed();
        }
        settle();
        let cpu = process.elapsed().saturating_sub(making);
        Sample { wall: wall.as_secs_f64() / calls as f64, cpu: cpu.as_secs_f64() / calls as f64 }
    }
}

/// Sleeps until no pool is spinning, which takes a large one on few cores much longer.
fn settle() {
    loop {
        let process = ProcessTime::now();
        thread::sleep(SETTLE);
        if process.elapsed() < SETTLE / 2 {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answering(answers: [u32; 2]) -> Race {
        Race::reading(Sides::new([Side::Rayon, Side::Fj], answers), |answer| answer)
    }

    #[test]
    fn a_side_with_another_answer_is_named() {
        assert!(answering([1, 1]).check().is_ok());
        assert_eq!(answering([1, 2]).check().unwrap_err().to_string(), "fj disagrees with rayon");
    }

    #[test]
    fn each_call_gets_an_input_of_its_own() {
        static SEEN: std::sync::Mutex<Vec<u64>> = std::sync::Mutex::new(Vec::new());
        let record = |(), seed: &mut u64| SEEN.lock().unwrap().push(*seed);
        let sides = Sides::new([Side::Fj], [()]);
        Race::changing(sides, ITEMS_PER_BATCH / 2, |_, seed| seed, record, |_, ()| ())
            .sample(Side::Fj, 5);
        assert_eq!(*SEEN.lock().unwrap(), [0, 1, 2, 3, 4]);
    }
}
