//! Results of any type, reduced to a number that two libraries can compare.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};

pub trait Digest {
    fn digest(&self) -> u64;
}

impl<T: Hash> Digest for T {
    fn digest(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(self)
    }
}

impl PartialEq for dyn Digest {
    fn eq(&self, other: &Self) -> bool {
        self.digest() == other.digest()
    }
}

/// A collection whose order means nothing.
pub struct AnyOrder<C>(pub C);

impl<C> Hash for AnyOrder<C>
where
    for<'a> &'a C: IntoIterator<Item: Hash>,
{
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.into_iter().map(|item| item.digest()).fold(0, u64::wrapping_add).hash(hasher);
    }
}
