//! The part of Embree's C interface that the benchmark calls.

use std::ffi::{OsStr, c_char, c_void};

use libloading::Library;

/// A device, scene or geometry.
pub type Handle = *mut c_void;

pub const INVALID_ID: u32 = u32::MAX;
pub const PROPERTY_VERSION: u32 = 0;
pub const PROPERTY_NATIVE_RAY16: u32 = 34;
pub const GEOMETRY_TRIANGLE: u32 = 0;
pub const GEOMETRY_INSTANCE: u32 = 121;
pub const GEOMETRY_INSTANCE_ARRAY: u32 = 122;
pub const BUFFER_INDEX: u32 = 0;
pub const BUFFER_VERTEX: u32 = 1;
pub const BUFFER_TRANSFORM: u32 = 23;
pub const FORMAT_UINT: u32 = 0x5001;
pub const FORMAT_UINT3: u32 = 0x5003;
pub const FORMAT_FLOAT3: u32 = 0x9003;
pub const FORMAT_FLOAT3X4_COLUMN_MAJOR: u32 = 0x9234;
pub const QUERY_COHERENT: u32 = 1 << 16;

/// `RTCIntersectArguments` and `RTCOccludedArguments`, which have one layout.
#[repr(C)]
pub struct Arguments {
    pub flags: u32,
    pub feature_mask: u32,
    /// `RTCRayQueryContext`: the instance and the element of its array that a ray is in.
    pub context: *mut [u32; 2],
    pub callbacks: [*const c_void; 2],
}

pub type MemoryMonitor = extern "C" fn(user: *mut c_void, bytes: isize, post: bool) -> bool;

macro_rules! api {
    ($($name:ident($($parameter:ty),*) $(-> $result:ty)?;)+) => {
        #[expect(non_snake_case, reason = "the names are Embree's")]
        pub struct Api {
            $(pub $name: unsafe extern "C" fn($($parameter),*) $(-> $result)?,)+
        }

        impl Api {
            /// The library is never unloaded, so the functions stay valid.
            pub fn load(path: &OsStr) -> Result<Self, libloading::Error> {
                // SAFETY: the user names an Embree 4, whose headers give these signatures.
                unsafe {
                    let library: &Library = Box::leak(Box::new(Library::new(path)?));
                    Ok(Self { $($name: *library.get(stringify!($name))?,)+ })
                }
            }
        }
    };
}

api! {
    rtcNewDevice(*const c_char) -> Handle;
    rtcReleaseDevice(Handle);
    rtcGetDeviceError(Handle) -> u32;
    rtcGetDeviceProperty(Handle, u32) -> isize;
    rtcSetDeviceMemoryMonitorFunction(Handle, MemoryMonitor, *mut c_void);
    rtcNewScene(Handle) -> Handle;
    rtcReleaseScene(Handle);
    rtcSetSceneFlags(Handle, u32);
    rtcSetSceneBuildQuality(Handle, u32);
    rtcAttachGeometry(Handle, Handle) -> u32;
    rtcCommitScene(Handle);
    rtcNewGeometry(Handle, u32) -> Handle;
    rtcReleaseGeometry(Handle);
    rtcSetGeometryBuildQuality(Handle, u32);
    rtcSetNewGeometryBuffer(Handle, u32, u32, u32, usize, usize) -> *mut c_void;
    rtcSetGeometryInstancedScene(Handle, Handle);
    rtcSetGeometryInstancedScenes(Handle, *const Handle, usize);
    rtcSetGeometryTransform(Handle, u32, u32, *const c_void);
    rtcCommitGeometry(Handle);
    rtcIntersect1(Handle, *mut c_void, *mut Arguments);
    rtcIntersect4(*const i32, Handle, *mut c_void, *mut Arguments);
    rtcIntersect8(*const i32, Handle, *mut c_void, *mut Arguments);
    rtcIntersect16(*const i32, Handle, *mut c_void, *mut Arguments);
    rtcOccluded1(Handle, *mut c_void, *mut Arguments);
    rtcOccluded4(*const i32, Handle, *mut c_void, *mut Arguments);
    rtcOccluded8(*const i32, Handle, *mut c_void, *mut Arguments);
    rtcOccluded16(*const i32, Handle, *mut c_void, *mut Arguments);
}
