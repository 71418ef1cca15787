//! A ray in a tree's `f32` coordinates.

use fearless_simd::prelude::*;
use lantern_math::{Number, Vec3, pow2};

use super::row::Row;
use crate::bvh::frame::{Frame, LEAST_PAD, RADIUS, ROUNDOFF};
use crate::bvh::layout::Portal;
use crate::ray::WideRay;
use crate::simd::{Lanes, dot, max_abs, xyz};

/// A probe's pad, relative to its origin's largest coordinate. Narrowing the origin costs one
/// roundoff, and then either the slab test 5 more or the narrowing of a vertex or pivot one more.
const ORIGIN_PAD: f64 = 8.0 * ROUNDOFF as f64;

/// What passing a portal adds to the pad, relative to the distance from the origin to the pivot
/// and before the gain: 5 roundoffs for the origin (the difference, the matrix's narrowing and
/// three in the product), 5 for the direction over that distance, one for the pivot, and 5 for the
/// slab test on the other side. The other 4 cover the rounding of the pad.
const PORTAL_PAD: f32 = 20.0 * ROUNDOFF;

/// A ray that starts farther out than this is first moved along itself, in `f64`.
const FARTHEST_ORIGIN: f64 = 64.0 * RADIUS;

/// A probe's direction has a largest component of 1, so it has left the tree long before this `t`.
const LAST_T: f64 = pow2(30);

/// The ends of the range are widened by this much of themselves: 2 roundoffs for the reported
/// `t`'s rounding, one for narrowing, and the rest to spare.
const RANGE_ERROR: f64 = 8.0 * ROUNDOFF as f64;

/// The line of a probe, with each value in a float or in a vector of them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Beam<V> {
    pub origin: [V; 3],
    pub direction: [V; 3],
    pub pad: V,
}

impl<V: Copy> Beam<V> {
    /// The beam in the space of an instance's prototype. `t` keeps its meaning.
    #[inline(always)]
    pub fn through<S: Simd>(&self, simd: S, portal: &Portal) -> Self
    where
        V: Lanes<S>,
    {
        let rows = xyz!(row => xyz!(k => V::splat(simd, portal.matrix[row][k])));
        let offset = xyz!(k => self.origin[k] - portal.pivot[k]);
        Self {
            origin: xyz!(row => dot(rows[row], offset)),
            direction: xyz!(row => dot(rows[row], self.direction)),
            pad: max_abs(offset).mul_add(PORTAL_PAD, self.pad).mul_add(portal.gain, portal.slack),
        }
    }
}

impl Beam<f32> {
    #[inline(always)]
    pub fn splat<S: Simd, V: Lanes<S>>(&self, simd: S) -> Beam<V> {
        Beam {
            origin: xyz!(k => V::splat(simd, self.origin[k])),
            direction: xyz!(k => V::splat(simd, self.direction[k])),
            pad: V::splat(simd, self.pad),
        }
    }
}

/// A ray for the filter.
#[derive(Clone, Copy, Default)]
pub(crate) struct Probe {
    pub beam: Beam<f32>,
    /// Every hit in range is between these. A probe that can hit nothing has a negative `far`.
    pub near: f32,
    pub far: f32,
    /// Added to the error of every `t`. It spans the rounding of the reported `t` twice over, so a
    /// hit that is between `near` and `far` by this margin is certainly in range.
    pub grain: f32,
    pub mask: u32,
}

/// A ray in tree coordinates, not yet narrowed.
struct Scaled {
    origin: Vec3<f64>,
    direction: Vec3<f64>,
    /// The probe's `t` for each unit of the ray's.
    rate: f64,
    /// Whether the above are accurate, with neither overflow nor underflow.
    is_sound: bool,
}

impl Scaled {
    #[inline(always)]
    fn new(frame: &Frame, ray: &WideRay) -> Self {
        let length = ray.direction.max_abs();
        let rate = length * frame.scale;
        let is_normal = |value: f64| (value > pow2(-1020)) & (value < pow2(1020));
        let direction = ray.direction * (1.0 / length);
        Self {
            origin: frame.enter(ray.origin),
            direction,
            rate,
            is_sound: is_normal(length) & is_normal(rate),
        }
    }

    /// The probe of a ray whose origin has been moved by `advance`, with an error of `drift`.
    #[inline(always)]
    fn narrow(&self, ray: &WideRay, advance: f64, drift: f64) -> Probe {
        // The part of the range's error that is not relative to the probe's own `t`. The floors
        // keep the arithmetic clear of subnormal numbers, which are slow.
        let least = ray.format.least().greater(pow2(-1022));
        let slop = least * self.rate.greater(pow2(-60) / least) + advance * RANGE_ERROR;
        let t_max = ray.t_max.lesser(ray.format.greatest());
        let near = (ray.t_min * self.rate - advance) * (1.0 - RANGE_ERROR) - slop;
        let far = (t_max * self.rate - advance + slop) * (1.0 + RANGE_ERROR);
        let narrow = |v: Vec3<f64>| [v.x as f32, v.y as f32, v.z as f32];
        let pad = self.origin.max_abs() * ORIGIN_PAD + LEAST_PAD + drift;
        Probe {
            beam: Beam {
                origin: narrow(self.origin),
                direction: narrow(self.direction),
                pad: pad as f32,
            },
            near: near.greater(0.0).lesser(LAST_T) as f32,
            far: far.greater(-1.0).lesser(LAST_T) as f32,
            grain: (3.0 * slop.lesser(LAST_T)) as f32,
            mask: ray.mask,
        }
    }
}

