//! Runs a program on fj, and checks on the way what each thread may do.

use crate::program::{Program, Step};
use crate::round::{Site, quiet_pool};
use crate::serial;
use crate::value::{Value, digest, numbers};
use fj_core::{Completer, RecursiveTask, Task, TaskError};
use fj_core::{blocking, invoke_all, join, limit, scope, spawn};
use fj_iter::prelude::*;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

thread_local! {
    /// The programs that this thread is inside, outermost first.
    static STACK: RefCell<Vec<Arc<Program>>> = const { RefCell::new(Vec::new()) };
}

/// A program that is about to run.
pub struct Call {
    program: Arc<Program>,
    site: Site,
    /// Counts the drop of a call that never runs.
    _alive: Value,
}

impl RecursiveTask for Call {
    type Output = Value;

    fn compute(self) -> Value {
        STACK.with_borrow_mut(|stack| {
            if let Some(outer) = stack.last() {
                let (step, inner) = (outer.step, self.program.ids.start);
                assert!(outer.ids.contains(&inner), "a thread in {step:?} ran unrelated work");
            }
            stack.push(Arc::clone(&self.program));
        });
        let outcome = catch_unwind(AssertUnwindSafe(|| self.step()));
        STACK.with_borrow_mut(Vec::pop);
        Value::new(outcome.unwrap_or_else(|payload| resume_unwind(payload)))
    }
}

impl Call {
    pub fn new(program: &Arc<Program>, site: &Site) -> Self {
        Self { program: Arc::clone(program), site: site.clone(), _alive: Value::new(0) }
    }

    /// The result, or `None` for a failure.
    pub fn outcome(self) -> Option<u64> {
        catch_unwind(AssertUnwindSafe(|| self.compute().get())).ok()
    }

    fn children_at(&self, site: &Site) -> Vec<Self> {
        self.program.children.iter().map(|child| Self::new(child, site)).collect()
    }

    fn children(&self) -> std::vec::IntoIter<Self> {
        self.children_at(&self.site).into_iter()
    }

    fn step(&self) -> u64 {
        let id = self.program.ids.start;
        let in_turn = |calls: Vec<Self>| digest_of(calls.into_iter().map(Self::compute));
        let start = |call: Self| spawn(|| call.compute());
        match self.program.step {
            Step::Sleep { micros } => {
                self.site.holding_index(|| std::thread::sleep(Duration::from_micros(micros)));
                id
            }
            Step::Fib(n) => fib(n),
            Step::Sum { len } => numbers(id, len).fj_par_iter().map(|number| number * 3).sum(),
            Step::Sort { len, stable } => {
                let mut numbers = numbers(id, len);
                match stable {
                    true => fj_algos::merge_sort_by(&mut numbers, u64::cmp),
                    false => fj_algos::quicksort_by(&mut numbers, u64::cmp),
                }
                digest(numbers)
            }
            Step::Panic => resume_unwind(Box::new(Value::new(id))),
            Step::Join => {
                let mut children = self.children();
                let (a, b) = children.next().zip(children.next()).expect("two children");
                digest_of(<[_; 2]>::from(join(|| a.compute(), || b.compute())))
            }
            Step::ScopeSpawn => {
                let mut slots: Vec<_> = self.program.children.iter().map(|_| None).collect();
                scope(|s| {
                    for (call, slot) in self.children().zip(&mut slots) {
                        s.spawn(|s| s.spawn(|_| *slot = Some(call.compute())));
                    }
                });
                digest_of(slots.into_iter().flatten())
            }
            Step::ScopeFork => scope(|s| {
                let tasks = self.children().map(|call| s.fork(|| call.compute()));
                self.join_in_any_order(tasks, |task| task.join())
            }),
            Step::Loop => {
                let calls = self.children_at(&self.site).into_fj_par_iter();
                digest_of(calls.map(Self::compute).collect::<Vec<_>>())
            }
            Step::InvokeAll => digest_of(invoke_all(self.children())),
            Step::Fork => self.join_in_any_order(self.children().map(Self::fork), Task::join),
            Step::Spawn => self.join_in_any_order(self.children().map(start), |task| {
                task.wait_timeout(Duration::from_micros(id % 3 * 50));
                task.join()
            }),
            Step::Submit { pool } => {
                let (pool, site) = self.site.enter(pool);
                let submit = |call: Self| pool.submit(|| call.compute()).expect("an open pool");
                self.join_in_any_order(self.children_at(&site).into_iter().map(submit), Task::join)
            }
            Step::Invoke { pool } => {
                let (pool, site) = self.site.enter(pool);
                pool.invoke(|| in_turn(self.children_at(&site)))
            }
            Step::PassingPool { threads } => {
                let pool = quiet_pool(threads).build().expect("a valid size");
                let calls = self.children_at(&self.site.with_indices(threads)).into_iter();
                let submit = move |call: Self| pool.submit(|| call.compute()).expect("it is open");
                self.join_in_any_order(calls.map(submit), Task::join)
            }
            Step::Completer => self.sum_by_completer(),
            Step::Blocking => blocking(|| in_turn(self.children_at(&self.site))),
            Step::Limit(threads) => limit(threads, || in_turn(self.children_at(&self.site))),
            Step::Catch => {
                self.children().map(Self::outcome).collect::<Option<Vec<_>>>().map_or(0, digest)
            }
            Step::Cancel => {
                let tasks: Vec<_> = self.children().map(start).collect();
                tasks.into_iter().zip(&self.program.children).for_each(cancel);
                0
            }
            Step::Detach => {
                self.children().map(start).for_each(drop);
                0
            }
        }
    }

    /// Starts all `tasks`, joins them in an order of this program's own, and digests the results.
    fn join_in_any_order<T>(
        &self,
        tasks: impl Iterator<Item = T>,
        join: impl Fn(T) -> Value,
    ) -> u64 {
        let mut tasks: Vec<_> = tasks.enumerate().collect();
        fastrand::Rng::with_seed(self.program.ids.end).shuffle(&mut tasks);
        let mut results: Vec<_> = tasks.into_iter().map(|(at, task)| (at, join(task))).collect();
        results.sort_by_key(|&(at, _)| at);
        digest_of(results.into_iter().map(|(_, result)| result))
    }

    fn sum_by_completer(&self) -> u64 {
        let (calls, total) = (self.children(), Arc::new(AtomicU64::new(0)));
        let sum = Arc::clone(&total);
        let body = move |root: &Completer<Value>| {
            for call in calls {
                let (result, sum) = (Arc::new(AtomicU64::new(0)), Arc::clone(&sum));
                let slot = Arc::clone(&result);
                let node = root.nest(move || _ = sum.fetch_add(result.load(Relaxed), Relaxed));
                node.fork(move |_| slot.store(call.compute().get(), Relaxed));
            }
        };
        Completer::start(body, move || Value::new(total.load(Relaxed))).join().get()
    }
}

fn cancel((task, program): (Task<Value>, &Arc<Program>)) {
    let never_starts = task.cancel();
    let outcome = task.try_join();
    assert_eq!(matches!(outcome, Err(TaskError::Cancelled)), never_starts);
    if !never_starts {
        let result = outcome.ok().map(|result| result.get());
        assert_eq!(result, serial::run(program), "cancelling changed a result");
    }
}

fn digest_of(values: impl IntoIterator<Item = Value>) -> u64 {
    digest(values.into_iter().map(|value| value.get()))
}

fn fib(n: u64) -> u64 {
    if n < 2 {
        return n;
    }
    let (a, b) = join(|| fib(n - 1), || fib(n - 2));
    a + b
}
