use crate::{named, plain, pools, this_thread};
use fj_rayon_core::{FnContext, current_num_threads, current_thread_index, join_context};
use std::sync::Barrier;

fn migrated(context: FnContext) -> bool {
    context.migrated()
}

#[test]
fn halves_that_stay_have_not_migrated() {
    for pool in [plain(1), named(1)] {
        assert_eq!(pool.install(|| join_context(migrated, migrated)), (false, false));
    }
}

#[test]
fn a_stolen_half_has_migrated() {
    for pool in [plain(2), named(2)] {
        let both = Barrier::new(2);
        let meet = |context| (both.wait(), migrated(context)).1;
        assert_eq!(pool.install(|| join_context(meet, meet)), (false, true));
    }
}

#[test]
fn both_halves_migrate_into_the_pool_from_outside() {
    assert_eq!(join_context(migrated, migrated), (true, true));
}

#[test]
fn migration_agrees_with_thread_ids_throughout_a_tree() {
    fn descend(depth: u32) {
        let origin = this_thread();
        let half = |context| {
            assert_eq!(migrated(context), this_thread() != origin);
            depth.checked_sub(1).map(descend)
        };
        join_context(half, half);
    }
    pools().for_each(|pool| pool.install(|| descend(11)));
}

#[test]
fn a_pool_answers_only_for_threads_that_work_in_it() {
    let other = plain(3);
    for pool in pools() {
        assert_eq!(pool.current_thread_index(), None);
        assert_eq!(pool.current_thread_has_pending_tasks(), None);
        assert_eq!((pool.yield_now(), pool.yield_local()), (None, None));
        let check = || {
            assert_eq!(current_num_threads(), pool.current_num_threads());
            assert_eq!(pool.current_thread_index(), current_thread_index());
            assert!(pool.current_thread_index().unwrap() < pool.current_num_threads());
            assert_eq!(other.current_thread_index(), None);
        };
        pool.join(check, check);
    }
}

#[test]
fn installs_bounce_between_two_pools_of_one_thread() {
    for (a, b) in [(plain(1), plain(1)), (named(1), named(1)), (plain(1), named(1))] {
        assert_eq!(a.install(|| b.install(|| a.install(|| b.install(|| 7)))), 7);
    }
}
