//! The boilerplate of a conversion.

/// Implements `IntoParallelIterator` for each `[generics] source => iterator, |value| conversion;`.
macro_rules! into_parallel {
    ($([$($generics:tt)*] $source:ty => $iter:ty, |$value:ident| $convert:expr;)+) => {$(
        impl<$($generics)*> $crate::IntoParallelIterator for $source {
            type Item = <$iter as $crate::ParallelIterator>::Item;
            type Iter = $iter;

            #[inline]
            fn into_par_iter(self) -> $iter {
                let $value = self;
                $convert
            }
        }
    )+};
}

pub(super) use into_parallel;
