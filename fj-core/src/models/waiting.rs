//! A thread that waits for its thief: it parks, and wakes to help or to return.

use super::harness::{Stage, models, try_to_steal};
use super::probes::{Gate, Plain};
use crate::{join, scope};

models! {
    a_waiter_wakes_when_its_thief_ends: Missing 3, Working 3;
    a_waiter_wakes_to_help_with_a_late_fork: Missing 2, Working 2;
    a_waiter_wakes_to_help_a_thief_whose_alarm_has_rung: Missing 2, Working 2;
    a_waiter_outlasts_two_thieves_that_end_in_either_order: Missing 2;
}

/// Joins a half that a thief is sure to steal.
fn wait_for(stolen: impl FnOnce() + Send) {
    let (stage, theft) = (Stage::new(), Gate::default());
    stage.enter(|| {
        let lure = || {
            // A push that rings the alarm is the owner's first fence, so it is still fencing.
            let thief = stage.spawn(try_to_steal);
            theft.wait();
            thief
        };
        let (thief, ()) = join(lure, || {
            theft.open();
            stolen();
        });
        assert!(thief.join().unwrap());
    });
}

/// Returns only if another thread takes the second half.
pub(super) fn join_that_needs_help() {
    let helped = Gate::default();
    join(|| helped.wait(), || helped.open());
}

fn a_waiter_wakes_when_its_thief_ends() -> bool {
    let runs = Plain::new();
    wait_for(|| runs.bump());
    runs.get() == 1
}

fn a_waiter_wakes_to_help_with_a_late_fork() -> bool {
    wait_for(join_that_needs_help);
    true
}

fn a_waiter_wakes_to_help_a_thief_whose_alarm_has_rung() -> bool {
    wait_for(|| {
        join(|| (), || ());
        join_that_needs_help();
    });
    true
}

fn a_waiter_outlasts_two_thieves_that_end_in_either_order() -> bool {
    let (stage, runs) = (Stage::new(), [Plain::new(), Plain::new()]);
    let (thefts, both_robbed) = ([Gate::default(), Gate::default()], Gate::default());
    let thieves = stage.enter(|| {
        scope(|scope| {
            let thieves = [0, 1].map(|task| {
                let (theft, both_robbed, runs) = (&thefts[task], &both_robbed, &runs[task]);
                scope.spawn(move |_| {
                    theft.open();
                    both_robbed.wait();
                    runs.bump();
                });
                let thief = stage.spawn(try_to_steal);
                theft.wait();
                thief
            });
            both_robbed.open();
            thieves
        })
    });
    assert_eq!(runs.map(|runs| runs.get()), [1, 1]);
    thieves.into_iter().all(|thief| thief.join().unwrap())
}
