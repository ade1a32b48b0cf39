//! Chooses the instruction set of a leaf loop at run time.

#[cfg(all(any(target_arch = "x86", target_arch = "x86_64"), debug_assertions))]
use fearless_simd as _;

/// Runs `work` with the widest vectors that the CPU has. Only code that is inlined into `work`
/// gains, so it must be marked `#[inline(always)]`.
///
/// Levels below AVX2 share the baseline's code, because each level is one more copy of every loop
/// to compile; so do debug builds, which do not vectorise. Other architectures have their vectors
/// in the baseline.
#[inline(always)]
pub fn vectorize<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(all(any(target_arch = "x86", target_arch = "x86_64"), not(debug_assertions)))]
    {
        use fearless_simd::{Level, Simd};

        let level = Level::new();
        if let Some(avx512) = level.as_avx512() {
            return avx512.vectorize(work);
        }
        if let Some(avx2) = level.as_avx2() {
            return avx2.vectorize(work);
        }
    }
    work()
}
