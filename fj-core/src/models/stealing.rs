//! An owner and its thieves: pinning, the switch to fencing and back, and the splitting of loops.

use super::harness::{Stage, models, spawn, try_to_steal};
use super::probes::Plain;
use crate::call::{Claims, divide};
use crate::join;
use crate::steal::force_fences;
use crate::thread::Presence;
use std::sync::Arc;

models! {
    a_join_runs_each_half_once: Missing 3, Working 3;
    a_slot_is_reused_safely: Missing 3, Refused 2, Working 2;
    nested_joins_outgrow_their_slots: Missing 2, Working 2;
    a_pinned_frame_stays_pinned_when_fences_stop: Refused 2, Working 2;
    a_barrier_answers_another_thiefs_request: Working 2;
    two_thieves_share_one_join: Missing 1;
    a_loop_runs_each_item_once_in_order: Missing 2, Refused 2, Working 2;
    a_loop_is_split_twice: Missing 2;
    a_lane_has_one_owner_at_a_time: Missing 3;
}

/// Joins `first` with a half that must run once, after what precedes and before what follows.
fn checked_join(first: impl FnOnce() + Send) {
    let runs = Plain::new();
    let ((), seen) = join(first, || {
        runs.bump();
        runs.get()
    });
    assert_eq!((seen, runs.get()), (1, 1));
}

fn a_join_runs_each_half_once() -> bool {
    Stage::new().rob(2, || checked_join(|| ())) > 0
}

fn a_slot_is_reused_safely() -> bool {
    Stage::new().rob(2, || (0..2).for_each(|_| checked_join(|| ()))) > 0
}

fn nested_joins_outgrow_their_slots() -> bool {
    Stage::new().rob(3, || checked_join(|| checked_join(|| checked_join(|| ())))) > 1
}

fn a_pinned_frame_stays_pinned_when_fences_stop() -> bool {
    Stage::new().rob(2, || checked_join(|| (0..2).for_each(|_| checked_join(|| ())))) > 0
}

fn a_barrier_answers_another_thiefs_request() -> bool {
    let stage = Stage::new();
    stage.enter(|| {
        join(|| (), || ());
        let registry = Arc::clone(&stage.registry);
        let forcer = spawn(move || force_fences(&registry));
        let thief = stage.spawn(|| {
            _ = Presence::expect(|at| at.pool.lanes.get(0).arm_for_sleep());
            loom::thread::yield_now();
            try_to_steal()
        });
        checked_join(|| ());
        forcer.join().unwrap();
        thief.join().unwrap()
    })
}

fn two_thieves_share_one_join() -> bool {
    let stage = Stage::new();
    stage.enter(|| {
        let thieves = [stage.spawn(try_to_steal), stage.spawn(try_to_steal)];
        checked_join(|| ());
        thieves.into_iter().map(|thief| thief.join().unwrap()).filter(|&stole| stole).count() == 1
    })
}

fn checked_loop(len: usize) {
    let mut items: Vec<_> = (0..len).map(|index| (index, Plain::new())).collect();
    let run = |mut claims: Claims<'_, &mut [(usize, Plain)]>| {
        let mut indices = Vec::new();
        while let Some([(index, runs)]) = claims.next_item() {
            runs.bump();
            indices.push(*index);
        }
        indices
    };
    let indices = divide(items.as_mut_slice(), 1, run, |left, right| [left, right].concat());
    assert_eq!(indices, Vec::from_iter(0..len));
    assert!(items.iter().all(|(_, runs)| runs.get() == 1));
}

fn a_loop_runs_each_item_once_in_order() -> bool {
    Stage::new().rob(2, || checked_loop(2)) > 0
}

fn a_loop_is_split_twice() -> bool {
    Stage::new().rob(2, || checked_loop(3)) > 1
}

fn a_lane_has_one_owner_at_a_time() -> bool {
    let stage = Stage::new();
    let (registry, tenants) = (Arc::clone(&stage.registry), [(); 3].map(|()| Plain::new()));
    let stay = move || {
        let lane = registry.lanes.take(0);
        tenants[lane.index].bump();
        tenants[lane.index].get()
    };
    let other = spawn(stay.clone());
    stay().max(other.join().unwrap()) == 2
}
