//! Scenes and rays at the origin. The filter's margins that grow with the coordinates vanish there,
//! so each of the others has to hold on its own.

use lantern_math::{Transform, pow2};
use lantern_trace::Ray;

use crate::effort::effort;
use crate::formats::{Formats, exponents, snap_all};
use crate::generate::dice::Dice;
use crate::generate::frame::Frame;
use crate::generate::rays::Aim;
use crate::generate::{meshes, transforms, worlds};
use crate::property::{agree, scattered};
use crate::world::{Point, Shape, World};

/// Rounding the ray errs most across a flat instance, and the triangle test allows least for that.
#[test]
fn rays_from_the_origin_find_the_corners_of_flat_instances_seen_edge_on() {
    let world = |dice: &mut Dice, Formats { scene, .. }| {
        let frame = Frame::scaled(scene, 1.0);
        let block = meshes::mapped(&meshes::cube(0.0, 1.0), |p| p + Point::new(2.0, 0.0, 0.0));
        let placed = (0..6).map(|_| {
            let turn = Transform {
                rows: transforms::rigid(dice, scene).rows.map(|[x, y, z, _]| [x, y, z, 0.0]),
            };
            let away = Transform::translate(Point::new(dice.pick(&[0.0, 1000.0]), 0.0, 0.0));
            let flat = Transform::scale(Point::new(1.0, 1.0, pow2(-8)));
            transforms::between(&frame, turn * away * flat, &frame)
        });
        worlds::with_those_that_fit(World::empty(scene), block, placed)
    };
    let rays = |dice: &mut Dice, aim: &Aim| {
        let ray = |_| Ray::new(Point::ZERO, snap_all(aim.format, aim.corner(dice)));
        (0..effort(24, 90, 150)).map(ray).collect()
    };
    agree("from the origin", effort(1, 1, 20), world, rays);
}

#[test]
fn a_speck_is_hit_where_the_filter_underflows() {
    let world = |dice: &mut Dice, Formats { scene, ray }| {
        let (least, greatest) = (exponents(ray).0.max(-85), exponents(ray).1.min(100));
        let large = Frame::scaled(scene, pow2(greatest));
        let small = Frame::scaled(scene, dice.power(least + 4, greatest - 20));
        let beside = meshes::mapped(&meshes::soup(dice, 1), |p| p * 0.25 + Point::splat(0.5));
        let parts = [small.triangles(&meshes::any(dice, 12)), large.triangles(&beside)];
        World::of(scene, Shape::Mesh(parts.concat()))
    };
    agree("speck", effort(1, 4, 60), world, scattered);
}
