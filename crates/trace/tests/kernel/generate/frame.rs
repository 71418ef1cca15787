//! Where in a format's range the cube [−1, 1]³ is put.

use lantern_math::{Format, Number};

use super::dice::Dice;
use crate::formats::{Formats, exponents, precision, snap_all};
use crate::world::{Corners, Point};

#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub format: Format,
    pub scale: f64,
    pub center: Point,
}

pub type Framing = fn(&mut Dice, Formats) -> Frame;

impl Frame {
    pub fn scaled(format: Format, scale: f64) -> Self {
        Self { format, scale, center: Point::ZERO }
    }

    pub fn point(&self, p: Point) -> Point {
        snap_all(self.format, p * self.scale + self.center)
    }

    pub fn triangles(&self, unit: &[Corners]) -> Vec<Corners> {
        unit.iter().map(|corners| corners.map(|p| self.point(p))).collect()
    }
}

/// The exponents of the scales that both the scene and its rays can reach.
fn shared_exponents(formats: Formats) -> (i32, i32) {
    let (scene, ray) = (exponents(formats.scene), exponents(formats.ray));
    (scene.0.max(ray.0) + 3, scene.1.min(ray.1))
}

pub fn everyday(dice: &mut Dice, formats: Formats) -> Frame {
    Frame::scaled(formats.scene, dice.power(-2, 7))
}

pub fn any_scale(dice: &mut Dice, formats: Formats) -> Frame {
    let (least, greatest) = shared_exponents(formats);
    Frame::scaled(formats.scene, dice.power(least, greatest))
}

/// Among the subnormals, or a few raw units.
pub fn tiniest(dice: &mut Dice, formats: Formats) -> Frame {
    let least = shared_exponents(formats).0;
    Frame::scaled(formats.scene, dice.power(least, least + precision(formats.scene) / 2))
}

/// Where even a difference of two coordinates overflows.
pub fn hugest(dice: &mut Dice, formats: Formats) -> Frame {
    let greatest = formats.scene.greatest().lesser(formats.ray.greatest());
    let power = libm::scalbn(1.0, shared_exponents(formats).1);
    Frame::scaled(formats.scene, dice.pick(&[0.5 * power, power, 1.5 * power, greatest]))
}

/// Small and far from the origin, down to a few units in the last place across.
pub fn on_a_map(dice: &mut Dice, formats: Formats) -> Frame {
    let (distance, bits) = match formats.scene {
        Format::Q16 => (16384.0, 30),
        _ => (dice.power(10, 30), precision(formats.scene).min(precision(formats.ray))),
    };
    let center = dice.lattice(64) * distance;
    Frame { format: formats.scene, scale: distance * dice.power(3 - bits, -8), center }
}

pub fn any(dice: &mut Dice, formats: Formats) -> Frame {
    let framings = [everyday, everyday, everyday, any_scale, on_a_map, on_a_map, tiniest, hugest];
    dice.pick::<Framing>(&framings)(dice, formats)
}
