//! Programs in rayon's spelling, built against the drop-in.

mod methods;
mod own_types;
mod paths;
