//! Embree's settings and its count of memory.

use std::ffi::{CString, c_void};
use std::sync::atomic::{AtomicIsize, Ordering};
use std::{env, fmt, ptr};

use anyhow::{Context, Result, ensure};

use super::api::{self, Api, Handle};

static ALLOCATED: AtomicIsize = AtomicIsize::new(0);

/// An `RTCDevice` that builds on one thread and keeps its trees on huge pages.
pub struct Device {
    pub(super) api: Api,
    pub(super) handle: Handle,
    config: String,
}

impl Device {
    /// Loads the library that `LANTERN_EMBREE` names. `settings` are added to the usual ones.
    pub fn open(settings: &str) -> Result<Self> {
        let path = env::var_os("LANTERN_EMBREE")
            .context("LANTERN_EMBREE is not set; use `cargo xtask bench`, or pass --alone")?;
        let api = Api::load(&path).with_context(|| {
            format!("cannot load {}; LANTERN_EMBREE must name Embree 4's library", path.display())
        })?;
        let config = format!("threads=1,hugepages=1,{settings}").trim_end_matches(',').to_owned();
        // SAFETY: the string ends with a zero, and outlives the call.
        let handle = unsafe { (api.rtcNewDevice)(CString::new(config.as_str())?.as_ptr()) };
        ensure!(!handle.is_null(), "Embree refuses the settings {config}");
        // SAFETY: the device is live, and `count` ignores its pointer.
        unsafe { (api.rtcSetDeviceMemoryMonitorFunction)(handle, count, ptr::null_mut()) };
        Ok(Self { api, handle, config })
    }

    /// The bytes that Embree holds, on all devices.
    pub(super) fn allocated() -> isize {
        ALLOCATED.load(Ordering::Relaxed)
    }

    /// # Panics
    /// If a call has failed since the last check.
    pub(super) fn check(&self) {
        // SAFETY: the device is live.
        let error = unsafe { (self.api.rtcGetDeviceError)(self.handle) };
        assert!(error == 0, "Embree reports RTCError {error}");
    }

    fn property(&self, property: u32) -> isize {
        // SAFETY: the device is live.
        unsafe { (self.api.rtcGetDeviceProperty)(self.handle, property) }
    }
}

extern "C" fn count(_: *mut c_void, bytes: isize, _: bool) -> bool {
    ALLOCATED.fetch_add(bytes, Ordering::Relaxed);
    true
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let version = self.property(api::PROPERTY_VERSION);
        let [major, minor, patch] = [10_000, 100, 1].map(|unit| version / unit % 100);
        let avx512 =
            if self.property(api::PROPERTY_NATIVE_RAY16) == 0 { "without" } else { "with" };
        write!(f, "Embree {major}.{minor}.{patch} {avx512} AVX-512 ({})", self.config)
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: this is the last use of the handle.
        unsafe { (self.api.rtcReleaseDevice)(self.handle) };
    }
}
