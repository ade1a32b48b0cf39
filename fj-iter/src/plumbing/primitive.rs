//! Recognises primitive numbers behind a type parameter. The optimiser reduces each test to a constant.

use std::any::TypeId;
use std::num::Wrapping;
use std::time::Duration;

/// Whether `T` is a primitive integer.
#[inline(always)]
pub fn is_integer<T>() -> bool {
    is_integer_id(typeid::of::<T>())
}

/// Whether `T` is a primitive float.
#[inline(always)]
pub fn is_float<T>() -> bool {
    is_float_id(typeid::of::<T>())
}

/// Whether `T` is one of std's types whose sums and products are the same in any grouping.
#[inline(always)]
pub(crate) fn never_rounds<T>() -> bool {
    never_rounds_id(typeid::of::<T>())
}

macro_rules! is_one_of {
    ($id:ident: $($listed:ty),+) => { $($id == TypeId::of::<$listed>())||+ };
}

// These are not generic, so that a debug build compiles them once.

#[inline]
fn is_integer_id(id: TypeId) -> bool {
    is_one_of!(id: u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize)
}

#[inline]
fn never_rounds_id(id: TypeId) -> bool {
    is_integer_id(id)
        || is_one_of!(id: Wrapping<u32>, Wrapping<u64>, Wrapping<usize>, Wrapping<i32>, Wrapping<i64>, Duration)
}

#[inline]
fn is_float_id(id: TypeId) -> bool {
    is_one_of!(id: f32, f64)
}
