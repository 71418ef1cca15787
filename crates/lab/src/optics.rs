//! The rounding errors of reflection, refraction and the Fresnel term in `Q16`.

use lantern_rt::render::optics::{pow5, reflect, refract};
use lantern_rt::{Number, Q16, Vec3};
use serde::Serialize;

use crate::digest::digest;
use crate::draws::{Draws, samples};
use crate::figure::{mean, raw};
use crate::snell::{CriticalAngle, critical_angles};
use crate::{Error, Report};

const GLASS: Q16 = Q16::from_raw(98304);
const PROBES: usize = 4;

/// A ray's direction before and after a surface. There is no result for a total reflection.
#[derive(Serialize)]
struct Turn {
    d: [i32; 3],
    n: [i32; 3],
    result: Option<[i32; 3]>,
}

#[derive(Serialize)]
struct Power {
    x: i32,
    chain: i32,
    sequential: i32,
}

#[derive(Serialize)]
struct Triple {
    a: i32,
    b: i32,
    c: i32,
    ab: i32,
    ba: i32,
    ab_c: i32,
    a_bc: i32,
}

#[derive(Serialize)]
struct Figures {
    reflect_max_unit_err: u64,
    reflect_mean_unit_err: f64,
    refract_ok: usize,
    refract_tir: usize,
    refract_max_unit_err: u64,
    refract_mean_unit_err: f64,
    pow5_diff_count: usize,
    pow5_max_abs_diff: u32,
    fmul_commutativity_diff: usize,
    fmul_associativity_diff: usize,
}

#[derive(Serialize)]
struct Digests {
    reflect_digest: String,
    refract_digest: String,
    pow5_chain_digest: String,
    arithmetic_digest: String,
}

#[derive(Serialize)]
struct Probes<'a> {
    reflect: &'a [Turn],
    refract: &'a [Turn],
    pow5: &'a [Power],
    fmul: &'a [Triple],
}

#[derive(Serialize)]
struct Results<'a> {
    #[serde(flatten)]
    figures: &'a Figures,
    #[serde(flatten)]
    digests: &'a Digests,
    snell: &'a [CriticalAngle],
    probes: Probes<'a>,
}

pub fn run() -> Result<Report, Error> {
    let (reflections, refractions) = (samples(reflection), samples(refraction));
    let (powers, triples) = (samples(power), samples(triple));
    let (reflect_max_unit_err, reflect_mean_unit_err) = unit_errors(&reflections);
    let (refract_max_unit_err, refract_mean_unit_err) = unit_errors(&refractions);
    let refract_ok = refractions.iter().filter(|turn| turn.result.is_some()).count();
    let gaps = powers.iter().map(|power| power.chain.abs_diff(power.sequential));
    let figures = Figures {
        reflect_max_unit_err,
        reflect_mean_unit_err,
        refract_ok,
        refract_tir: refractions.len() - refract_ok,
        refract_max_unit_err,
        refract_mean_unit_err,
        pow5_diff_count: gaps.clone().filter(|&gap| gap > 0).count(),
        pow5_max_abs_diff: gaps.fold(0, u32::max),
        fmul_commutativity_diff: triples.iter().filter(|t| t.ab != t.ba).count(),
        fmul_associativity_diff: triples.iter().filter(|t| t.ab_c != t.a_bc).count(),
    };
    let turned = |turns: &[Turn]| digest(turns.iter().flat_map(|t| t.result.unwrap_or_default()));
    let digests = Digests {
        reflect_digest: turned(&reflections),
        refract_digest: turned(&refractions),
        pow5_chain_digest: digest(powers.iter().map(|power| power.chain)),
        arithmetic_digest: digest(samples(arithmetic).into_iter().flatten()),
    };
    let probes = Probes {
        reflect: &reflections[..PROBES],
        refract: &refractions[..PROBES],
        pow5: &powers[..PROBES],
        fmul: &triples[..PROBES],
    };
    let (snell, mut report) = (critical_angles(), Report::default());
    report
        .json("optics", &Results { figures: &figures, digests: &digests, snell: &snell, probes })?;
    report.wide_table("optics", "4096 samples each, with errors in raw units", &[figures])?;
    report.table("snell", "Critical angles", &snell)?;
    report.wide_table("optics-digests", "SHA-256 of all results", &[digests])?;
    Ok(report)
}

fn reflection(draws: &mut Draws) -> Turn {
    let (d, n) = (draws.unit_vector(), draws.unit_vector());
    Turn { d: raw(d), n: raw(n), result: Some(raw(reflect(d, n))) }
}

fn refraction(draws: &mut Draws) -> Turn {
    let (d, n) = (draws.unit_vector(), draws.unit_vector());
    let n = if d.dot(n) > Q16::ZERO { -n } else { n };
    Turn { d: raw(d), n: raw(n), result: refract(d, n, GLASS).map(raw) }
}

fn power(draws: &mut Draws) -> Power {
    let x = draws.fraction();
    Power { x: x.raw(), chain: pow5(x).raw(), sequential: (x * x * x * x * x).raw() }
}

fn triple(draws: &mut Draws) -> Triple {
    let [a, b, c] = [(); 3].map(|()| draws.fraction());
    let [a, b, c, ab, ba, ab_c, a_bc] =
        [a, b, c, a * b, b * a, (a * b) * c, a * (b * c)].map(Q16::raw);
    Triple { a, b, c, ab, ba, ab_c, a_bc }
}

/// Every operation on operands that often overflow it, which unit vectors never do.
fn arithmetic(draws: &mut Draws) -> [i32; 8] {
    let [a, b, c] = [(); 3].map(|()| draws.operand());
    let Vec3 { x, y, z } = Vec3::new(a, b, c).normalize();
    [a + b, a - b, a * b, a / b, a.sqrt(), x, y, z].map(Q16::raw)
}

/// The largest and the mean distance of a result's squared length from 1.
fn unit_errors(turns: &[Turn]) -> (u64, f64) {
    let results = turns.iter().filter_map(|turn| Some(Vec3::from(turn.result?).map(Q16::from_raw)));
    let errors: Vec<_> = results.map(|v| (v.dot(v) - Q16::ONE).abs().raw() as u64).collect();
    (errors.iter().copied().fold(0, u64::max), mean(errors.iter().sum(), errors.len() as u64))
}
