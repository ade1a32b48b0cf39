//! Values that prove they are dropped exactly once.

use std::cmp::Ordering;
use std::sync::{Arc, Mutex};

/// Records which of its [`Tracked`] values are alive.
#[derive(Clone, Debug, Default)]
pub struct Ledger(Arc<Mutex<Vec<u8>>>);

impl Ledger {
    /// Wraps `value` so that its drop is recorded.
    pub fn track<T>(&self, value: T) -> Tracked<T> {
        let mut drops = self.0.lock().unwrap();
        drops.push(0);
        Tracked { value, id: drops.len() - 1, ledger: self.clone() }
    }

    /// How many values have not been dropped.
    pub fn alive(&self) -> usize {
        self.0.lock().unwrap().iter().filter(|&&drops| drops == 0).count()
    }

    /// Panics unless every value was dropped exactly once.
    #[track_caller]
    pub fn assert_each_dropped_once(&self) {
        let drops = self.0.lock().unwrap().clone();
        if let Some(id) = drops.iter().position(|&count| count != 1) {
            panic!("value {id} of {} was dropped {} times", drops.len(), drops[id]);
        }
    }
}

/// A value whose drop a [`Ledger`] records. It compares as the value does.
#[derive(Debug)]
pub struct Tracked<T> {
    /// What was wrapped.
    pub value: T,
    id: usize,
    ledger: Ledger,
}

impl<T> Drop for Tracked<T> {
    fn drop(&mut self) {
        self.ledger.0.lock().unwrap()[self.id] += 1;
    }
}

impl<T: Clone> Clone for Tracked<T> {
    fn clone(&self) -> Self {
        self.ledger.track(self.value.clone())
    }
}

impl<T: PartialEq> PartialEq for Tracked<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T: Eq> Eq for Tracked<T> {}

impl<T: Ord> PartialOrd for Tracked<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Ord> Ord for Tracked<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.value.cmp(&other.value)
    }
}
