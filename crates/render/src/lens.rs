//! Camera rays.

use lantern_math::{Number, Vec3};
use lantern_model::{PlacedCamera, Projection};
use lantern_trace::Ray;

/// A camera and the picture that it makes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shot {
    pub position: Vec3<f64>,
    pub forward: Vec3<f64>,
    pub up: Vec3<f64>,
    pub projection: Projection,
    /// The depths between which it sees.
    pub clip: [f64; 2],
    pub size: [u32; 2],
}

/// The longer side of a picture whose size is not given.
const DEFAULT_SIDE: f64 = 1024.0;

impl Shot {
    pub const DEFAULT_SIZE: [u32; 2] = [1024, 768];

    /// The view of a model's camera, by default in the shape that it was set up for.
    pub fn through(placed: &PlacedCamera, size: Option<[u32; 2]>) -> Self {
        let PlacedCamera { position, forward, up, ref camera, .. } = *placed;
        let aspect = match camera.projection {
            Projection::Perspective { aspect, .. } => aspect,
            Projection::Orthographic { half_width, half_height } => Some(half_width / half_height),
        };
        let shaped = aspect.filter(|aspect| aspect.is_normal()).map(|aspect| {
            let side = |ratio: f64| (DEFAULT_SIDE * ratio.abs().lesser(1.0)).round() as u32;
            [side(aspect).max(1), side(1.0 / aspect).max(1)]
        });
        let size = size.or(shaped).unwrap_or(Self::DEFAULT_SIZE);
        let (projection, clip) = (camera.projection, [camera.near, camera.far]);
        Self { position, forward, up, projection, clip, size }
    }

    /// Half the height of the view: at unit depth, if it has perspective.
    pub fn half_height(&self) -> f64 {
        match self.projection {
            Projection::Perspective { vertical_fov, .. } => libm::tan(vertical_fov / 2.0),
            Projection::Orthographic { half_height, .. } => half_height,
        }
    }

    pub fn is_parallel(&self) -> bool {
        matches!(self.projection, Projection::Orthographic { .. })
    }

    pub fn aspect(&self) -> f64 {
        f64::from(self.size[0]) / f64::from(self.size[1])
    }
}

/// A [`Shot`] in a scene's number format.
pub(crate) struct Lens<N> {
    position: Vec3<N>,
    forward: Vec3<N>,
    /// From the middle of the view to its top edge, and as far to the right.
    up: Vec3<N>,
    right: Vec3<N>,
    clip: [N; 2],
    is_parallel: bool,
    half_size: [N; 2],
}

impl<N: Number> Lens<N> {
    pub fn new(shot: &Shot) -> Self {
        let reach = shot.half_height();
        Self {
            position: Vec3::from_f64(shot.position),
            forward: Vec3::from_f64(shot.forward),
            up: Vec3::from_f64(shot.up * reach),
            right: Vec3::from_f64(shot.forward.cross(shot.up) * reach),
            clip: shot.clip.map(N::from_f64),
            is_parallel: shot.is_parallel(),
            half_size: shot.size.map(|side| N::from_f64(f64::from(side) / 2.0)),
        }
    }

    /// The ray of unit speed through a point of a pixel.
    #[inline(always)]
    pub fn ray(&self, pixel: [u32; 2], within: [N; 2]) -> Ray<N> {
        let [x, y] = [0, 1].map(|k| N::from_f64(pixel[k].into()) + within[k] - self.half_size[k]);
        let aside = self.right * (x / self.half_size[1]) - self.up * (y / self.half_size[1]);
        let [near, far] = self.clip;
        if self.is_parallel {
            return Ray::new(self.position + aside, self.forward).with_range(near, far);
        }
        let to_unit_depth = self.forward + aside;
        let direction = to_unit_depth.normalize();
        let stretch = to_unit_depth.dot(direction).greater(N::ONE);
        Ray::new(self.position, direction).with_range(near * stretch, far * stretch)
    }
}

/// The ray through the centre of each pixel, row by row from the top, as a render casts it.
pub fn camera_rays<N: Number>(
    camera: &PlacedCamera,
    size: [u32; 2],
) -> impl Iterator<Item = Ray<N>> + use<N> {
    let lens = Lens::new(&Shot::through(camera, Some(size)));
    let pixels = (0..size[1]).flat_map(move |y| (0..size[0]).map(move |x| [x, y]));
    pixels.map(move |pixel| lens.ray(pixel, [N::from_f64(0.5); 2]))
}

/// Rays spread evenly over a shot, enough to judge what it shows.
pub(crate) fn survey<N: Number>(shot: &Shot) -> Vec<Ray<N>> {
    const SIDE: u32 = 32;
    let (lens, middle) = (Lens::new(shot), [N::from_f64(0.5); 2]);
    let pixel = |cell: [u32; 2]| [0, 1].map(|k| (2 * cell[k] + 1) * shot.size[k] / (2 * SIDE));
    (0..SIDE * SIDE).map(|index| lens.ray(pixel([index % SIDE, index / SIDE]), middle)).collect()
}
