//! Parallel iterators with adaptive splitting.
