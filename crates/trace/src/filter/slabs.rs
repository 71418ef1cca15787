//! The box test.
//!
//! A plane at `p` is met at `t = p·(1/d) − (o ± pad)·(1/d)`. Counted as a displacement of the
//! plane, the narrowing of `d`, its reciprocal and the final difference each err by a roundoff of
//! `|p − o|`, the second product and its sum by one of `|o|` each, and the first product by one of
//! `|p|`. That is at most 5 of `|o|`, which the pad holds, and 4 of `|p|`, which the boxes hold.
//! No NaN can arise: every factor is finite and no product overflows.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use lantern_math::pow2;

use super::probe::Beam;
use crate::bvh::layout::{Node, WIDTH};
use crate::simd::{Lanes, xyz};

/// Smaller components of a direction count as this. Over a probe's whole range that moves it by a
/// quarter of the least pad.
const LEAST_COMPONENT: f32 = pow2(-60) as f32;

/// One axis of a beam, ready for box tests.
#[derive(Clone, Copy, Default)]
pub(super) struct Slab<V> {
    pub reciprocal: V,
    /// What to subtract for a box's least coordinate, and for its greatest.
    pub low: V,
    pub high: V,
}

impl<V: Copy> Slab<V> {
    #[inline(always)]
    pub fn new<S: Simd>(origin: V, direction: V, pad: V) -> Self
    where
        V: Lanes<S>,
    {
        let reciprocal = direction.abs().max(LEAST_COMPONENT).copysign(direction).recip();
        Self { reciprocal, low: (origin + pad) * reciprocal, high: (origin - pad) * reciprocal }
    }
}

/// Which of a box's two planes on an axis. The value is its place in a node's row.
#[derive(Clone, Copy, Default)]
#[repr(u8)]
enum Side {
    #[default]
    Least = 0,
    Greatest = WIDTH as u8,
}

/// For each octant and axis, the side by which a ray enters and the side by which it leaves.
const SIDES: [[[Side; 2]; 4]; 8] = {
    let mut sides = [[[Side::Least, Side::Greatest]; 4]; 8];
    let mut index = 0;
    while index < 8 * 3 {
        if (index / 3) >> (index % 3) & 1 == 1 {
            sides[index / 3][index % 3] = [Side::Greatest, Side::Least];
        }
        index += 1;
    }
    sides
};

/// One ray, ready to test the children of a node.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct RaySlabs {
    reciprocal: [f32; 4],
    entry: [f32; 4],
    exit: [f32; 4],
    sides: [[Side; 2]; 4],
    pub octant: usize,
}

impl RaySlabs {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, beam: &Beam<f32>) -> Self {
        let ([x, y, z], [dx, dy, dz]) = (beam.origin, beam.direction);
        let direction = fearless_simd::f32x4::simd_from(simd, [dx, dy, dz, 1.0]);
        let slab = Slab::new([x, y, z, 0.0].simd_into(simd), direction, beam.pad.simd_into(simd));
        let is_backward = slab.reciprocal.simd_lt(0.0);
        let octant = is_backward.to_bitmask() as usize % 8;
        Self {
            reciprocal: *slab.reciprocal,
            entry: *is_backward.select(slab.high, slab.low),
            exit: *is_backward.select(slab.low, slab.high),
            sides: SIDES[octant],
            octant,
        }
    }

    /// Where the ray enters and leaves each child's box, within its range.
    #[inline(always)]
    pub fn cross<S: Simd>(&self, simd: S, node: &Node, near: f32, far: f32) -> [f32x8<S>; 2] {
        let entry = xyz!(k => planes(simd, node, k, self.sides[k][0]).mul_sub(self.reciprocal[k], self.entry[k]));
        let exit = xyz!(k => planes(simd, node, k, self.sides[k][1]).mul_sub(self.reciprocal[k], self.exit[k]));
        [entry[0].max(entry[1]).max(entry[2].max(near)), exit[0].min(exit[1]).min(exit[2].min(far))]
    }
}

#[inline(always)]
fn planes<S: Simd>(simd: S, node: &Node, axis: usize, side: Side) -> f32x8<S> {
    let side = side as usize;
    f32x8::from_slice(simd, &node.planes[axis][side..side + WIDTH])
}

/// Bounds on many beams: at any `t` they are all between `least origin + t·least direction` and
/// `greatest origin + t·greatest direction`, pads included.
#[derive(Clone, Copy, Default)]
pub(super) struct Frustum {
    /// For each axis, the upper bound against the boxes' least planes, then the lower bound against
    /// their greatest. Each gives an entry or an exit, and its other offset is infinite.
    reciprocal: [f32; 8],
    entry: [f32; 8],
    exit: [f32; 8],
    pub octant: usize,
}

impl Frustum {
    /// From the greatest and the least of the padded origins and of the directions, for each axis.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, origins: [[f32; 2]; 3], directions: [[f32; 2]; 3]) -> Self {
        let [[a, b], [c, d], [e, f]] = origins;
        let origin = f32x8::simd_from(simd, [a, b, c, d, e, f, 0.0, 0.0]);
        let [[a, b], [c, d], [e, f]] = directions;
        let slab =
            Slab::new(origin, [a, b, c, d, e, f, 1.0, 1.0].simd_into(simd), 0.0.simd_into(simd));
        let facing = f32x8::simd_from(simd, [1.0, -1.0, 1.0, -1.0, 1.0, -1.0, 1.0, -1.0]);
        let is_entry = (slab.reciprocal * facing).simd_gt(0.0);
        let never = f32x8::splat(simd, f32::INFINITY);
        Self {
            reciprocal: *slab.reciprocal,
            entry: *is_entry.select(slab.low, never),
            exit: *is_entry.select(-never, slab.low),
            octant: usize::from(a + b < 0.0)
                | usize::from(c + d < 0.0) << 1
                | usize::from(e + f < 0.0) << 2,
        }
    }

    /// For each child, an interval of `t` that holds every beam's way through its box.
    #[inline(always)]
    pub fn cross<S: Simd>(&self, simd: S, node: &Node, far: f32) -> [f32x8<S>; 2] {
        let (mut entry, mut exit) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, far));
        for axis in 0..3 {
            let (low, high) =
                (planes(simd, node, axis, Side::Least), planes(simd, node, axis, Side::Greatest));
            let (j, k) = (2 * axis, 2 * axis + 1);
            let (a, b) = (self.reciprocal[j], self.reciprocal[k]);
            entry = entry.max(low.mul_sub(a, self.entry[j]).max(high.mul_sub(b, self.entry[k])));
            exit = exit.min(low.mul_sub(a, self.exit[j]).min(high.mul_sub(b, self.exit[k])));
        }
        [entry, exit]
    }
}
