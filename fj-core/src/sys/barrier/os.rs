//! Each system's way to run a memory fence on all threads of the process.
#![allow(unsafe_code)]

/// Elsewhere, and where tools cannot see the system call, threads always fence for themselves.
pub(super) const SUPPORTED: bool =
    cfg!(all(any(target_os = "linux", windows), not(miri), not(fj_always_fenced)));

#[cfg(target_os = "linux")]
mod system {
    use std::os::unix::fs::MetadataExt;

    // From membarrier(2). Both need Linux 4.14; older kernels answer ENOSYS or EINVAL.
    const PRIVATE_EXPEDITED: libc::c_int = 1 << 3;
    const REGISTER_PRIVATE_EXPEDITED: libc::c_int = 1 << 4;

    fn membarrier(command: libc::c_int) -> bool {
        // SAFETY: the call takes three integers and touches none of our memory.
        unsafe { libc::syscall(libc::SYS_membarrier, command, 0, 0) == 0 }
    }

    /// With one thread the kernel skips an RCU grace period. Each thread adds a link here.
    pub(in super::super) fn registering_is_cheap() -> bool {
        std::fs::metadata("/proc/self/task").is_ok_and(|tasks| tasks.nlink() == 3)
    }

    /// A filter may allow one command and not the other, so this tries both.
    pub(in super::super) fn register() -> bool {
        membarrier(REGISTER_PRIVATE_EXPEDITED) && fence_all_threads()
    }

    pub(in super::super) fn fence_all_threads() -> bool {
        membarrier(PRIVATE_EXPEDITED)
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    #[cfg(windows)]
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn FlushProcessWriteBuffers();
    }

    pub(in super::super) fn registering_is_cheap() -> bool {
        true
    }

    pub(in super::super) fn register() -> bool {
        cfg!(windows)
    }

    pub(in super::super) fn fence_all_threads() -> bool {
        #[cfg(windows)]
        FlushProcessWriteBuffers();
        cfg!(windows)
    }
}

pub(super) use system::{fence_all_threads, register, registering_is_cheap};
