//! A lane's alarm: a sleeper that has armed it sees the owner's next frame, or hears it ring.

use super::harness::{Stage, models, spawn};
use crate::join;
use crate::steal::force_fences;
use loom::thread::JoinHandle;
use std::sync::Arc;

models! {
    a_push_is_seen_or_rings: Missing 3, Working 3;
    a_new_owners_push_is_seen_or_rings: Missing 3, Refused 3;
    an_answer_shows_what_was_pushed_without_a_fence: Refused 3;
    a_push_is_seen_after_another_threads_barrier: Working 2;
}

/// Takes a last look at the first lane. If it could arm it, returns whether it saw no frame.
fn sleeper(stage: &Stage, forces: bool) -> JoinHandle<Option<bool>> {
    let pool = Arc::clone(&stage.registry);
    spawn(move || {
        let lane = pool.lanes.get(0);
        let is_armed = lane.arm_for_sleep().or_else(|_| {
            if forces {
                force_fences(&pool)
            } else {
                loom::thread::yield_now()
            }
            lane.arm_for_sleep()
        });
        is_armed.is_ok().then(|| !lane.may_have_frames())
    })
}

/// Keeps a frame pushed until the sleeper has made up its mind. Returns whether it armed the lane.
fn push_beside(stage: &Stage, sleeper: JoinHandle<Option<bool>>, meanwhile: fn()) -> bool {
    let lane = stage.registry.lanes.get(0);
    let rings = lane.rings();
    let wait = || {
        meanwhile();
        sleeper.join().unwrap()
    };
    let (sleeps, ()) = join(wait, || ());
    assert!(sleeps != Some(true) || lane.rings() > rings, "a wake-up was lost");
    sleeps.is_some()
}

/// Uses up a new lane's alarm, and leaves the lane fence-free if it can be.
fn warm_up() {
    join(|| (), || ());
}

fn a_push_is_seen_or_rings() -> bool {
    let stage = Stage::new();
    stage.enter(|| {
        warm_up();
        push_beside(&stage, sleeper(&stage, true), || ())
    })
}

fn a_new_owners_push_is_seen_or_rings() -> bool {
    let stage = Stage::new();
    stage.enter(warm_up);
    let sleeper = sleeper(&stage, true);
    stage.enter(|| push_beside(&stage, sleeper, || ()))
}

/// A pop answers the sleeper, and rings no alarm.
fn an_answer_shows_what_was_pushed_without_a_fence() -> bool {
    let stage = Stage::new();
    stage.enter(|| {
        // Growing the slots takes a fence, so that happens first.
        join(warm_up, || ());
        push_beside(&stage, sleeper(&stage, false), warm_up)
    })
}

fn a_push_is_seen_after_another_threads_barrier() -> bool {
    let stage = Stage::new();
    stage.enter(|| {
        warm_up();
        let pool = Arc::clone(&stage.registry);
        spawn(move || force_fences(&pool));
        push_beside(&stage, sleeper(&stage, false), || ()) && stage.pool.stats().barriers > 0
    })
}
