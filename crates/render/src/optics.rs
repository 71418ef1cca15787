//! What light does at a smooth surface and inside a body, in any number format.
//!
//! Directions and normals have unit length, and a direction points the way that the ray travels.
//! In `Q16` every product floors, so the order of operations is part of each definition.
//!
//! ```
//! use lantern_math::Vec3;
//! use lantern_render::optics::{critical_cosine, refract};
//!
//! let (down, normal) = (Vec3::new(0.8, -0.6, 0.0), Vec3::new(0.0, 1.0, 0.0));
//! assert!(refract(down, normal, 1.0 / 1.5).is_some());
//! // From inside the glass, the same angle is past the critical one.
//! assert!(critical_cosine(1.5) > Some(0.6));
//! assert_eq!(refract(down, normal, 1.5), None);
//! ```

use lantern_math::{Number, Vec3};

/// The mirror direction, `d − (2·(d·n))·n`. The normal may point to either side.
#[inline]
pub fn reflect<N: Number>(direction: Vec3<N>, normal: Vec3<N>) -> Vec3<N> {
    let along = direction.dot(normal);
    direction - normal * (along + along)
}

/// The direction beyond the surface by Snell's law, or `None` for total internal reflection.
///
/// `normal` points against `direction`, and `eta` is the index of the medium that the ray leaves
/// over that of the one it enters.
#[inline]
pub fn refract<N: Number>(direction: Vec3<N>, normal: Vec3<N>, eta: N) -> Option<Vec3<N>> {
    let cosine = -direction.dot(normal);
    Some(direction * eta + normal * (eta * cosine - refracted_cosine(cosine, eta)?))
}

/// The `eta` of [`refract`] for a body of index `ior` in air. A ray enters it at a front face.
#[inline]
pub fn index_ratio<N: Number>(ior: N, front_face: bool) -> N {
    if front_face { N::ONE / ior } else { ior }
}

/// The cosine of the angle of refraction, `sqrt(1 − (η·η)·(1 − c·c))`, for an angle of incidence
/// whose cosine is `c`. It is `None` for total internal reflection.
#[inline]
pub fn refracted_cosine<N: Number>(cosine: N, eta: N) -> Option<N> {
    let squared = N::ONE - (eta * eta) * (N::ONE - cosine * cosine);
    (squared >= N::ZERO).then(|| squared.sqrt())
}

/// The cosine of incidence below which reflection is total, `sqrt(η·η − 1) / η`. There is none
/// for a ray that enters a denser medium.
#[inline]
pub fn critical_cosine<N: Number>(eta: N) -> Option<N> {
    (eta >= N::ONE).then(|| (eta * eta - N::ONE).sqrt() / eta)
}

/// `x⁵` by the squaring chain, `(x²·x²)·x`.
#[inline]
pub fn pow5<N: Number>(x: N) -> N {
    let squared = x * x;
    (squared * squared) * x
}

/// The share of light that a boundary reflects head on, `((ior − 1) / (ior + 1))²`.
#[inline]
pub fn head_on_reflectance<N: Number>(ior: N) -> N {
    let amplitude = (ior - N::ONE) / (ior + N::ONE);
    amplitude * amplitude
}

/// Schlick's Fresnel term, `r + (1 − r)·(1 − c)⁵`, for the head-on reflectance `r`. The cosine `c`
/// is the one in the less dense medium.
#[inline]
pub fn schlick<N: Number>(head_on: N, cosine: N) -> N {
    head_on + (N::ONE - head_on) * pow5(N::ONE - cosine)
}

/// The share of light that survives an optical depth `x ≥ 0`: `e⁻ˣ` to within 10⁻³.
///
/// It is the reciprocal of the cubic Taylor polynomial of `exp(x/16)`, squared four times, which
/// needs nothing but arithmetic.
#[inline]
pub fn transmittance<N: Number>(depth: N) -> N {
    let [two, three, sixteen] = [2.0, 3.0, 16.0].map(N::from_f64);
    let y = depth / sixteen;
    let root = N::ONE / (N::ONE + y * (N::ONE + y / two * (N::ONE + y / three)));
    (0..4).fold(root, |power, _| power * power)
}
