//! Loom's atomics and cell, with orderings that can be [weakened](super::weaken).

use super::weaken::{in_force, keeps};
use loom::sync::atomic;
use std::sync::atomic::Ordering;

#[track_caller]
pub(crate) fn fence(ordering: Ordering) {
    if keeps("fence") {
        atomic::fence(ordering);
    }
}

/// Wraps one of loom's atomic types, which have no trait in common.
macro_rules! checked_atomic {
    ($name:ident $(<$target:ident>)?, $value:ty $(, $update:ident)*) => {
        pub(crate) struct $name$(<$target>)?(atomic::$name$(<$target>)?);

        impl$(<$target>)? Default for $name$(<$target>)? {
            fn default() -> Self {
                Self::new(Default::default())
            }
        }

        #[allow(dead_code, reason = "no one type needs every method")]
        impl$(<$target>)? $name$(<$target>)? {
            pub(crate) fn new(value: $value) -> Self {
                Self(atomic::$name::new(value))
            }

            #[track_caller]
            pub(crate) fn load(&self, ordering: Ordering) -> $value {
                self.0.load(in_force(ordering))
            }

            #[track_caller]
            pub(crate) fn store(&self, value: $value, ordering: Ordering) {
                self.0.store(value, in_force(ordering));
            }

            #[track_caller]
            pub(crate) fn compare_exchange(
                &self,
                current: $value,
                new: $value,
                success: Ordering,
                failure: Ordering,
            ) -> Result<$value, $value> {
                self.0.compare_exchange(current, new, in_force(success), in_force(failure))
            }

            #[track_caller]
            pub(crate) fn try_update(
                &self,
                success: Ordering,
                failure: Ordering,
                update: impl FnMut($value) -> Option<$value>,
            ) -> Result<$value, $value> {
                self.0.fetch_update(in_force(success), in_force(failure), update)
            }

            $(
                #[track_caller]
                pub(crate) fn $update(&self, operand: $value, ordering: Ordering) -> $value {
                    self.0.$update(operand, in_force(ordering))
                }
            )*
        }
    };
}

checked_atomic!(AtomicBool, bool, swap);
checked_atomic!(AtomicPtr<T>, *mut T, swap);
checked_atomic!(AtomicUsize, usize, swap, fetch_add, fetch_sub, fetch_or, fetch_and);

/// Its drop counts as a write, so freeing a frame or a task too early is a race.
pub(crate) struct UnsafeCell<T>(loom::cell::UnsafeCell<T>);

impl<T> UnsafeCell<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(loom::cell::UnsafeCell::new(value))
    }

    #[track_caller]
    pub(crate) fn with_mut<R>(&self, access: impl FnOnce(*mut T) -> R) -> R {
        self.0.with_mut(access)
    }
}

impl<T> Drop for UnsafeCell<T> {
    fn drop(&mut self) {
        self.with_mut(|_| ());
    }
}
