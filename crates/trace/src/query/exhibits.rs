//! One candidate triangle for each ray of a block, and their estimate a vector at a time.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use lantern_math::{Format, Number, Vec3};

use super::block::RayBlock;
use super::findings::Findings;
use super::kernel::Kernel;
use crate::filter::row::{PACKET, Row, runs_with};
use crate::filter::{Candidate, Candidates};
use crate::geometry::Prototype;
use crate::shape::Triangle;
use crate::simd::{Bits, prefetch, xyz};

/// The rays that are estimated together.
const LANES: usize = 16;

#[derive(Default)]
pub(super) struct Exhibits {
    /// By corner, then axis.
    corners: [[Row<f64>; 3]; 3],
    pub findings: Findings,
}

impl Exhibits {
    #[inline(always)]
    fn triangle(&self, lane: usize) -> Triangle<f64> {
        let [a, b, c] = xyz!(corner => Vec3::from(xyz!(k => self.corners[corner][k].0[lane])));
        Triangle { a, b, c }
    }

    /// Gathers the true triangles and their ids. `front_faces` is left marking the mirrored ones.
    #[inline(always)]
    pub fn fetch<S: Simd>(
        &mut self,
        simd: S,
        kernel: &Kernel,
        candidates: &Candidates,
        lanes: u64,
    ) {
        (self.findings.inst_ids, self.findings.front_faces) = (candidates.instances, 0);
        if kernel.bvh.root.is_lossless {
            return self.fetch_from_leaves(simd, kernel, candidates, lanes);
        }
        Self::prefetch(kernel, candidates, lanes);
        for lane in Bits(lanes) {
            let candidate = candidates.get(lane);
            let (id, Triangle { a, b, c }) = kernel.triangle(kernel.bvh.arena.records(), candidate);
            for (rows, corner) in self.corners.iter_mut().zip([a, b, c]) {
                [rows[0].0[lane], rows[1].0[lane], rows[2].0[lane]] = corner.to_array();
            }
            self.findings.prim_ids.0[lane] = id.0;
            self.findings.front_faces |=
                u64::from(kernel.geometry.is_mirrored(candidate.instance)) << lane;
        }
    }

    /// A triangle is several dependent reads away. Short loops let those of all rays overlap.
    #[inline(always)]
    fn prefetch(kernel: &Kernel, candidates: &Candidates, lanes: u64) {
        let (geometry, records) = (&kernel.geometry, kernel.bvh.arena.records());
        for lane in Bits(lanes) {
            let Candidate { instance, slot } = candidates.get(lane);
            prefetch(&records.leaf(slot.line()).ids);
            prefetch(&geometry.instances[instance.0 as usize]);
            geometry.transforms.prefetch(instance.0);
        }
        let mut found = ArrayVec::<_, PACKET>::new();
        for lane in Bits(lanes) {
            let Candidate { instance, slot } = candidates.get(lane);
            if let Prototype::Mesh(mesh) = geometry.prototype(instance) {
                let triangle = &mesh.triangles[records.leaf(slot.line()).ids[slot.lane()] as usize];
                prefetch(triangle);
                found.push((mesh, triangle));
            }
        }
        for &(mesh, triangle) in &found {
            for &vertex in triangle {
                mesh.positions.prefetch(vertex);
            }
        }
    }

    /// Neighbouring rays often have the same triangle, which is then read once for all of them.
    #[inline(always)]
    fn fetch_from_leaves<S: Simd>(
        &mut self,
        simd: S,
        kernel: &Kernel,
        candidates: &Candidates,
        lanes: u64,
    ) {
        let (records, frame) = (kernel.bvh.arena.records(), kernel.bvh.root.frame);
        for first in runs_with(S::f32s::LEN, lanes) {
            let is_wanted = S::mask32s::from_bitmask(simd, lanes >> first);
            let none = S::u32s::splat(simd, u32::MAX);
            let slots = is_wanted.select(candidates.slots.load(simd, first), none);
            // In a tile, the rays one and four before are those to the left and above.
            let (left, above) = (
                slots.shift_elements_right::<1>(u32::MAX),
                slots.shift_elements_right::<4>(u32::MAX),
            );
            let is_new = is_wanted & slots.simd_ne(left) & slots.simd_ne(above);
            let (mut corners, mut ids) = ([[S::f32s::splat(simd, 0.0); 3]; 3], none);
            for lane in Bits(is_new.to_bitmask()) {
                let slot = candidates.get(first + lane).slot;
                let (leaf, is_same) = (records.leaf(slot.line()), slots.simd_eq(slot.0));
                corners = xyz!(c => xyz!(k => is_same.select(S::f32s::splat(simd, leaf.corners[c][k][slot.lane()]), corners[c][k])));
                ids = is_same.select(S::u32s::splat(simd, leaf.ids[slot.lane()]), ids);
            }
            self.findings.prim_ids.store(first, ids);
            for (rows, corner) in self.corners.iter_mut().zip(corners) {
                for k in 0..3 {
                    let (low, high) = corner[k].widen();
                    rows[k].store(first, frame.leave_axis(k, low));
                    rows[k].store(first + S::f64s::LEN, frame.leave_axis(k, high));
                }
            }
        }
    }

    /// Fills in the findings that `f64` is sure of, and returns the other lanes.
    #[inline(always)]
    pub fn estimate<R: Number>(&mut self, rays: &RayBlock<R>, lanes: u64) -> u64 {
        let (mut found, mut front_faces, mut doubtful) = (0, 0, 0);
        for first in runs_with(LANES, lanes) {
            let first = first & (PACKET - LANES);
            for lane in first..first + LANES {
                let (triangle, ray) = (self.triangle(lane), rays.get(lane));
                let mut estimate = triangle.estimate(ray.origin, ray.direction);
                if R::FORMAT == Format::F64 {
                    estimate.ends = triangle.precise_ends(ray.origin, ray.direction);
                }
                let outcome = estimate.outcome(&ray);
                self.findings.t.0[lane] = outcome.t;
                found |= u64::from(outcome.is_hit) << lane;
                doubtful |= u64::from(!outcome.is_known) << lane;
                front_faces |= u64::from(estimate.front_face) << lane;
            }
        }
        self.findings.found = found & lanes;
        self.findings.front_faces ^= front_faces;
        doubtful & lanes
    }
}
