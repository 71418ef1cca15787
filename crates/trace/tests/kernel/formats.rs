//! Values of every format held as `f64`, and the way back to the types that the kernel takes.

use lantern_math::{Format, Number, Vec3};
use lantern_trace::{Contact, Ray};

/// The format of a scene and that of the rays cast at it.
#[derive(Clone, Copy, Debug)]
pub struct Formats {
    pub scene: Format,
    pub ray: Format,
}

impl Formats {
    pub const ALL: [Self; 5] = [
        Self::both(Format::F32),
        Self::both(Format::F64),
        Self::both(Format::Q16),
        Self { scene: Format::F32, ray: Format::F64 },
        Self { scene: Format::F64, ray: Format::F32 },
    ];

    pub const fn both(format: Format) -> Self {
        Self { scene: format, ray: format }
    }
}

/// Calls `function::<N, R>` with the types of a [`Formats`].
macro_rules! typed {
    ($formats:expr, $function:ident($($argument:expr),*)) => {{
        use lantern_math::{Format, Q16};
        match ($formats.scene, $formats.ray) {
            (Format::F32, Format::F32) => $function::<f32, f32>($($argument),*),
            (Format::F32, _) => $function::<f32, f64>($($argument),*),
            (Format::F64, Format::F32) => $function::<f64, f32>($($argument),*),
            (Format::F64, _) => $function::<f64, f64>($($argument),*),
            (Format::Q16, _) => $function::<Q16, Q16>($($argument),*),
        }
    }};
}
pub(crate) use typed;

/// The exponents of the least and the greatest power of two that a format holds.
pub fn exponents(format: Format) -> (i32, i32) {
    (libm::ilogb(format.least()), libm::ilogb(format.greatest()))
}

/// The significant bits of the values near 1.
pub fn precision(format: Format) -> i32 {
    -libm::ilogb(format.spacing(1.0))
}

/// The nearest finite value of a format.
pub fn snap(format: Format, value: f64) -> f64 {
    format.nearest(value.clamp(-format.greatest(), format.greatest()))
}

pub fn snap_all(format: Format, v: Vec3<f64>) -> Vec3<f64> {
    v.map(|value| snap(format, value))
}

/// The value of a format that is one place up, one down or the same, by the sign of `step`.
pub fn nudge(format: Format, value: f64, step: i32) -> f64 {
    let moved = match (format, step.signum()) {
        (_, 0) => value,
        (Format::F32, 1) => (value as f32).next_up().into(),
        (Format::F32, _) => (value as f32).next_down().into(),
        (Format::F64, 1) => value.next_up(),
        (Format::F64, _) => value.next_down(),
        (Format::Q16, step) => value + f64::from(step) * format.least(),
    };
    snap(format, moved)
}

/// The same value as an `N`, which must hold it. An infinity becomes the extreme `Q16`.
pub fn narrow<N: Number>(value: f64) -> N {
    let narrowed = N::from_f64(value);
    assert!(narrowed.to_f64() == value || !value.is_finite(), "{value:e} is no {}", N::FORMAT);
    narrowed
}

pub fn narrow_ray<R: Number>(ray: &Ray<f64>) -> Ray<R> {
    Ray::new(ray.origin.map(narrow), ray.direction.map(narrow))
        .with_range(narrow(ray.t_min), narrow(ray.t_max))
        .with_mask(ray.mask)
}

pub fn convert<A: Number, B: Number>(contact: Contact<A>) -> Contact<B> {
    let Contact { t, prim_id, inst_id, front_face } = contact;
    Contact { t: narrow(t.to_f64()), prim_id, inst_id, front_face }
}
