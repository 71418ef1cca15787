//! Transforms of the cube [−1, 1]³, before they are rounded to a format.

use lantern_math::{Format, Transform};

use super::dice::Dice;
use super::frame::Frame;
use crate::formats::{precision, snap};
use crate::world::Point;

pub type Placing = fn(&mut Dice, Format) -> Transform<f64>;

fn affine(rows: [Point; 3], shift: Point) -> Transform<f64> {
    Transform { rows: [0, 1, 2].map(|k| [rows[k].x, rows[k].y, rows[k].z, shift[k]]) }
}

fn rotation(dice: &mut Dice) -> Transform<f64> {
    let Point { x, y, z } = dice.point();
    Transform::rotate([x, y, z, dice.fraction()])
}

/// `transform` for a prototype that is in one frame and an instance that is to be in another.
pub fn between(from: &Frame, transform: Transform<f64>, to: &Frame) -> Transform<f64> {
    let ratio = snap(to.format, to.scale / from.scale);
    let rows = transform.linear().map(|row| row.map(|value| snap(to.format, value * ratio)));
    let shift =
        transform.translation() * to.scale + to.center - rows.map(|row| row.dot(from.center));
    let shift = if shift.is_finite() { shift } else { Point::ZERO };
    affine(rows.to_array(), shift).map(|value| snap(to.format, value))
}

/// Quarter turns, mirrors and steps that round nothing, so that instances meet exactly.
pub fn aligned(dice: &mut Dice, _: Format) -> Transform<f64> {
    if dice.one_in(4) {
        return Transform::IDENTITY;
    }
    let mut rows =
        Transform::scale(Point::splat(1.0).map(|one| dice.pick(&[one, -one]))).linear().to_array();
    rows.swap(dice.index(3), dice.index(3));
    affine(rows, dice.lattice(2))
}

pub fn rigid(dice: &mut Dice, _: Format) -> Transform<f64> {
    Transform::translate(dice.point() * 2.0) * rotation(dice)
}

/// Half of these are mirrors. None is close to singular.
pub fn skewed(dice: &mut Dice, format: Format) -> Transform<f64> {
    let Point { x, y, z } = dice.point() * 2.0;
    let stretch = Point::splat(1.0).map(|one| dice.pick(&[one, -one]) * (0.4 + dice.fraction()));
    let shear = [[stretch.x, x, y], [0.0, stretch.y, z], [0.0, 0.0, stretch.z]];
    rigid(dice, format) * affine(shear.map(Point::from), Point::ZERO)
}

/// Onto a plane, a line or a point. Rounding the corners may give the triangles area again.
pub fn singular(dice: &mut Dice, _: Format) -> Transform<f64> {
    let [a, b] = [dice.lattice(64), dice.lattice(64)];
    let (x, y, zero) = (Point::new(1.0, 0.0, 0.0), Point::new(0.0, 1.0, 0.0), Point::ZERO);
    let ranks = [[a, b, a + b], [a, b, a], [x, y, zero], [a, a * 0.75, a * -0.625], [zero; 3]];
    affine(dice.pick(&ranks), dice.point())
}

pub fn ill_conditioned(dice: &mut Dice, format: Format) -> Transform<f64> {
    let thin = dice.power(-precision(format) - 4, -4);
    let squash = Transform::scale(Point::new(1.0, dice.pick(&[1.0, -1.0, thin]), thin));
    let [first, last] =
        [(); 2].map(|()| if dice.one_in(3) { aligned(dice, format) } else { rigid(dice, format) });
    last * squash * first
}

/// Shrunk until the rounding of world coordinates is a large part of its size.
pub fn tiny(dice: &mut Dice, format: Format) -> Transform<f64> {
    let scale = dice.power(-precision(format), -4) * 1.5;
    skewed(dice, format) * Transform::scale(Point::splat(scale))
}

/// Moved until the rounding of world coordinates is a large part of its size.
pub fn distant(dice: &mut Dice, format: Format) -> Transform<f64> {
    let reach = if format == Format::Q16 { 8 } else { precision(format) };
    let turn = dice.pick::<Placing>(&[aligned, skewed])(dice, format);
    Transform::translate(dice.point() * dice.power(4, reach)) * turn
}

pub fn any(dice: &mut Dice, format: Format) -> Transform<f64> {
    let placings = [aligned, rigid, skewed, singular, ill_conditioned, tiny, distant];
    dice.pick::<Placing>(&placings)(dice, format)
}
