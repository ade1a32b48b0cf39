//! The adaptors, consumers and drivers of the parallel iterators.

mod adaptors;
mod balance;
mod consumers;
mod drops;
mod early_exit;
mod open_traits;
mod ordered;
mod reproducibility;
mod searches;
mod states;
mod thefts;
