//! A pool's lanes: as many as it has ever had threads inside at once.

use crate::steal::{Lane, Tenancy};
use crate::sys::sync::{Acquire, AtomicUsize, Mutex, Release};
use crate::task::Order;

pub(crate) struct Lanes {
    lanes: boxcar::Vec<Box<Lane>>,
    /// Every lane below this index is complete.
    count: AtomicUsize,
    growing: Mutex<()>,
    order: Order,
}

impl Lanes {
    pub(super) fn new(order: Order) -> Self {
        Self {
            lanes: boxcar::Vec::new(),
            count: AtomicUsize::new(0),
            growing: Mutex::default(),
            order,
        }
    }

    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.count.load(Acquire)
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &Lane {
        &self.lanes[index]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Lane> {
        self.starting_at(0)
    }

    /// Each lane once, beginning at `first` modulo their number.
    pub(crate) fn starting_at(&self, first: usize) -> impl Iterator<Item = &Lane> {
        super::around(first, self.count()).map(|index| self.get(index))
    }

    /// Changes whenever an alarm rings, even one that is set again at once.
    pub(super) fn rings(&self) -> usize {
        self.iter().map(Lane::rings).fold(0, usize::wrapping_add)
    }

    /// A vacant lane, `preferred` if possible, or a new one.
    #[inline]
    pub(crate) fn take(&self, preferred: usize) -> Tenancy<'_> {
        loop {
            let try_take = |index| Tenancy::try_new(self.get(index), index);
            match super::around(preferred, self.count()).find_map(try_take) {
                Some(tenancy) => return tenancy,
                None => self.grow(),
            }
        }
    }

    #[cold]
    fn grow(&self) {
        let _growing = self.growing.lock();
        let index = self.lanes.push(Box::new(Lane::new(self.order)));
        self.count.store(index + 1, Release);
    }
}
