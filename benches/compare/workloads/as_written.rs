// The modules of a library that has all of rayon's names. The paths start at this file.

#[path = "adaptors.rs"]
pub mod adaptors;
#[path = "loops.rs"]
pub mod loops;
#[path = "pools.rs"]
pub mod pools;
#[path = "programs.rs"]
pub mod programs;
#[path = "slices.rs"]
pub mod slices;
#[path = "tasks.rs"]
pub mod tasks;
