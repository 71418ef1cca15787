//! Whole scenes.

use lantern_math::Transform;
use lantern_trace::{Plane, Sphere};

use super::dice::Dice;
use super::frame::{self, Frame, Framing};
use super::meshes::{self, Meshing};
use super::transforms::{self, Placing};
use crate::formats::{Formats, exponents, snap, snap_all};
use crate::oracle::placement;
use crate::world::{Corners, Point, Shape, World};

/// One untransformed mesh.
pub fn mesh(
    dice: &mut Dice,
    formats: Formats,
    meshing: Meshing,
    framing: Framing,
    count: usize,
) -> World {
    let triangles = framing(dice, formats).triangles(&meshing(dice, count));
    World::of(formats.scene, Shape::Mesh(triangles))
}

/// Parts of unrelated sizes, as one mesh or as several.
pub fn mixed_scales(dice: &mut Dice, formats: Formats) -> World {
    let (least, greatest) = exponents(formats.scene);
    let mut part = || {
        let anywhere = Frame::scaled(formats.scene, dice.power(least + 3, greatest));
        let frame = if dice.one_in(4) { anywhere } else { frame::any(dice, formats) };
        frame.triangles(&meshes::any(dice, 8))
    };
    let parts = [(); 4].map(|()| part());
    if dice.one_in(2) {
        return World::of(formats.scene, Shape::Mesh(parts.concat()));
    }
    let add = |world: World, part| world.with(Shape::Mesh(part), [Transform::IDENTITY]);
    parts.into_iter().fold(World::empty(formats.scene), add)
}

/// Two meshes of about `triangles` each, with up to `copies` instances of each.
pub fn instanced(
    dice: &mut Dice,
    formats: Formats,
    placing: Placing,
    triangles: usize,
    copies: usize,
) -> World {
    let format = formats.scene;
    let mut world = World::empty(format);
    while world.instances.is_empty() {
        let to = dice.pick::<Framing>(&[frame::everyday, frame::any])(dice, formats);
        for _ in 0..2 {
            let from = if dice.one_in(2) { to } else { frame::any(dice, Formats::both(format)) };
            let local = from.triangles(&meshes::any(dice, triangles));
            let placed =
                (0..copies).map(|_| transforms::between(&from, placing(dice, format), &to));
            world = with_those_that_fit(world, local, placed);
        }
    }
    masked(dice, world)
}

/// Adds a mesh, and an instance for each transform under which it does not overflow.
pub fn with_those_that_fit(
    world: World,
    mesh: Vec<Corners>,
    at: impl Iterator<Item = Transform<f64>>,
) -> World {
    let fitting: Vec<_> =
        at.filter(|by| placement::triangles(world.format, by, &mesh).is_some()).collect();
    world.with(Shape::Mesh(mesh), fitting)
}

/// Spheres that touch, nest and coincide, and some of no radius.
pub fn spheres(dice: &mut Dice, frame: &Frame, count: usize) -> Shape {
    let size = 1.0 / f64::from((count as u32 / 8).isqrt().next_power_of_two());
    let mut sphere = || {
        let (center, radius) = if dice.one_in(2) {
            (dice.lattice(2), dice.pick(&[0.0, 0.25, 0.25, 0.5, 0.625]))
        } else {
            (dice.point(), dice.fraction() * dice.pick(&[1.0, 1.0, 1e-3, 1e-9]))
        };
        let radius = snap(frame.format, radius * size * 0.5 * frame.scale);
        Sphere { center: frame.point(center * 0.5), radius }
    };
    Shape::Spheres((0..count).map(|_| sphere()).collect())
}

/// The plane of a triangle, or another through its first corner, as nearly as the format allows.
pub fn plane(dice: &mut Dice, frame: &Frame, [a, b, c]: Corners) -> Shape {
    let own = (b * 0.5 - a * 0.5).normalize().cross((c * 0.5 - a * 0.5).normalize());
    let normals = [own, dice.axis(), dice.axis(), dice.lattice(2), dice.point()];
    let (least, greatest) = exponents(frame.format);
    let length = if dice.one_in(4) { dice.power(least + 2, greatest) } else { 0.5 };
    let normal = snap_all(frame.format, dice.pick(&normals) * length);
    let offset = -(normal * 0.25).dot(a.map(|value| snap(frame.format, value))) * 4.0;
    Shape::Plane(Plane {
        normal,
        offset: if offset.is_nan() { 0.0 } else { snap(frame.format, offset) },
    })
}

