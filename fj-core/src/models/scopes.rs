//! Scopes: every task runs once, and nothing of it is left when the scope returns.

use super::harness::{Stage, models, try_to_steal};
use super::probes::{Gate, Plain};
use crate::{join, scope};

models! {
    a_scope_outlasts_its_tasks: Missing 2, Working 2;
    a_scope_outlasts_what_a_thief_spawns: Missing 2;
    a_task_from_another_thread_wakes_the_owner: Missing 2;
    the_owner_wakes_to_help_a_thief: Missing 2;
    a_queue_that_was_found_empty_is_robbed_later: Missing 2;
    a_fork_is_run_by_its_joiner_or_a_thief: Missing 2;
    a_forgotten_result_is_dropped_inside_the_scope: Missing 2;
}

fn a_scope_outlasts_its_tasks() -> bool {
    let thefts = Stage::new().rob(2, || {
        let runs = [Plain::new(), Plain::new()];
        scope(|scope| runs.iter().for_each(|runs| scope.spawn(|_| runs.bump())));
        assert_eq!(runs.map(|runs| runs.get()), [1, 1]);
    });
    thefts > 0
}

fn a_scope_outlasts_what_a_thief_spawns() -> bool {
    let thefts = Stage::new().rob(1, || {
        let runs = Plain::new();
        scope(|scope| scope.spawn(|scope| scope.spawn(|_| runs.bump())));
        assert_eq!(runs.get(), 1);
    });
    thefts > 0
}

/// The stolen half of a join has no queue in the scope, so it spawns on the owner's.
fn a_task_from_another_thread_wakes_the_owner() -> bool {
    let thefts = Stage::new().rob(1, || {
        let runs = Plain::new();
        scope(|scope| join(|| (), || scope.spawn(|_| runs.bump())));
        assert_eq!(runs.get(), 1);
    });
    thefts > 0
}

fn the_owner_wakes_to_help_a_thief() -> bool {
    let (stage, theft, helped) = (Stage::new(), Gate::default(), Gate::default());
    let thief = stage.enter(|| {
        scope(|scope| {
            scope.spawn(|scope| {
                theft.open();
                scope.spawn(|_| helped.open());
                helped.wait();
            });
            let thief = stage.spawn(try_to_steal);
            theft.wait();
            thief
        })
    });
    thief.join().unwrap()
}

fn a_queue_that_was_found_empty_is_robbed_later() -> bool {
    let (stage, helped) = (Stage::new(), Gate::default());
    stage.enter(|| {
        scope(|scope| {
            let early_thief = stage.spawn(try_to_steal);
            scope.spawn(|_| helped.open());
            let was_robbed = early_thief.join().unwrap();
            assert!(was_robbed || stage.spawn(try_to_steal).join().unwrap());
            helped.wait();
            !was_robbed
        })
    })
}

fn a_fork_is_run_by_its_joiner_or_a_thief() -> bool {
    let thefts = Stage::new().rob(1, || {
        let runs = Plain::new();
        scope(|scope| {
            scope.fork(|| runs.bump()).join();
            assert_eq!(runs.get(), 1);
        });
    });
    thefts > 0
}

fn a_forgotten_result_is_dropped_inside_the_scope() -> bool {
    let thefts = Stage::new().rob(1, || {
        let drops = Plain::new();
        scope(|scope| _ = scope.fork(|| drops.token()));
        assert_eq!(drops.get(), 1);
    });
    thefts > 0
}