impl Probe {
    /// The probe that can hit nothing.
    pub const MISS: Self = Self {
        beam: Beam { origin: [0.0; 3], direction: [1.0; 3], pad: 0.0 },
        near: 0.0,
        far: -1.0,
        grain: 0.0,
        mask: 0,
    };

    #[inline(always)]
    pub fn new(frame: &Frame, ray: &WideRay) -> Self {
        match Self::ordinary(frame, ray) {
            (probe, true) => probe,
            _ => Self::extraordinary(frame, ray),
        }
    }

    /// The probe of a valid ray of reasonable size and place, and whether this is such a ray.
    /// Has no branches, so that a loop over it becomes SIMD.
    #[inline(always)]
    pub fn ordinary(frame: &Frame, ray: &WideRay) -> (Self, bool) {
        let scaled = Scaled::new(frame, ray);
        // A sum is NaN if any term is.
        let is_near = scaled.origin.sum_abs() + scaled.direction.sum_abs() <= FARTHEST_ORIGIN;
        let has_range = (ray.t_min < ray.t_max) & (ray.t_max > 0.0);
        (scaled.narrow(ray, 0.0, 0.0), scaled.is_sound & is_near & has_range)
    }

    #[inline(never)]
    fn extraordinary(frame: &Frame, ray: &WideRay) -> Self {
        if !ray.can_hit() {
            return Self::MISS;
        }
        let scaled = Scaled::new(frame, ray);
        let Scaled { origin, direction, .. } = scaled;
        if scaled.is_sound && origin.sum_abs() < pow2(1000) {
            // Stop short of the closest approach by more than the tree's half diagonal. Entering
            // the frame, scaling the direction and the move round five times between them.
            let advance =
                (-origin.dot(direction) / direction.dot(direction) - 4.0 * RADIUS).greater(0.0);
            let (moved, drift) = (origin + direction * advance, origin.sum_abs() * pow2(-49));
            if moved.max_abs() > FARTHEST_ORIGIN + 4.0 * drift {
                return Self::MISS;
            }
            if drift < RADIUS / 8.0 {
                return Scaled { origin: moved, ..scaled }.narrow(ray, advance, drift);
            }
        }
        // A point with a pad larger than the tree rejects nothing and is never certain.
        let beam = Beam { origin: [0.0; 3], direction: [0.0; 3], pad: 4.0 * RADIUS as f32 };
        Self { beam, near: 0.0, far: LAST_T as f32, grain: LAST_T as f32, mask: ray.mask }
    }
}

impl Beam<Row<f32>> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, first: usize) -> Beam<S::f32s> {
        Beam {
            origin: xyz!(k => self.origin[k].load(simd, first)),
            direction: xyz!(k => self.direction[k].load(simd, first)),
            pad: self.pad.load(simd, first),
        }
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, first: usize, beam: &Beam<S::f32s>) {
        for k in 0..3 {
            self.origin[k].store(first, beam.origin[k]);
            self.direction[k].store(first, beam.direction[k]);
        }
        self.pad.store(first, beam.pad);
    }
}

/// The probes of a packet, field by field.
#[derive(Clone, Copy, Default)]
pub(crate) struct Probes {
    pub beam: Beam<Row<f32>>,
    pub near: Row<f32>,
    pub far: Row<f32>,
    pub grain: Row<f32>,
    pub mask: Row<u32>,
}

impl Probes {
    #[inline(always)]
    pub fn get(&self, ray: usize) -> Probe {
        let beam = Beam {
            origin: xyz!(k => self.beam.origin[k].0[ray]),
            direction: xyz!(k => self.beam.direction[k].0[ray]),
            pad: self.beam.pad.0[ray],
        };
        Probe {
            beam,
            near: self.near.0[ray],
            far: self.far.0[ray],
            grain: self.grain.0[ray],
            mask: self.mask.0[ray],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, ray: usize, probe: &Probe) {
        for k in 0..3 {
            self.beam.origin[k].0[ray] = probe.beam.origin[k];
            self.beam.direction[k].0[ray] = probe.beam.direction[k];
        }
        self.beam.pad.0[ray] = probe.beam.pad;
        (self.near.0[ray], self.far.0[ray]) = (probe.near, probe.far);
        (self.grain.0[ray], self.mask.0[ray]) = (probe.grain, probe.mask);
    }
}