/// Untransformed spheres, planes and triangles, in any order.
pub fn all_shapes(dice: &mut Dice, formats: Formats, framing: Framing) -> World {
    let frame = framing(dice, formats);
    let meshing = dice.pick::<Meshing>(&[meshes::blocks, meshes::grid, meshes::lattice_soup]);
    let triangles = frame.triangles(&meshing(dice, 12));
    let mut shapes = vec![spheres(dice, &frame, 5), spheres(dice, &frame, 2)];
    for _ in 0..dice.between(0, 2) {
        let corners = dice.pick(&triangles);
        shapes.push(plane(dice, &frame, corners));
    }
    shapes.push(Shape::Mesh(triangles));
    let mut world = World::empty(formats.scene);
    while !shapes.is_empty() {
        let shape = shapes.swap_remove(dice.index(shapes.len()));
        world = world.with(shape, vec![Transform::IDENTITY; dice.pick(&[1, 1, 2])]);
    }
    masked(dice, world)
}

/// Spheres and a plane, each under several transforms, beside a mesh.
pub fn placed_shapes(
    dice: &mut Dice,
    formats: Formats,
    placing: Placing,
    framing: Framing,
) -> World {
    let (format, to) = (formats.scene, framing(dice, formats));
    let from = if dice.one_in(2) { to } else { framing(dice, formats) };
    let corners = from.triangles(&meshes::soup(dice, 1))[0];
    let shapes = [spheres(dice, &from, 3), plane(dice, &from, corners)];
    let reach = from.center.max_abs() + from.scale;
    let fits = |by: &Transform<f64>| {
        let extent = by.linear().map(Point::sum_abs) * reach + by.translation().map(f64::abs);
        extent.sum_abs() < format.greatest()
    };
    let mesh = World::of(format, Shape::Mesh(to.triangles(&meshes::blocks(dice, 12))));
    let world = shapes.into_iter().zip([3, 1]).fold(mesh, |world, (shape, copies)| {
        let placed = (0..copies).map(|_| transforms::between(&from, placing(dice, format), &to));
        world.with(shape, placed.filter(fits))
    });
    masked(dice, world)
}

/// Any of the small worlds that the oracle can answer for.
pub fn any(dice: &mut Dice, formats: Formats) -> World {
    match dice.between(0, 5) {
        0 | 1 => mesh(dice, formats, meshes::any, frame::any, 30),
        2 | 3 => instanced(dice, formats, transforms::any, 12, 3),
        4 => all_shapes(dice, formats, frame::any),
        _ => mixed_scales(dice, formats),
    }
}

fn masked(dice: &mut Dice, mut world: World) -> World {
    for instance in world.instances.iter_mut().skip(1) {
        instance.mask = dice.pick(&[u32::MAX, u32::MAX, u32::MAX, 1, 2, 3, 1 << 31, 0]);
    }
    world
}

/// Triangles in world space to aim at: those of the meshes, and some that touch each sphere with
/// their first corner.
pub fn targets(dice: &mut Dice, world: &World) -> Vec<Corners> {
    let mut targets = Vec::new();
    for instance in &world.instances {
        let mut tangent = |sphere: &Sphere<f64>| {
            let normals = [dice.axis(), Point::new(0.6, 0.0, -0.8), dice.point().normalize()];
            let normal = dice.pick(&normals);
            let (touch, along) =
                (sphere.center + normal * sphere.radius, normal.cross(dice.axis()));
            let steps = [Point::ZERO, along, normal.cross(along)];
            steps.map(|step| snap_all(world.format, touch + step * sphere.radius))
        };
        let local = match &world.shapes[instance.shape] {
            Shape::Mesh(triangles) => triangles.clone(),
            Shape::Spheres(spheres) => {
                spheres.iter().flat_map(|s| [tangent(s), tangent(s)]).collect()
            }
            Shape::Plane(_) => Vec::new(),
        };
        targets.extend(
            placement::triangles(world.format, &instance.transform, &local).into_iter().flatten(),
        );
    }
    targets
}
