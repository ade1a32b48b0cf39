//! `Box<dyn FnOnce(A)>` without the allocation, for closures of up to three words.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};

type Storage = MaybeUninit<[usize; 3]>;

pub(crate) struct Thunk<A> {
    storage: Storage,
    /// Moves the closure out, and calls it if there is an argument.
    consume: unsafe fn(*mut Storage, Option<A>),
    not_sync: PhantomData<Box<dyn Send>>,
}

impl<A> Thunk<A> {
    #[inline]
    pub(crate) fn new(closure: impl FnOnce(A) + Send + 'static) -> Self {
        // SAFETY: the closure borrows nothing.
        unsafe { Self::borrowing(closure) }
    }

    /// # Safety
    /// The thunk is called or dropped while what `closure` borrows is alive.
    #[inline]
    pub(crate) unsafe fn borrowing<F: FnOnce(A) + Send>(closure: F) -> Self {
        if size_of::<F>() <= size_of::<Storage>() && align_of::<F>() <= align_of::<Storage>() {
            // SAFETY: it fits.
            unsafe { Self::inline(closure) }
        } else {
            // SAFETY: a box is one word.
            unsafe { Self::inline(Box::new(closure)) }
        }
    }

    /// # Safety
    /// As for `borrowing`, and `F` fits the storage in size and alignment.
    #[inline]
    unsafe fn inline<F: FnOnce(A) + Send>(closure: F) -> Self {
        unsafe fn consume<A, F: FnOnce(A)>(storage: *mut Storage, argument: Option<A>) {
            // SAFETY: `inline` wrote an `F` there, and each thunk is consumed once.
            let closure = unsafe { storage.cast::<F>().read() };
            argument.map(closure);
        }
        let mut storage = Storage::uninit();
        // SAFETY: the caller's promise.
        unsafe { storage.as_mut_ptr().cast::<F>().write(closure) };
        Self { storage, consume: consume::<A, F>, not_sync: PhantomData }
    }

    #[inline]
    pub(crate) fn call(self, argument: A) {
        let mut this = ManuallyDrop::new(self);
        // SAFETY: the function belongs to this storage, and the destructor will not run.
        unsafe { (this.consume)(&raw mut this.storage, Some(argument)) }
    }
}

impl<A> Drop for Thunk<A> {
    fn drop(&mut self) {
        // SAFETY: the function belongs to this storage, and `call` has not consumed it.
        unsafe { (self.consume)(&raw mut self.storage, None) }
    }
}
