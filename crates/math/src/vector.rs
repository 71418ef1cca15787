//! Three-component vectors.

use std::ops::{Add, Div, Index, IndexMut, Mul, Neg, Sub};

use crate::Number;

/// Anything that can be added, subtracted and multiplied.
pub trait Ring:
    Clone + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
}

impl<T> Ring for T where
    T: Clone + Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Neg<Output = T>
{
}

/// A point, direction or colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
#[expect(missing_docs, reason = "the components name themselves")]
pub struct Vec3<T> {
    pub x: T,
    pub y: T,
    pub z: T,
}

impl<T> Vec3<T> {
    /// The vector with these components.
    #[inline(always)]
    pub const fn new(x: T, y: T, z: T) -> Self {
        Self { x, y, z }
    }

    /// The vector with three equal components.
    #[inline(always)]
    pub const fn splat(value: T) -> Self
    where
        T: Copy,
    {
        Self::new(value, value, value)
    }

    /// Applies `f` to each component.
    #[inline(always)]
    pub fn map<U>(self, mut f: impl FnMut(T) -> U) -> Vec3<U> {
        Vec3::new(f(self.x), f(self.y), f(self.z))
    }

    /// Applies `f` to each pair of corresponding components.
    #[inline(always)]
    pub fn zip<U, V>(self, other: Vec3<U>, mut f: impl FnMut(T, U) -> V) -> Vec3<V> {
        Vec3::new(f(self.x, other.x), f(self.y, other.y), f(self.z, other.z))
    }

    /// The components in order.
    #[inline(always)]
    pub fn to_array(self) -> [T; 3] {
        [self.x, self.y, self.z]
    }
}

impl<T: Ring> Vec3<T> {
    /// `(x·x' + y·y') + z·z'`.
    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The right-handed cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y.clone() * other.z.clone() - self.z.clone() * other.y.clone(),
            self.z * other.x.clone() - self.x.clone() * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The product of corresponding components.
    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self::new(self.x * other.x, self.y * other.y, self.z * other.z)
    }
}

impl<N: Number> Vec3<N> {
    /// The zero vector.
    pub const ZERO: Self = Self::splat(N::ZERO);

    /// The same vector, exactly.
    #[inline(always)]
    pub fn to_f64(self) -> Vec3<f64> {
        self.map(N::to_f64)
    }

    /// Each component by [`Number::from_f64`].
    #[inline(always)]
    pub fn from_f64(v: Vec3<f64>) -> Self {
        v.map(N::from_f64)
    }

    /// This vector at unit length. The zero vector stays zero.
    #[inline]
    pub fn normalize(self) -> Self {
        N::normalize(self)
    }

    /// `sqrt(dot(v, v))`.
    #[inline]
    pub fn length(self) -> N {
        self.dot(self).sqrt()
    }

    /// The largest magnitude of a component.
    #[inline(always)]
    pub fn max_abs(self) -> N {
        self.x.abs().greater(self.y.abs()).greater(self.z.abs())
    }

    /// Whether no component is infinite or NaN.
    #[inline(always)]
    pub fn is_finite(self) -> bool {
        let v = self.to_f64();
        v.x.is_finite() & v.y.is_finite() & v.z.is_finite()
    }
}

impl Vec3<f64> {
    /// The sum of the components' magnitudes.
    #[inline(always)]
    pub fn sum_abs(self) -> f64 {
        self.x.abs() + self.y.abs() + self.z.abs()
    }
}

impl<T> From<[T; 3]> for Vec3<T> {
    #[inline(always)]
    fn from([x, y, z]: [T; 3]) -> Self {
        Self { x, y, z }
    }
}

impl<T> Index<usize> for Vec3<T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, axis: usize) -> &T {
        [&self.x, &self.y, &self.z][axis]
    }
}

impl<T> IndexMut<usize> for Vec3<T> {
    #[inline(always)]
    fn index_mut(&mut self, axis: usize) -> &mut T {
        [&mut self.x, &mut self.y, &mut self.z][axis]
    }
}

impl<T: Ring> Add for Vec3<T> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<T: Ring> Sub for Vec3<T> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<T: Ring> Neg for Vec3<T> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

impl<T: Ring> Mul<T> for Vec3<T> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        Self::new(self.x * factor.clone(), self.y * factor.clone(), self.z * factor)
    }
}

impl<N: Number> Div<N> for Vec3<N> {
    type Output = Self;
    #[inline(always)]
    fn div(self, divisor: N) -> Self {
        Self::new(self.x / divisor, self.y / divisor, self.z / divisor)
    }
}
