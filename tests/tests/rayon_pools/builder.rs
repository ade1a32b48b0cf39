use crate::{named, plain, sorted, this_thread};
use fj_rayon_core::{ThreadBuilder, ThreadPoolBuilder, current_num_threads, max_num_threads};
use fj_tests::{fail, panic_message};
use std::cell::Cell;
use std::error::Error;
use std::rc::Rc;
use std::sync::{Mutex, mpsc};
use std::{io, thread};

#[test]
fn callers_work_on_their_own_calls_in_a_plain_pool() {
    assert_eq!(plain(4).install(this_thread), this_thread());
}

#[test]
fn a_named_pool_works_only_on_its_own_threads() {
    let name = named(1).install(|| thread::current().name().map(String::from));
    assert_eq!(name.as_deref(), Some("t0"));
}

#[test]
fn zero_threads_mean_the_default_and_too_many_mean_the_most() {
    let default = fj_core::Pool::builder().build().unwrap().threads();
    assert_eq!(plain(0).current_num_threads(), default);
    assert_eq!(plain(usize::MAX).current_num_threads(), max_num_threads());
}

#[test]
fn the_naming_closure_may_mutate_and_need_not_be_send() {
    let mut next = Rc::new(10);
    let name = move |index| {
        next = Rc::new(*next + 1);
        format!("{index}-{next}")
    };
    let pool = ThreadPoolBuilder::new().num_threads(3).thread_name(name).build().unwrap();
    let names = pool.broadcast(|_| thread::current().name().unwrap().to_owned());
    assert_eq!(names, ["0-11", "1-12", "2-13"]);
}

#[test]
fn handlers_run_once_for_each_index_even_when_threads_wait_for_another_pool() {
    let ((started, starts), (exited, exits)) = (mpsc::channel(), mpsc::channel());
    let pool = ThreadPoolBuilder::new()
        .num_threads(3)
        .start_handler(move |index| started.send(index).unwrap())
        .exit_handler(move |index| exited.send(index).unwrap())
        .build()
        .unwrap();
    assert_eq!(sorted(starts.iter().take(3)), [0, 1, 2]);
    let other = named(1);
    pool.scope(|s| (0..20).for_each(|_| s.spawn(|_| other.install(|| pool.install(|| ())))));
    drop(pool);
    assert_eq!(sorted(exits), [0, 1, 2]);
    assert_eq!(starts.iter().count(), 0);
}

#[test]
fn a_spawn_handler_borrows_and_starts_every_thread_during_build() {
    let (mut seen, mut handles) = (Vec::new(), Vec::new());
    let pool = ThreadPoolBuilder::new()
        .num_threads(2)
        .stack_size(1 << 20)
        .spawn_handler(|wanted| {
            seen.push((wanted.index(), wanted.name().is_some(), wanted.stack_size()));
            handles.push(thread::spawn(|| wanted.run()));
            Ok(())
        })
        .build()
        .unwrap();
    assert_eq!(seen, [(0, false, Some(1 << 20)), (1, false, Some(1 << 20))]);
    let worker = pool.install(this_thread);
    assert!(handles.iter().any(|handle| handle.thread().id() == worker));
    drop(pool);
    handles.into_iter().for_each(|handle| handle.join().unwrap());
}

#[test]
fn a_failed_start_is_the_error_and_ends_the_threads_before_it() {
    let mut handles = Vec::new();
    let start = |wanted: ThreadBuilder| {
        if wanted.index() == 2 {
            return Err(io::Error::other("out of threads"));
        }
        handles.push(thread::spawn(|| wanted.run()));
        Ok(())
    };
    let error = ThreadPoolBuilder::new().num_threads(4).spawn_handler(start).build().unwrap_err();
    assert!(error.to_string().contains("out of threads"));
    assert!(error.source().unwrap().is::<io::Error>());
    assert_eq!(handles.into_iter().map(|handle| handle.join().unwrap()).count(), 2);
}

#[test]
fn a_panic_while_naming_reaches_the_caller_of_build() {
    let name = |index| if index == 1 { fail("no name") } else { String::new() };
    let builder = ThreadPoolBuilder::new().num_threads(2).thread_name(name);
    assert_eq!(panic_message(|| builder.build()), "no name");
}

#[test]
fn scoped_threads_borrow_and_have_exited_on_return() {
    thread_local!(static WRAPPED: Cell<bool> = const { Cell::new(false) });
    let exited = Mutex::new(Vec::new());
    let wrapper = |wanted: ThreadBuilder| {
        let index = wanted.index();
        WRAPPED.set(true);
        wanted.run();
        exited.lock().unwrap().push(index);
    };
    let builder = ThreadPoolBuilder::new().num_threads(3);
    assert!(builder.build_scoped(wrapper, |pool| pool.install(|| WRAPPED.get())).unwrap());
    assert_eq!(sorted(exited.into_inner().unwrap()), [0, 1, 2]);
}

/// The only test here that chooses the global pool.
#[test]
#[allow(deprecated)]
fn the_global_pool_is_chosen_once_even_after_use() {
    use fj_rayon_core::{Configuration, ThreadPool, initialize, join};
    join(|| (), || ());
    initialize(Configuration::new().num_threads(3)).unwrap();
    assert_eq!(current_num_threads(), 3);
    let error = ThreadPoolBuilder::new().build_global().unwrap_err();
    assert!(error.to_string().contains("already been initialized") && error.source().is_none());
    let local = ThreadPool::new(Configuration::new().num_threads(5)).unwrap();
    assert_eq!(local.install(current_num_threads), 5);
}
