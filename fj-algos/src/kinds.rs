//! Recognises the standard types that have fast paths, behind calls that accept any type.
//!
//! Each test compares type identities, so the optimiser removes it along with the path not taken.
#![allow(unsafe_code)]

use std::borrow::Cow;
use std::cmp::Reverse;
use std::mem::transmute_copy;
use std::sync::Arc;

pub(crate) use fj_iter::plumbing::{is_float, is_integer};

fn is<T, U>() -> bool {
    // The sizes rule out most types cheaply, even in a debug build.
    size_of::<T>() == size_of::<U>() && typeid::of::<T>() == typeid::of::<U>()
}

/// # Safety
/// Type identities ignore lifetimes, so the caller treats none of `U`'s as longer than `'a`, and
/// `U` is covariant in them.
#[inline(always)]
unsafe fn view<'a, T, U: 'a>(value: &'a T) -> Option<&'a U> {
    // SAFETY: `T` is `U` but for lifetimes, all of which outlive `'a`.
    is::<T, U>().then(|| unsafe { &*std::ptr::from_ref(value).cast() })
}

macro_rules! is_one_of {
    ($type:ty: $($listed:ty),*) => { $(is::<$type, $listed>())||* };
}

/// Addition that never checks for overflow, if `T` is a primitive integer.
pub(crate) fn wrapping_addition<T>() -> Option<impl Fn(T, T) -> T + Copy> {
    macro_rules! add_as {
        ($a:ident, $b:ident: $($bits:ty),*) => {
            $(if const { size_of::<T>() == size_of::<$bits>() } {
                // SAFETY: integers of one size have the same values as bits, and wrap alike.
                return unsafe {
                    transmute_copy(&<$bits>::wrapping_add(transmute_copy(&$a), transmute_copy(&$b)))
                };
            })*
        };
    }
    is_integer::<T>().then_some(|a: T, b: T| {
        add_as!(a, b: u8, u16, u32, u64, u128);
        unreachable!("no integer has another size")
    })
}

macro_rules! ranked {
    ($($key:ty: $least:expr, $greatest:expr;)*) => {
        /// Whether `K` is ordered like an integer of at most 64 bits.
        pub(crate) fn has_rank<K>() -> bool {
            $(is::<K, $key>() || is::<K, Reverse<$key>>())||*
        }

        /// How many values of its type are less than `key`, for a type that [has one](has_rank).
        #[inline(always)]
        pub(crate) fn rank<K>(key: &K) -> u64 {
            $(if const { size_of::<K>() == size_of::<$key>() } {
                // SAFETY: neither type has a lifetime.
                match unsafe { (view::<K, $key>(key), view::<K, Reverse<$key>>(key)) } {
                    (Some(&key), _) => return (key as u64).wrapping_sub($least as u64),
                    (_, Some(key)) => return ($greatest as u64).wrapping_sub(key.0 as u64),
                    _ => {}
                }
            })*
            unreachable!("the key has no rank")
        }
    };
}

ranked! {
    bool: false, true;
    char: char::MIN, char::MAX;
    u8: u8::MIN, u8::MAX;
    u16: u16::MIN, u16::MAX;
    u32: u32::MIN, u32::MAX;
    u64: u64::MIN, u64::MAX;
    usize: usize::MIN, usize::MAX;
    i8: i8::MIN, i8::MAX;
    i16: i16::MIN, i16::MAX;
    i32: i32::MIN, i32::MAX;
    i64: i64::MIN, i64::MAX;
    isize: isize::MIN, isize::MAX;
}

/// Whether keys of type `K` can be packed into records.
pub(crate) fn is_known<K>() -> bool {
    has_rank::<K>() || is_text::<K>()
}

/// A key of a [known](is_known) type. Threads may share those, whatever the bounds of the call say.
#[repr(transparent)]
pub(crate) struct Known<K>(K);

// SAFETY: both constructors check that `K` is one of the listed types, which are all `Send`.
unsafe impl<K> Send for Known<K> {}
// SAFETY: they are all `Sync` too.
unsafe impl<K> Sync for Known<K> {}

impl<K> Known<K> {
    #[inline(always)]
    pub(crate) fn new(key: K) -> Self {
        assert!(is_known::<K>());
        Self(key)
    }

    pub(crate) fn slice(keys: &[K]) -> Option<&[Self]> {
        // SAFETY: `Known` is transparent.
        let known = || unsafe { &*(std::ptr::from_ref(keys) as *const [Self]) };
        is_known::<K>().then(known)
    }

    pub(crate) fn get(&self) -> &K {
        &self.0
    }
}

macro_rules! texts {
    ($($text:ty => $content:ty),*) => {
        /// Whether `K` is ordered like a string of bytes.
        pub(crate) fn is_text<K>() -> bool {
            is_one_of!(K: $($text),*)
        }

        /// The bytes of a [text](is_text).
        #[inline(always)]
        pub(crate) fn bytes<K>(key: &K) -> &[u8] {
            // SAFETY: each type is covariant, and only bytes borrowed from `key` leave here.
            $(if let Some(text) = unsafe { view::<K, $text>(key) } {
                return <$content as AsRef<[u8]>>::as_ref(text);
            })*
            unreachable!("the key is not a text")
        }
    };
}

texts! {
    String => str, &str => str, &String => str, Box<str> => str, Arc<str> => str,
    Cow<'_, str> => str, Vec<u8> => [u8], &[u8] => [u8], Box<[u8]> => [u8]
}
