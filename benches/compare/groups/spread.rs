//! How fast work reaches every thread of a large pool, and what the scheduler does to get it there.

use super::Group;
use crate::libraries::sides;
use fj_benches::harness::{Effort, Outcome, Race, Row, Side, Sides, Target};
use fj_benches::report;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Barrier, Mutex};
use std::thread;
use std::time::{Duration, Instant};

/// Longer than spreading takes, so that no thread has time for two items unless one was left over.
const NAP: Duration = Duration::from_millis(50);

type Spread = fn(usize, &(dyn Fn() + Sync));

/// The steals, wakes, barriers and rounds of each call on fj, under its row's name.
static COUNTS: Mutex<Vec<(String, [usize; 4])>> = Mutex::new(Vec::new());

pub fn group() -> Group {
    let shapes = [
        ("loop", sides!(Rayon: rayon, Fj: fj => spread::by_loop)),
        ("joins", sides!(Rayon: rayon, Fj: fj => spread::by_joins)),
        ("scope", sides!(Rayon: rayon, Fj: fj => spread::by_scope)),
    ];
    let rows = shapes.into_iter().flat_map(|(shape, sides)| {
        [8, 64, 256].map(|threads| {
            let (name, sides) = (format!("{shape}, {threads} threads"), sides.clone());
            Row::new(name.clone(), Target::LEVEL, move || race(name.clone(), &sides, threads))
        })
    });
    Group {
        name: "spread",
        title: "Spreading work over many threads",
        about: "A resting pool gets one item for each of its threads, and each item sleeps for \
            50 ms. The times are what the call takes beyond those 50 ms, to wake the threads, hand \
            the items out and gather them, with the call's CPU time in brackets. With fewer cores \
            than threads, the wakes queue for a core. The counts are medians for one call, from \
            `Pool::stats`; a barrier is a `membarrier` call. Rounds are how many wake-ups follow one \
            another, which sets the time on many cores: they are timed in a new pool whose threads \
            each take 50 ms to start.",
        rows: rows.collect(),
        effort: Effort { sample: NAP, min_rounds: 11, budget: Duration::ZERO },
        tabulate,
        chart: None,
    }
}

fn race(name: String, sides: &Sides<Spread>, threads: usize) -> Race {
    let rayon = rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("rayon's pool");
    let fj = fj_core::Pool::builder().threads(threads).build().expect("fj's pool");
    let rounds = rounds_of_wakes(sides.of(Side::Fj), threads);
    let both = [Side::Rayon, Side::Fj];
    let sides = Sides::new(both, both.map(|side| (side, sides.of(side))));
    Race::reading(sides, move |(side, spread)| {
        let ran = AtomicUsize::new(0);
        let nap = || {
            thread::sleep(NAP);
            ran.fetch_add(1, Relaxed);
        };
        if side == Side::Rayon {
            rayon.install(|| spread(threads, &nap));
        } else {
            let before = fj.stats();
            fj.invoke(|| spread(threads, &nap));
            let after = fj.stats();
            let counts = [
                after.steals - before.steals,
                after.wakes - before.wakes,
                after.barriers - before.barriers,
                rounds,
            ];
            COUNTS.lock().expect("no holder panics").push((name.clone(), counts));
        }
        ran.into_inner()
    })
}

fn rounds_of_wakes(spread: Spread, threads: usize) -> usize {
    let slow_to_start = fj_core::Pool::builder().threads(threads).on_start(|_| thread::sleep(NAP));
    let (pool, all) = (slow_to_start.build().expect("fj's pool"), Barrier::new(threads));
    let began = Instant::now();
    pool.invoke(|| spread(threads, &|| _ = all.wait()));
    began.elapsed().div_duration_f64(NAP) as usize
}

fn tabulate(outcomes: &[Outcome]) -> String {
    let counts = COUNTS.lock().expect("no holder panics");
    let cells = |row: &Outcome| {
        let times = [Side::Rayon, Side::Fj].into_iter().filter_map(|side| row.median(side));
        let beyond_nap = |wall| report::time(wall - NAP.as_secs_f64());
        let median_count = |column: usize| {
            let calls = counts.iter().filter(|(name, _)| *name == row.name);
            let mut counts: Vec<_> = calls.map(|(_, counts)| counts[column]).collect();
            counts.sort_unstable();
            counts[counts.len() / 2].to_string()
        };
        let mut cells = vec![row.name.clone()];
        cells.extend(times.map(|it| format!("{} ({})", beyond_nap(it.wall), report::time(it.cpu))));
        cells.extend((0..4).map(median_count));
        cells
    };
    let header = ["work", "rayon", "fj", "fj's steals", "wakes", "barriers", "rounds"];
    report::table(&header, &outcomes.iter().map(cells).collect::<Vec<_>>())
}
