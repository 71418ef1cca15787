//! The builder's boxes.

use lantern_math::{Aabb, Number, Vec3};

use super::frame::{Frame, ROUNDOFF};

/// Boxes are widened by this much of their primitive's largest coordinate on each axis. The slab
/// test errs by 4 roundoffs of a plane's coordinate (see `filter::slabs`), narrowing a vertex by
/// one, and the widening itself by one.
pub(super) const BOX_PAD: f32 = 8.0 * ROUNDOFF;

/// A box in tree coordinates. The fourth lanes are there for SIMD and mean nothing.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(super) struct Bounds {
    pub min: [f32; 4],
    pub max: [f32; 4],
}

#[inline(always)]
pub(super) fn each(a: [f32; 4], b: [f32; 4], f: impl Fn(f32, f32) -> f32) -> [f32; 4] {
    [f(a[0], b[0]), f(a[1], b[1]), f(a[2], b[2]), f(a[3], b[3])]
}

impl Bounds {
    pub const EMPTY: Self = Self { min: [f32::INFINITY; 4], max: [f32::NEG_INFINITY; 4] };

    #[inline(always)]
    pub fn point(p: [f32; 4]) -> Self {
        Self { min: p, max: p }
    }

    /// The padded box of a triangle.
    #[inline(always)]
    pub fn of_triangle([a, b, c]: [[f32; 4]; 3]) -> Self {
        let tight = Self::point(a).union(Self::point(b)).union(Self::point(c));
        tight.widened(tight.magnitude(), BOX_PAD)
    }

    /// The padded box of a box in the frame's outer coordinates.
    pub fn narrow(frame: &Frame, outer: &Aabb) -> Self {
        let tight = Self { min: frame.narrow(outer.min), max: frame.narrow(outer.max) };
        tight.widened(tight.magnitude(), BOX_PAD)
    }

    pub fn to_aabb(self) -> Aabb {
        let corner = |[x, y, z, _]: [f32; 4]| Vec3::new(x, y, z).to_f64();
        Aabb { min: corner(self.min), max: corner(self.max) }
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: each(self.min, other.min, f32::lesser),
            max: each(self.max, other.max, f32::greater),
        }
    }

    #[inline(always)]
    pub fn intersection(self, other: Self) -> Self {
        Self {
            min: each(self.min, other.min, f32::greater),
            max: each(self.max, other.max, f32::lesser),
        }
    }

    #[inline(always)]
    pub fn widened(self, magnitude: [f32; 4], share: f32) -> Self {
        Self {
            min: each(self.min, magnitude, |value, size| value - size * share),
            max: each(self.max, magnitude, |value, size| value + size * share),
        }
    }

    #[inline(always)]
    pub fn magnitude(self) -> [f32; 4] {
        each(self.min, self.max, |low, high| (-low).greater(high))
    }

    /// Twice the centre.
    #[inline(always)]
    pub fn middle(self) -> [f32; 4] {
        each(self.min, self.max, |low, high| low + high)
    }

    #[inline(always)]
    pub fn size(self) -> [f32; 4] {
        each(self.min, self.max, |low, high| (high - low).greater(0.0))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        (self.min[0] > self.max[0]) | (self.min[1] > self.max[1]) | (self.min[2] > self.max[2])
    }

    /// Half the surface area.
    #[inline(always)]
    pub fn area(self) -> f32 {
        let [x, y, z, _] = self.size();
        x * (y + z) + y * z
    }
}

/// A primitive, or a part of one, with its box.
#[derive(Clone, Copy)]
pub(super) struct Piece(Bounds);

/// Makes an id read as an ordinary float, since arithmetic on subnormal ones can be slow.
const ID_EXPONENT: u32 = 0x3000_0000;

impl Piece {
    #[inline(always)]
    pub fn new(id: u32, mut bounds: Bounds) -> Self {
        bounds.min[3] = f32::from_bits(id | ID_EXPONENT);
        Self(bounds)
    }

    #[inline(always)]
    pub fn id(&self) -> u32 {
        self.0.min[3].to_bits() & !ID_EXPONENT
    }

    #[inline(always)]
    pub fn bounds(&self) -> Bounds {
        self.0
    }
}
