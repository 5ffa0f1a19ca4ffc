//! Handing freed memory back to the system.

/// The GNU C library has a heap for each thread, and keeps each at the most that it ever held. Since
/// connections move between threads, every heap would in time grow to hold all their caches.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(crate) fn trim() {
    #[expect(unsafe_code, reason = "no library offers it, and it is sound for any argument")]
    unsafe extern "C" {
        safe fn malloc_trim(pad: usize) -> std::ffi::c_int;
    }
    malloc_trim(0);
}

/// Other allocators do it by themselves.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(crate) const fn trim() {}
