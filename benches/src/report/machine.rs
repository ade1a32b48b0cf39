//! What the figures were taken on.

use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

/// The cores that this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// A Markdown list.
pub(super) fn describe() -> String {
    let system = System::new_with_specifics(
        RefreshKind::nothing()
            .with_cpu(CpuRefreshKind::nothing())
            .with_memory(MemoryRefreshKind::nothing().with_ram()),
    )
    .expect("the system describes its CPU and memory");
    let cpu = system.cpus().first().map_or("unknown CPU", |cpu| cpu.brand().trim());
    let flags = match env!("COMPILER_FLAGS") {
        "" => "default release flags",
        flags => flags,
    };
    format!(
        "- Machine: {cpu} ({}), {} usable cores, {} GiB, {}\n- Compiler: {}, {flags}",
        vector_instructions(),
        cores(),
        system.total_memory() >> 30,
        System::kernel_long_version().expect("the system describes its kernel"),
        env!("COMPILER"),
    )
}

fn vector_instructions() -> &'static str {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512vbmi2") {
        return "AVX-512";
    } else if is_x86_feature_detected!("avx512f") {
        return "AVX2, and an AVX-512 too early for fj to use";
    } else if is_x86_feature_detected!("avx2") {
        return "AVX2, no AVX-512";
    }
    std::env::consts::ARCH
}
