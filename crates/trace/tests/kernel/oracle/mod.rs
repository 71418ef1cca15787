//! The query contract as brute force in big rationals. It takes only plain types from the crates
//! under test, and none of their arithmetic.

pub mod placement;
pub mod real;
pub mod shapes;

use lantern_math::{Format, Transform};
use lantern_trace::{Contact, InstanceId, PrimitiveId, Ray};
use num_rational::BigRational;

use self::real::rational;
use self::shapes::Meeting;
use crate::world::{Shape, World};

/// What every query must say about one ray.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    /// Every hit in order, with its `t_exit`.
    pub hits: Vec<(Contact<f64>, Option<f64>)>,
    pub crossings: Vec<Contact<f64>>,
    /// Whether two hits have the same true `t`.
    pub has_tie: bool,
}

impl Answer {
    pub fn nearest(&self) -> Option<Contact<f64>> {
        self.hits.first().map(|(contact, _)| *contact)
    }
}

/// An instance in world space.
pub struct Placed {
    pub shape: Shape,
    pub is_mirrored: bool,
    pub is_open: bool,
    pub mask: u32,
}

pub struct Oracle {
    pub instances: Vec<Placed>,
}

struct Found {
    contact: Contact<f64>,
    /// The `t` that it competes with.
    distance: BigRational,
    is_crossing: bool,
}

/// Whether the ray is one that can hit at all.
pub fn is_valid(ray: &Ray<f64>) -> bool {
    let (origin, direction) = (ray.origin.to_array(), ray.direction.to_array());
    origin.iter().chain(&direction).all(|value| value.is_finite()) && direction != [0.0; 3]
}

/// The `t` that a meeting is reported with, if it is ahead and the format holds it.
pub fn reported(meeting: &Meeting, format: Format) -> Option<f64> {
    let least = match format {
        Format::F32 => f32::from_bits(1).into(),
        Format::F64 => f64::from_bits(1),
        Format::Q16 => 1.0 / 65536.0,
    };
    let is_ahead = meeting.t.compare(&rational(0.0)).is_gt();
    let t = is_ahead.then(|| meeting.t.as_quotient(format))??;
    Some(if t == 0.0 { least } else { t })
}

pub fn is_in_range(ray: &Ray<f64>, t: f64) -> bool {
    ray.t_min < t && t <= ray.t_max
}

impl Oracle {
    /// Spheres and planes must be untransformed, since only those are exact.
    pub fn new(world: &World) -> Self {
        let instances = world.instances.iter().map(|instance| {
            let (transform, mask) = (&instance.transform, instance.mask);
            let (shape, is_open) = match &world.shapes[instance.shape] {
                Shape::Mesh(local) => {
                    let placed = placement::triangles(world.format, transform, local);
                    (Shape::Mesh(placed.expect("no overflow")), !placement::is_closed(local))
                }
                other => {
                    assert_eq!(*transform, Transform::IDENTITY);
                    (other.clone(), false)
                }
            };
            Placed { shape, is_mirrored: placement::is_mirror(transform), is_open, mask }
        });
        Self { instances: instances.collect() }
    }

    pub fn answers(&self, rays: &[Ray<f64>], format: Format) -> Vec<Answer> {
        rays.iter().map(|ray| self.answer(ray, format)).collect()
    }

    pub fn answer(&self, ray: &Ray<f64>, format: Format) -> Answer {
        let mut hits = Vec::new();
        for (id, instance) in (0..).map(InstanceId).zip(&self.instances) {
            if is_valid(ray) && instance.mask & ray.mask != 0 {
                let found = instance.found(id, ray, format);
                let exits: Vec<_> = found.iter().map(|hit| exit(hit, &found)).collect();
                hits.extend(found.into_iter().zip(exits));
            }
        }
        hits.retain(|(hit, _)| is_in_range(ray, hit.contact.t));
        hits.sort_by(|(a, _), (b, _)| a.rank().cmp(&b.rank()));
        Answer {
            has_tie: hits.windows(2).any(|pair| pair[0].0.distance == pair[1].0.distance),
            crossings: hits
                .iter()
                .filter(|hit| hit.0.is_crossing)
                .map(|hit| hit.0.contact)
                .collect(),
            hits: hits.iter().map(|(hit, exit)| (hit.contact, *exit)).collect(),
        }
    }
}

impl Found {
    fn rank(&self) -> (&BigRational, bool, InstanceId, PrimitiveId) {
        (&self.distance, !self.contact.front_face, self.contact.inst_id, self.contact.prim_id)
    }
}

impl Placed {
    /// Where the ray's line meets the primitives, each with its index.
    pub fn meetings(&self, ray: &Ray<f64>) -> Vec<(u32, Meeting)> {
        match &self.shape {
            Shape::Mesh(triangles) => (0..)
                .zip(triangles)
                .filter(|(_, corners)| !shapes::is_plainly_missed(corners, ray))
                .filter_map(|(id, corners)| Some((id, shapes::triangle(*corners, ray)?)))
                .collect(),
            Shape::Spheres(spheres) => (0..)
                .zip(spheres)
                .flat_map(|(id, one)| shapes::sphere(one, ray).into_iter().map(move |m| (id, m)))
                .collect(),
            Shape::Plane(plane) => shapes::plane(plane, ray).map(|m| (0, m)).into_iter().collect(),
        }
    }

    /// All of this instance's hits in order, whatever the ray's range.
    fn found(&self, inst_id: InstanceId, ray: &Ray<f64>, format: Format) -> Vec<Found> {
        let hit = |(id, meeting): (u32, Meeting)| {
            let t = reported(&meeting, format)?;
            let front_face = meeting.front_face != self.is_mirrored;
            let is_sphere = matches!(self.shape, Shape::Spheres(_));
            Some(Found {
                contact: Contact { t, prim_id: PrimitiveId(id), inst_id, front_face },
                distance: if is_sphere { rational(t) } else { meeting.t.to_rational() },
                is_crossing: meeting.survives_shift,
            })
        };
        let mut found: Vec<_> = self.meetings(ray).into_iter().filter_map(hit).collect();
        found.sort_by(|a, b| a.rank().cmp(&b.rank()));
        for at_point in found.chunk_by_mut(|a, b| a.distance == b.distance) {
            at_point[0].is_crossing |= self.is_open && at_point.iter().all(|hit| !hit.is_crossing);
        }
        found
    }
}

/// `t_exit`. A touch enters nothing at its point, and leaves no more than it enters after it.
fn exit(hit: &Found, of_instance: &[Found]) -> Option<f64> {
    let start = of_instance.partition_point(|other| other.distance < hit.distance);
    let end = of_instance.partition_point(|other| other.distance <= hit.distance);
    let crossings = |run: std::ops::Range<usize>| {
        of_instance[run].iter().filter(|other| other.is_crossing).map(|other| other.contact)
    };
    let entries = |run| crossings(run).map(|c| if c.front_face { 1 } else { -1 }).sum::<i32>();
    if !hit.contact.front_face {
        None
    } else if entries(start..end) <= 0 && entries(end..of_instance.len()) >= 0 {
        Some(hit.contact.t)
    } else {
        crossings(end..of_instance.len()).find(|c| !c.front_face).map(|c| c.t)
    }
}
