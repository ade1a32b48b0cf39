//! Parallel sorts, reductions and prefix sums.
