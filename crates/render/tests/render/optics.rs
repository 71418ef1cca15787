//! The optics against the figures that Leeting Yan published for Q16.16, and against physics.

use lantern_math::{Number, Q16, SplitMix64, Vec3};
use lantern_render::optics::{
    critical_cosine, pow5, reflect, refract, refracted_cosine, transmittance,
};

fn draws() -> impl FnMut() -> Q16 {
    let mut random = SplitMix64::new(20261015);
    move || Q16::from_raw((random.next_u64() >> 48) as i32)
}

fn unit_pairs() -> impl Iterator<Item = [Vec3<Q16>; 2]> {
    let mut draw = draws();
    let mut unit = move || loop {
        let v = Vec3::splat(()).map(|()| draw()).map(|x| x + x - Q16::ONE);
        if v.dot(v).raw() > 8192 {
            break v.normalize();
        }
    };
    (0..4096).map(move |_| [unit(), unit()])
}

/// The count, and the largest and the mean error in length.
fn unit_errors(vectors: impl Iterator<Item = Vec3<Q16>>) -> (usize, i32, String) {
    let errors: Vec<_> = vectors.map(|v| (v.dot(v) - Q16::ONE).raw().abs()).collect();
    let mean = f64::from(errors.iter().sum::<i32>()) / errors.len() as f64;
    (errors.len(), *errors.iter().max().unwrap(), format!("{mean:.4}"))
}

#[test]
fn reflection_gives_the_published_figures() {
    let reflected = || unit_pairs().map(|[d, n]| reflect(d, n));
    assert_eq!(reflected().next().unwrap().map(Q16::raw), Vec3::new(27538, -41995, -42107));
    assert_eq!(unit_errors(reflected()), (4096, 55, "4.6565".into()));
}

#[test]
fn refraction_gives_the_published_figures() {
    let refracted = |[d, n]: [Vec3<Q16>; 2]| {
        refract(d, if d.dot(n) > Q16::ZERO { -n } else { n }, Q16::from_raw(98304))
    };
    assert_eq!(unit_errors(unit_pairs().filter_map(refracted)), (1035, 46, "5.4444".into()));
}

#[test]
fn the_squaring_chain_differs_from_four_products_as_published() {
    let inputs = std::iter::repeat_with(draws()).take(4096);
    assert_eq!(inputs.filter(|&x| pow5(x) != x * x * x * x * x).count(), 429);
}

#[test]
fn critical_cosines_are_as_published() {
    for (eta, formula, sweep) in
        [(87381, 43347, 43348), (98304, 48847, 48848), (158597, 59678, 59680)]
    {
        let eta = Q16::from_raw(eta);
        assert_eq!(critical_cosine(eta), Some(Q16::from_raw(formula)));
        assert_eq!((0..).find(|&c| refracted_cosine(Q16::from_raw(c), eta).is_some()), Some(sweep));
    }
    assert_eq!(critical_cosine(0.75), None);
}

#[test]
fn transmittance_follows_the_exponential_at_any_depth() {
    for depth in (0..2000).map(|k| f64::from(k) / 64.0).chain([500.0, 32767.0, 1e38]) {
        let fixed = transmittance(Q16::from_f64(depth)).to_f64();
        for found in [fixed, transmittance(depth as f32).into()] {
            assert!((found - libm::exp(-depth)).abs() < 1e-3, "{found} at {depth}");
        }
    }
}
