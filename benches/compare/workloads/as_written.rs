// The modules of a library that has all of rayon's names. The paths start at this file.

#[path = "loops.rs"]
pub mod loops;
#[path = "slices.rs"]
pub mod slices;
#[path = "tasks.rs"]
pub mod tasks;
