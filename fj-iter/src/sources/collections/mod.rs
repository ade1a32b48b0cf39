//! The collections of `std::collections`.
//!
//! A deque or a heap is cut like a slice, and is indexed. The others can only be walked from the
//! front. Up to 2 MB of items for each thread are listed first; beyond that, and in a search,
//! threads take turns to fetch a small batch, and nothing of the collection's size is allocated.

mod contiguous;
mod prefetched;
mod walked;

use prefetched::Prefetched;
pub use walked::Walked;

/// The iterators of a `BinaryHeap`, which come in no particular order.
pub mod binary_heap {
    pub use crate::sources::slice::Iter;
    pub use crate::sources::vec::IntoIter;
    /// Empties the heap.
    pub type Drain<'a, T> = crate::sources::drain::Draining<'a, T, std::collections::BinaryHeap<T>>;
}

/// The iterators of a `VecDeque`.
pub mod vec_deque {
    use crate::adaptors::Chain;
    use crate::sources::slice;
    pub use crate::sources::vec::IntoIter;
    /// Borrows the elements.
    pub type Iter<'a, T> = Chain<slice::Iter<'a, T>, slice::Iter<'a, T>>;
    /// Borrows the elements mutably.
    pub type IterMut<'a, T> = Chain<slice::IterMut<'a, T>, slice::IterMut<'a, T>>;
    /// Removes a range of the elements.
    pub type Drain<'a, T> = crate::sources::drain::Draining<'a, T, std::collections::VecDeque<T>>;
}

/// The iterators of a `HashMap`.
pub mod hash_map {
    use std::collections::hash_map as serial;
    /// Moves the entries out.
    pub type IntoIter<K, V> = super::Walked<serial::IntoIter<K, V>>;
    /// Borrows the entries.
    pub type Iter<'a, K, V> = super::Walked<super::Prefetched<serial::Iter<'a, K, V>>>;
    /// Borrows the keys, and the values mutably.
    pub type IterMut<'a, K, V> =
        super::Walked<super::Prefetched<super::walked::SharedKeys<serial::IterMut<'a, K, V>>>>;
    /// Empties the map.
    pub type Drain<'a, K, V> = super::Walked<serial::Drain<'a, K, V>>;
}

/// The iterators of a `HashSet`.
pub mod hash_set {
    use std::collections::hash_set as serial;
    /// Moves the elements out.
    pub type IntoIter<T> = super::Walked<serial::IntoIter<T>>;
    /// Borrows the elements.
    pub type Iter<'a, T> = super::Walked<super::Prefetched<serial::Iter<'a, T>>>;
    /// Empties the set.
    pub type Drain<'a, T> = super::Walked<serial::Drain<'a, T>>;
}

/// The iterators of a `BTreeMap`.
pub mod btree_map {
    use std::collections::btree_map as serial;
    /// Moves the entries out.
    pub type IntoIter<K, V> = super::Walked<serial::IntoIter<K, V>>;
    /// Borrows the entries.
    pub type Iter<'a, K, V> = super::Walked<serial::Iter<'a, K, V>>;
    /// Borrows the keys, and the values mutably.
    pub type IterMut<'a, K, V> =
        super::Walked<super::walked::SharedKeys<serial::IterMut<'a, K, V>>>;
}

/// The iterators of a `BTreeSet`.
pub mod btree_set {
    use std::collections::btree_set as serial;
    /// Moves the elements out.
    pub type IntoIter<T> = super::Walked<serial::IntoIter<T>>;
    /// Borrows the elements.
    pub type Iter<'a, T> = super::Walked<serial::Iter<'a, T>>;
}

/// The iterators of a `LinkedList`.
pub mod linked_list {
    use std::collections::linked_list as serial;
    /// Moves the elements out.
    pub type IntoIter<T> = super::Walked<serial::IntoIter<T>>;
    /// Borrows the elements.
    pub type Iter<'a, T> = super::Walked<serial::Iter<'a, T>>;
    /// Borrows the elements mutably.
    pub type IterMut<'a, T> = super::Walked<serial::IterMut<'a, T>>;
}
