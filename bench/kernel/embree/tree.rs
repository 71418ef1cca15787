//! Embree's scenes.

use std::fmt;

use lantern_math::{Transform, Vec3};

use super::api::{self, Handle};
use super::device::Device;
use crate::timing::seconds;
use crate::world::{Triangles, World};

/// The values are those of `RTCSceneFlags`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Default = 0,
    Robust = 4,
}

/// The values are those of `RTCBuildQuality`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quality {
    Medium = 1,
    /// With spatial splits.
    High = 2,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Instancing {
    /// One geometry holds every instance, which takes least memory.
    Array,
    /// A geometry for each instance, which keeps its inverse.
    Separate,
}

/// One way to build a scene.
#[derive(Clone, Copy)]
pub struct Build {
    pub mode: Mode,
    pub quality: Quality,
    pub instancing: Instancing,
}

impl Build {
    /// Embree's defaults, with the smaller kind of instance.
    pub const MEDIUM: Self =
        Self { mode: Mode::Default, quality: Quality::Medium, instancing: Instancing::Array };
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.quality == Quality::High { "high" } else { "medium" })?;
        f.write_str(if self.instancing == Instancing::Separate {
            ", separate instances"
        } else {
            ""
        })
    }
}

/// A committed `RTCScene`.
pub struct Tree<'a> {
    pub(super) device: &'a Device,
    pub(super) scene: Handle,
    pub build: Build,
    /// The time in `rtcCommitScene`, which leaves out handing over the geometry.
    pub seconds: f64,
    /// The memory of the trees and instances, which leaves out vertices and indices.
    pub bytes: isize,
}

impl<'a> Tree<'a> {
    /// # Panics
    /// If Embree reports an error, such as a lack of memory.
    pub fn new(device: &'a Device, world: &World, build: Build) -> Self {
        let before = Device::allocated();
        let mut builder = Builder { device, build, seconds: 0.0, mesh_bytes: 0 };
        let scene = match world {
            World::Flat(mesh) => builder.mesh(mesh),
            World::Instanced { prototypes, instances } => builder.instances(prototypes, instances),
        };
        device.check();
        let bytes = Device::allocated() - before - builder.mesh_bytes as isize;
        Self { device, scene, build, seconds: builder.seconds, bytes }
    }
}

impl Drop for Tree<'_> {
    fn drop(&mut self) {
        // SAFETY: this is the last use of the handle.
        unsafe { (self.device.api.rtcReleaseScene)(self.scene) };
    }
}

struct Builder<'a> {
    device: &'a Device,
    build: Build,
    seconds: f64,
    mesh_bytes: usize,
}

impl Builder<'_> {
    fn mesh(&mut self, mesh: &Triangles) -> Handle {
        let api = &self.device.api;
        self.mesh_bytes += size_of_val(&*mesh.positions) + size_of_val(&*mesh.corners);
        // SAFETY: the geometry is new, and each format is that of its items.
        unsafe {
            let geometry = (api.rtcNewGeometry)(self.device.handle, api::GEOMETRY_TRIANGLE);
            (api.rtcSetGeometryBuildQuality)(geometry, self.build.quality as u32);
            self.fill(geometry, api::BUFFER_VERTEX, api::FORMAT_FLOAT3, &mesh.positions);
            self.fill(geometry, api::BUFFER_INDEX, api::FORMAT_UINT3, &mesh.corners);
            self.commit(&[geometry])
        }
    }

    fn instances(
        &mut self,
        prototypes: &[Triangles],
        instances: &[(u32, Transform<f32>)],
    ) -> Handle {
        const FORMAT: u32 = api::FORMAT_FLOAT3X4_COLUMN_MAJOR;
        let Device { api, handle: device, .. } = self.device;
        let scenes: Vec<Handle> = prototypes.iter().map(|mesh| self.mesh(mesh)).collect();
        let (ids, matrices): (Vec<u32>, Vec<_>) =
            instances.iter().map(|(id, transform)| (*id, columns(transform))).unzip();
        // SAFETY: the geometries are new, and each format is that of its items. An instance keeps
        // its own reference to the scene of its prototype.
        unsafe {
            let separate = |(&id, matrix): (&u32, &[Vec3<f32>; 4])| {
                let geometry = (api.rtcNewGeometry)(*device, api::GEOMETRY_INSTANCE);
                (api.rtcSetGeometryInstancedScene)(geometry, scenes[id as usize]);
                (api.rtcSetGeometryTransform)(geometry, 0, FORMAT, matrix.as_ptr().cast());
                geometry
            };
            let geometries = match self.build.instancing {
                Instancing::Separate => ids.iter().zip(&matrices).map(separate).collect(),
                Instancing::Array => {
                    let array = (api.rtcNewGeometry)(*device, api::GEOMETRY_INSTANCE_ARRAY);
                    (api.rtcSetGeometryInstancedScenes)(array, scenes.as_ptr(), scenes.len());
                    self.fill(array, api::BUFFER_TRANSFORM, FORMAT, &matrices);
                    self.fill(array, api::BUFFER_INDEX, api::FORMAT_UINT, &ids);
                    vec![array]
                }
            };
            let scene = self.commit(&geometries);
            scenes.iter().for_each(|&prototype| (api.rtcReleaseScene)(prototype));
            scene
        }
    }

    /// Copies `items` to a buffer of Embree's.
    ///
    /// # Safety
    /// `geometry` must be live, and `format` must describe `T`.
    unsafe fn fill<T: Copy>(&self, geometry: Handle, buffer: u32, format: u32, items: &[T]) {
        // SAFETY: unless the check panics, the buffer has room for the items.
        unsafe {
            let new_buffer = self.device.api.rtcSetNewGeometryBuffer;
            let buffer = new_buffer(geometry, buffer, 0, format, size_of::<T>(), items.len());
            self.device.check();
            buffer.cast::<T>().copy_from_nonoverlapping(items.as_ptr(), items.len());
        }
    }

    /// Builds the scene of these geometries.
    ///
    /// # Safety
    /// The geometries must be live, and the caller gives them up.
    unsafe fn commit(&mut self, geometries: &[Handle]) -> Handle {
        let api = &self.device.api;
        // SAFETY: the scene is new, and takes its own reference to each geometry.
        unsafe {
            let scene = (api.rtcNewScene)(self.device.handle);
            (api.rtcSetSceneFlags)(scene, self.build.mode as u32);
            (api.rtcSetSceneBuildQuality)(scene, self.build.quality as u32);
            for &geometry in geometries {
                (api.rtcCommitGeometry)(geometry);
                (api.rtcAttachGeometry)(scene, geometry);
                (api.rtcReleaseGeometry)(geometry);
            }
            self.seconds += seconds(|| (api.rtcCommitScene)(scene));
            scene
        }
    }
}

fn columns(transform: &Transform<f32>) -> [Vec3<f32>; 4] {
    [0, 1, 2, 3].map(|column| Vec3::from(transform.rows).map(|row| row[column]))
}
