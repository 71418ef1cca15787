//! Critical angles, by formula and by search.

use lantern_rt::render::optics::{critical_cosine, refracted_cosine};
use lantern_rt::{Number, Q16};
use serde::Serialize;

use crate::figure::four_decimals;

#[derive(Serialize)]
pub struct CriticalAngle {
    material: &'static str,
    eta_q16: i32,
    cos_theta_c_formula: i32,
    cos_theta_c_sweep: i32,
    theta_c_deg: f64,
}

pub fn critical_angles() -> [CriticalAngle; 3] {
    [("water", 4, 3), ("glass", 3, 2), ("diamond", 242, 100)].map(|(material, above, below)| {
        let eta = Q16::from_raw(above) / Q16::from_raw(below);
        let formula = critical_cosine(eta).expect("each material is denser than air");
        let passes = |&cosine: &i32| refracted_cosine(Q16::from_raw(cosine), eta).is_some();
        CriticalAngle {
            material,
            eta_q16: eta.raw(),
            cos_theta_c_formula: formula.raw(),
            cos_theta_c_sweep: (0..=Q16::ONE.raw()).find(passes).expect("a head-on ray passes"),
            theta_c_deg: four_decimals(libm::acos(formula.to_f64()).to_degrees()),
        }
    })
}
