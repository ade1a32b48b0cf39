//! The two ways in which most collections are built.

/// Implements `FromParallelIterator` for each `[generics] item => collection;` by extending an empty
/// one.
macro_rules! collect_by_extending {
    ($([$($generics:tt)*] $item:ty => $target:ty $(where $bounded:ty: $bound:path)?;)+) => {$(
        impl<$($generics)*> $crate::FromParallelIterator<$item> for $target
        $(where $bounded: $bound)?
        {
            fn from_par_iter<I: $crate::IntoParallelIterator<Item = $item>>(items: I) -> Self {
                let mut target = Self::default();
                $crate::ParallelExtend::par_extend(&mut target, items);
                target
            }
        }
    )+};
}

/// Implements `FromParallelIterator` for each `[generics] item => collection, conversion;` by
/// converting a `Vec`.
macro_rules! collect_through_vec {
    ($([$($generics:tt)*] $item:ty => $target:ty, $convert:expr;)+) => {$(
        impl<$($generics)*> $crate::FromParallelIterator<$item> for $target {
            fn from_par_iter<I: $crate::IntoParallelIterator<Item = $item>>(items: I) -> Self {
                $convert(<Vec<$item> as $crate::FromParallelIterator<$item>>::from_par_iter(items))
            }
        }
    )+};
}

pub(super) use {collect_by_extending, collect_through_vec};
