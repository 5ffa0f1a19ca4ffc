//! Keeping a server's memory near what it uses.

/// The GNU C library gives each thread a heap, and each heap stays at the most that it ever held.
/// Since database connections move between threads, every heap would in time grow to hold their
/// caches. Call this before any thread starts.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(super) fn limit() {
    use std::ffi::c_int;

    const M_ARENA_MAX: c_int = -8;
    const HEAPS: c_int = 2;

    #[expect(unsafe_code, reason = "no library offers it, and it is sound for any arguments")]
    unsafe extern "C" {
        safe fn mallopt(setting: c_int, value: c_int) -> c_int;
    }
    mallopt(M_ARENA_MAX, HEAPS);
}

/// Other allocators pass free memory between threads.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(super) const fn limit() {}
