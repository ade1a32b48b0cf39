//! The types that adaptors return.

/// Implements `Debug` for an adaptor by its base alone, because closures have none.
macro_rules! debug_by_base {
    ($name:ident<I $(, $param:ident)*>) => {
        impl<I: std::fmt::Debug $(, $param)*> std::fmt::Debug for $name<I $(, $param)*> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).field("base", &self.base).finish_non_exhaustive()
            }
        }
    };
}

pub(crate) mod filter;
pub(crate) mod fold;
pub(crate) mod map;
mod mapped;
pub(crate) mod seed;
pub(crate) mod staged;

pub use filter::{Filter, FilterMap};
pub use fold::{Fold, FoldWith};
pub use map::Map;
pub use mapped::Mapped;
pub use staged::Staged;
