//! Casting rays with Embree.

use std::mem::offset_of;
use std::{array, fmt, ptr};

use lantern_trace::Ray;

use super::api::{self, Arguments};
use super::tree::Tree;
use crate::rays::Query;
use crate::timing::seconds;

/// The rays that are packed, cast and read at a time. Only casting is timed, so Embree finds its
/// packets in the cache and pays for no conversion. Reading the clock adds under 0.1 ns a ray.
const CHUNK: usize = 1024;

/// Which of Embree's functions is called, and how.
#[derive(Clone, Copy)]
pub struct Call {
    width: usize,
    flags: u32,
}

impl Call {
    pub const SINGLE: Self = Self { width: 1, flags: 0 };

    pub fn all() -> impl Iterator<Item = Self> {
        let flagged = |width| [0, api::QUERY_COHERENT].map(|flags| Self { width, flags });
        [1, 4, 8, 16].into_iter().flat_map(flagged)
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} wide{}", self.width, if self.flags == 0 { "" } else { ", coherent" })
    }
}

/// Embree's answer for a ray.
#[derive(Clone, Copy)]
pub struct Found {
    /// Infinity for a miss, and 0 for an occluded ray.
    pub t: f32,
    pub barycentric: [f32; 2],
    pub primitive: u32,
}

/// `RTCRayHit` for `N` = 1 and otherwise `RTCRayHitN`, as in Embree's default configuration (one
/// level of instances, and instance arrays), followed by the mask of lanes in use.
#[repr(C, align(64))]
struct Packet<const N: usize> {
    origin: [[f32; N]; 3],
    t_near: [f32; N],
    direction: [[f32; N]; 3],
    time: [f32; N],
    t_far: [f32; N],
    mask: [u32; N],
    id: [u32; N],
    flags: [u32; N],
    normal: [[f32; N]; 3],
    barycentric: [[f32; N]; 2],
    primitive: [u32; N],
    geometry: [u32; N],
    instance: [[u32; N]; 2],
    valid: [i32; N],
}

const _: () = assert!(offset_of!(Packet<1>, normal) == 48 && offset_of!(Packet<16>, valid) == 1344);

impl<const N: usize> Packet<N> {
    fn new(rays: &[Ray<f32>]) -> Self {
        let rays_by_lane: [&Ray<f32>; N] = array::from_fn(|lane| &rays[lane.min(rays.len() - 1)]);
        Self {
            origin: array::from_fn(|axis| rays_by_lane.map(|ray| ray.origin[axis])),
            t_near: rays_by_lane.map(|ray| ray.t_min),
            direction: array::from_fn(|axis| rays_by_lane.map(|ray| ray.direction[axis])),
            time: [0.0; N],
            t_far: rays_by_lane.map(|ray| ray.t_max),
            mask: rays_by_lane.map(|ray| ray.mask),
            id: [0; N],
            flags: [0; N],
            normal: [[0.0; N]; 3],
            barycentric: [[0.0; N]; 2],
            primitive: [api::INVALID_ID; N],
            geometry: [api::INVALID_ID; N],
            instance: [[api::INVALID_ID; N]; 2],
            valid: array::from_fn(|lane| -i32::from(lane < rays.len())),
        }
    }

    fn found(&self, lane: usize, query: Query) -> Found {
        let t = match query {
            Query::Nearest if self.geometry[lane] != api::INVALID_ID => self.t_far[lane],
            Query::Occluded if self.t_far[lane] < 0.0 => 0.0,
            _ => f32::INFINITY,
        };
        Found {
            t,
            barycentric: self.barycentric.map(|all| all[lane]),
            primitive: self.primitive[lane],
        }
    }
}

impl Tree<'_> {
    /// Gives `record` each ray's answer in turn, and returns the seconds spent in Embree.
    pub fn cast(
        &self,
        rays: &[Ray<f32>],
        query: Query,
        call: Call,
        record: impl FnMut(Found),
    ) -> f64 {
        match call.width {
            1 => self.cast_chunks::<1>(rays, query, call.flags, record),
            4 => self.cast_chunks::<4>(rays, query, call.flags, record),
            8 => self.cast_chunks::<8>(rays, query, call.flags, record),
            _ => self.cast_chunks::<16>(rays, query, call.flags, record),
        }
    }

    /// Each ray's answer.
    pub fn answers(&self, rays: &[Ray<f32>], query: Query, call: Call) -> Vec<Found> {
        let mut answers = Vec::with_capacity(rays.len());
        self.cast(rays, query, call, |found| answers.push(found));
        answers
    }

    fn cast_chunks<const N: usize>(
        &self,
        rays: &[Ray<f32>],
        query: Query,
        flags: u32,
        mut record: impl FnMut(Found),
    ) -> f64 {
        let mut packets = Vec::new();
        let mut total = 0.0;
        for chunk in rays.chunks(CHUNK) {
            packets.clear();
            packets.extend(chunk.chunks(N).map(Packet::<N>::new));
            total += seconds(|| flushing_to_zero(|| self.cast_packets(&mut packets, query, flags)));
            (0..chunk.len()).for_each(|at| record(packets[at / N].found(at % N, query)));
        }
        self.device.check();
        total
    }

    fn cast_packets<const N: usize>(&self, packets: &mut [Packet<N>], query: Query, flags: u32) {
        let api = &self.device.api;
        let (single, [four, eight, sixteen]) = match query {
            Query::Nearest => {
                (api.rtcIntersect1, [api.rtcIntersect4, api.rtcIntersect8, api.rtcIntersect16])
            }
            Query::Occluded => {
                (api.rtcOccluded1, [api.rtcOccluded4, api.rtcOccluded8, api.rtcOccluded16])
            }
        };
        let mut context = [api::INVALID_ID; 2];
        let mut arguments = Arguments {
            flags,
            feature_mask: u32::MAX,
            context: &mut context,
            callbacks: [ptr::null(); 2],
        };
        for packet in packets {
            let packet = ptr::from_mut(packet);
            // SAFETY: the scene is committed, and the packet and its mask have the layout and
            // alignment that the function of this width asks for.
            unsafe {
                let valid = (&raw const (*packet).valid).cast();
                match N {
                    1 => single(self.scene, packet.cast(), &mut arguments),
                    4 => four(valid, self.scene, packet.cast(), &mut arguments),
                    8 => eight(valid, self.scene, packet.cast(), &mut arguments),
                    _ => sixteen(valid, self.scene, packet.cast(), &mut arguments),
                }
            }
        }
    }
}

/// Runs `calls` with subnormals flushed to zero, as Embree's manual advises on x86. `calls` must do
/// no floating-point arithmetic in Rust, which assumes the default mode.
#[cfg(target_arch = "x86_64")]
fn flushing_to_zero(calls: impl FnOnce()) {
    use std::arch::asm;
    const FLUSH_RESULTS_AND_INPUTS: u32 = 1 << 15 | 1 << 6;
    let mut saved = 0_u32;
    // SAFETY: both pointers are valid, and the mode is restored before any arithmetic in Rust.
    unsafe {
        asm!("stmxcsr [{}]", in(reg) &mut saved, options(nostack));
        asm!("ldmxcsr [{}]", in(reg) &(saved | FLUSH_RESULTS_AND_INPUTS), options(nostack));
        calls();
        asm!("ldmxcsr [{}]", in(reg) &saved, options(nostack));
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn flushing_to_zero(calls: impl FnOnce()) {
    calls();
}
