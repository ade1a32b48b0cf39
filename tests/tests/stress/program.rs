//! Random trees of parallel calls.

use fastrand::Rng;
use std::ops::Range;
use std::sync::Arc;

pub struct Program {
    /// Its own number and those of all its descendants.
    pub ids: Range<u64>,
    pub step: Step,
    pub children: Vec<Arc<Program>>,
}

/// What a program does. Unless noted, its result is the digest of its children's results, and it
/// fails if one of them does.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// Holds this thread's index while it sleeps. Like the next four, it has no children.
    Sleep {
        micros: u64,
    },
    /// Enough joins for a thread to stop fencing.
    Fib(u64),
    Sum {
        len: usize,
    },
    Sort {
        len: usize,
        stable: bool,
    },
    Panic,
    Join,
    ScopeSpawn,
    ScopeFork,
    Loop,
    InvokeAll,
    Fork,
    Spawn,
    Submit {
        pool: usize,
    },
    Invoke {
        pool: usize,
    },
    /// Submits to a new pool, which is dropped before the tasks are joined.
    PassingPool {
        threads: usize,
    },
    /// Its result is the sum of its children's.
    Completer,
    Blocking,
    Limit(usize),
    /// Turns a failure into 0.
    Catch,
    /// Spawns its children, cancels them, and checks those that ran anyway. Its result is 0.
    Cancel,
    /// Spawns its children and drops their handles. Its result is 0.
    Detach,
}

pub struct Generator<'a> {
    pub random: &'a mut Rng,
    pub pools: usize,
    pub next_id: u64,
}

impl Generator<'_> {
    /// A program of at most `size` steps.
    pub fn program(&mut self, size: usize) -> Arc<Program> {
        let id = self.next_id;
        self.next_id += 1;
        let (step, count) = if size < 3 { (self.leaf(), 0) } else { self.branch(size - 1) };
        let mut left = size.saturating_sub(1 + count);
        let child = |index| {
            let share = if index + 1 == count { left } else { self.random.usize(..=left) };
            left -= share;
            self.program(1 + share)
        };
        let mut children: Vec<_> = (0..count).map(child).collect();
        self.random.shuffle(&mut children);
        Arc::new(Program { ids: id..self.next_id, step, children })
    }

    fn leaf(&mut self) -> Step {
        let random = &mut *self.random;
        // Short inputs are the common ones, and long ones are shared between threads.
        let bits = random.u32(..16);
        let len = random.usize(..1 << bits);
        match random.u8(..100) {
            0..2 if cfg!(panic = "unwind") => Step::Panic,
            0..40 => Step::Sleep { micros: 0 },
            40..65 => Step::Sleep { micros: random.u64(..300) },
            65..85 => Step::Fib(random.u64(..19)),
            85..96 => Step::Sum { len },
            _ => Step::Sort { len, stable: random.bool() },
        }
    }

    /// A step, and how many children it has, which is at most `room`.
    fn branch(&mut self, room: usize) -> (Step, usize) {
        let random = &mut *self.random;
        let (pool, several) = (random.usize(..self.pools), random.usize(1..=room.min(8)));
        match random.u8(..44) {
            0..8 => (Step::Join, 2),
            8..11 => (Step::ScopeSpawn, several),
            11..14 => (Step::ScopeFork, several),
            14..18 => (Step::Loop, several),
            18..19 => (Step::InvokeAll, several),
            19..22 => (Step::Fork, several),
            22..24 => (Step::Spawn, several),
            24..26 => (Step::Submit { pool }, several),
            26..30 => (Step::Invoke { pool }, 1),
            30..31 => (Step::PassingPool { threads: random.usize(1..=4) }, several),
            31..33 => (Step::Completer, several),
            33..35 => (Step::Blocking, 1),
            35..38 => (Step::Limit(random.usize(1..=4)), 1),
            38..42 => (Step::Catch, 1),
            42..43 => (Step::Cancel, several),
            _ => (Step::Detach, several),
        }
    }
}
