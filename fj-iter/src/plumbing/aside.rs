//! The part of a consumer's state that is kept on the heap.

use std::mem::ManuallyDrop;

/// An optional box whose destructor passes on no reference to it. That would keep the state around
/// it out of registers.
pub(crate) struct Aside<T>(ManuallyDrop<Option<Box<T>>>);

impl<T> Aside<T> {
    pub(crate) const NONE: Self = Self(ManuallyDrop::new(None));

    #[inline(always)]
    pub(crate) fn new(value: Box<T>) -> Self {
        Self(ManuallyDrop::new(Some(value)))
    }

    /// The value, which must be there.
    #[inline(always)]
    pub(crate) fn get(&mut self) -> &mut T {
        self.0.as_deref_mut().expect("the state was started with a value")
    }
}

impl<T> Drop for Aside<T> {
    #[inline(always)]
    fn drop(&mut self) {
        #[inline(never)]
        fn free<T>(_: Box<T>) {}
        if let Some(value) = self.0.take() {
            free(value);
        }
    }
}
