//! From rayon's spelling to fj's.

/// Gives the entry points their prefix. `include!` takes no inner doc comment, so those become
/// plain comments.
pub fn respell(source: &str) -> String {
    source.replace(".par_", ".fj_par_").replace(".into_par_", ".into_fj_par_").replace("//!", "//")
}
