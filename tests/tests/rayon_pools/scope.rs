use crate::{named, plain, pools, sorted, this_thread};
use fj_rayon_core::{Scope, ScopeFifo};
use fj_tests::{fail, panic_message};
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};

#[test]
fn tasks_borrow_and_pass_the_scope_to_helpers() {
    fn number<'scope>(scope: &Scope<'scope>, cells: &'scope mut [usize], first: usize) {
        match cells {
            [cell] => *cell = first,
            _ => {
                let (left, right) = cells.split_at_mut(cells.len() / 2);
                let middle = first + left.len();
                scope.spawn(move |scope| number(scope, left, first));
                scope.spawn(move |scope| number(scope, right, middle));
            }
        }
    }
    for pool in pools() {
        let mut cells = vec![0; 999];
        pool.scope(|scope| number(scope, &mut cells, 0));
        assert!(cells.into_iter().eq(0..999));
    }
}

#[test]
fn a_static_scope_takes_owned_tasks() {
    let (sender, received) = mpsc::channel();
    fj_rayon_core::scope_fifo(|s: &ScopeFifo<'static>| {
        s.spawn_fifo(move |_| sender.send(1).unwrap())
    });
    assert_eq!(received.try_recv(), Ok(1));
}

#[test]
fn one_thread_runs_tasks_in_the_order_of_the_scope() {
    for pool in [plain(1), named(1)] {
        let order = Mutex::new(Vec::new());
        let note = |i| order.lock().unwrap().push(i);
        pool.scope(|s| (0..4).for_each(|i| s.spawn(move |_| note(i))));
        pool.scope_fifo(|s| (0..4).for_each(|i| s.spawn_fifo(move |_| note(i))));
        assert_eq!(*order.lock().unwrap(), [3, 2, 1, 0, 0, 1, 2, 3]);
    }
}

#[test]
fn an_in_place_body_stays_here_and_may_block_on_its_tasks() {
    for pool in pools() {
        let (sender, received) = mpsc::channel();
        let send = || sender.send(fj_rayon_core::current_num_threads()).unwrap();
        let answer = || Rc::new((this_thread(), received.recv().unwrap()));
        for _ in 0..10 {
            let lifo = pool.in_place_scope(|s| (s.spawn(|_| send()), answer()).1);
            let fifo = pool.in_place_scope_fifo(|s| (s.spawn_fifo(|_| send()), answer()).1);
            assert_eq!([*lifo, *fifo], [(this_thread(), pool.current_num_threads()); 2]);
        }
    }
}

#[test]
fn in_place_scopes_of_two_pools_share_their_tasks() {
    let other = named(3);
    for pool in pools() {
        let sizes = Mutex::new(Vec::new());
        let note = || sizes.lock().unwrap().push(fj_rayon_core::current_num_threads());
        pool.in_place_scope(|outer| {
            other.in_place_scope(|inner| inner.spawn(|_| (note(), outer.spawn(|_| note())).1));
        });
        assert_eq!(*sizes.lock().unwrap(), [3, pool.current_num_threads()]);
    }
}

#[test]
fn a_panic_is_resumed_after_every_task_has_run() {
    for pool in pools() {
        let ran = AtomicUsize::new(0);
        let task = |i| assert!(ran.fetch_add(1, Relaxed) < 50 && i != 20 || fail("task"));
        let run = || pool.in_place_scope(|s| (0..50).for_each(|i| s.spawn(move |_| task(i))));
        assert_eq!((panic_message(run).as_str(), ran.load(Relaxed)), ("task", 50));
    }
}

#[test]
fn a_scoped_broadcast_reaches_each_thread_and_may_spawn() {
    for pool in pools() {
        let (sender, indices) = mpsc::channel();
        let (sender, threads) = (&sender, pool.current_num_threads());
        pool.scope_fifo(|s| {
            s.spawn_broadcast(|s, context| {
                let index = context.index();
                s.spawn_fifo(move |_| sender.send(index).unwrap());
            });
        });
        assert!(sorted(indices.try_iter()).into_iter().eq(0..threads));
        pool.in_place_scope(|s| {
            s.spawn_broadcast(|_, context| sender.send(context.index()).unwrap());
            assert!(sorted(indices.iter().take(threads)).into_iter().eq(0..threads));
        });
    }
}
