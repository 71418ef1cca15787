//! `Exact` and `Bounded` against big rationals.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use lantern_math::{Bounded, Double, Exact, Format, Precision, Ring, SplitMix64, pow2};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Float, ToPrimitive};

/// A rational that is never reduced, since the gcds would take nearly all of the time.
#[derive(Clone, Debug)]
struct Truth(BigRational);

impl Truth {
    fn new(numerator: BigInt, denominator: BigInt) -> Self {
        let sign = if denominator < BigInt::ZERO { -1 } else { 1 };
        Self(BigRational::new_raw(numerator * sign, denominator * sign))
    }

    fn sign(&self) -> Ordering {
        self.0.numer().cmp(&BigInt::ZERO)
    }

    fn over(self, divisor: Self) -> Self {
        Self::new(self.0.numer() * divisor.0.denom(), self.0.denom() * divisor.0.numer())
    }

    fn nearest(&self) -> f64 {
        self.0.to_f64().expect("the denominator is not zero")
    }

    fn compare(&self, value: f64) -> Ordering {
        (self.clone() - value.into()).sign()
    }
}

impl From<f64> for Truth {
    fn from(value: f64) -> Self {
        let (mantissa, exponent, sign) = value.integer_decode();
        Self::new(
            (BigInt::from(mantissa) * sign) << exponent.max(0),
            BigInt::from(1) << -exponent.min(0),
        )
    }
}

impl Add for Truth {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        let ((a, b), (c, d)) = (self.0.into_raw(), other.0.into_raw());
        Self::new(a * &d + c * &b, b * d)
    }
}

impl Neg for Truth {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sub for Truth {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Truth {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Self::new(self.0.numer() * other.0.numer(), self.0.denom() * other.0.denom())
    }
}

/// Six inputs, and which polynomial to take of them.
#[derive(Clone, Copy, Debug)]
struct Formula {
    inputs: [f64; 6],
    kind: u32,
}

impl Formula {
    /// Inputs of like or unlike size anywhere in the range, some equal or neighbours, so that
    /// terms cancel, underflow and overflow.
    fn new(random: &mut SplitMix64) -> Self {
        let mut pick = |choices: &[u32]| choices[random.below(choices.len() as u32) as usize];
        let (reach, spread) = (pick(&[0, 0, 100, 400, 1100]), pick(&[0, 2, 2, 40, 70, 1000]));
        let mut within = |reach: u32| random.below(2 * reach + 1) as i32 - reach as i32;
        let center = within(reach);
        let exponents = [(); 6].map(|()| (center + within(spread)).min(1023));
        let mut inputs = exponents.map(|exponent| {
            let fraction = [random.next_f64(), 1.0 - pow2(-53), 0.75]
                [random.below(5).saturating_sub(2) as usize];
            libm::scalbn(if random.below(2) == 0 { fraction } else { -fraction }, exponent)
        });
        if random.below(2) == 0 {
            for k in 0..3 {
                inputs[k + 3] = [inputs[k], inputs[k].next_up()][random.below(2) as usize];
            }
        }
        Self { inputs, kind: random.below(7) }
    }

    fn value<T: Ring + From<f64>>(&self) -> T {
        let [a, b, c, d, e, f] = self.inputs.map(|input| move || T::from(input));
        match self.kind {
            0 => a() + b(),
            1 => a() * b(),
            2 => a() + b() + c() - d() - e() - f(),
            3 => a() * b() - d() * e(),
            4 => (a() - b()) * c() - (d() * f() - e() * f()),
            5 => (a() * b() + c()) * (a() * b() - c()) - (d() * e() * d() * e() - f() * f()),
            _ => -(a() + b()) * (c() - d()) * (e() + f()),
        }
    }
}

fn pairs() -> impl Iterator<Item = [Formula; 2]> {
    let count = match option_env!("LANTERN_TEST_EFFORT") {
        Some("low") => 600,
        Some("full") => 300_000,
        _ => 10_000,
    };
    let mut random = SplitMix64::new(1);
    (0..count).map(move |_| [(); 2].map(|()| Formula::new(&mut random)))
}

#[test]
fn exact_values_have_the_sign_and_every_bit_of_the_rational() {
    let mut zeros = 0;
    for [formula, _] in pairs() {
        let (mut exact, mut truth) = (formula.value::<Exact>(), formula.value::<Truth>());
        zeros += usize::from(truth.sign().is_eq());
        // Takes the leading 53 bits off both until nothing is left.
        while truth.sign().is_ne() {
            assert_eq!(exact.sign(), truth.sign(), "{formula:?}");
            let (numerator, denominator) = truth.0.into_raw();
            let dropped = numerator.bits().saturating_sub(53);
            let leading = (numerator.magnitude() >> dropped).to_f64().expect("53 bits");
            let leading = if numerator < BigInt::ZERO { -leading } else { leading };
            exact =
                exact - Exact::from(leading).scaled(dropped as i32 + 1 - denominator.bits() as i32);
            truth = Truth::new(numerator - (BigInt::from(leading as i64) << dropped), denominator);
        }
        assert_eq!(exact.sign(), Ordering::Equal, "{formula:?}");
    }
    assert!(zeros > 10);
}

#[test]
fn exact_quotients_are_rounded_once() {
    for pair in pairs().filter(|[_, divisor]| divisor.value::<Exact>().sign().is_ne()) {
        let ([a, b], [c, d]) = (pair.map(|f| f.value::<Exact>()), pair.map(|f| f.value::<Truth>()));
        let truth = c.over(d);
        let (nearest, estimate) = (truth.nearest(), a.approximate_quotient(&b));
        assert_eq!(Format::F64.round_quotient(&a, &b), nearest.abs(), "{pair:?}");
        let is_close = (estimate - nearest).abs() <= 2.0 * Format::F64.spacing(nearest.abs());
        assert!(is_close || nearest.abs() >= f64::MAX, "{pair:?}");

        let size = if truth.sign().is_lt() { -truth } else { truth };
        let (fixed, single) =
            (Format::Q16.round_quotient(&a, &b), Format::F32.round_quotient(&a, &b));
        assert!(size.compare(fixed).is_ge(), "{pair:?}");
        assert!(fixed == 32768.0 || size.compare(fixed + pow2(-16)).is_lt(), "{pair:?}");
        if single < f64::from(f32::MAX) {
            let halfway = |other: f32| size.compare((single + f64::from(other)) / 2.0);
            let single = single as f32;
            assert!(
                halfway(single.next_down()).is_ge() && halfway(single.next_up()).is_le(),
                "{pair:?}"
            );
        } else {
            assert!(size.compare(f32::MAX.next_down().into()).is_gt(), "{pair:?}");
        }
    }
}

/// How often bounds gave a sign, and pinned the value to a few places.
#[derive(Debug, Default)]
struct Usefulness {
    all: usize,
    signed: usize,
    tight: usize,
}

impl Usefulness {
    /// `compare` orders the true value against an `f64`. The ends of a `Double` are rounded to
    /// `f64`, so the truth may be `slack` outside them.
    fn check<P: Precision>(
        &mut self,
        bounded: Bounded<P>,
        compare: impl Fn(Truth) -> Ordering,
        pair: &[Formula],
    ) {
        assert!(bounded.sign().is_none_or(|sign| sign == compare(0.0.into())), "{pair:?}");
        let [low, high] = bounded.ends();
        if low.next_down().is_finite() && high.next_up().is_finite() {
            let slack = Truth::from(if P::ROUNDING < pow2(-53) { 0.5 } else { 0.0 });
            let widened =
                |end: f64, next: f64| Truth::from(end) + Truth::from(next - end) * slack.clone();
            assert!(compare(widened(low, low.next_down())).is_ge(), "{pair:?}");
            assert!(compare(widened(high, high.next_up())).is_le(), "{pair:?}");
        }
        self.all += 1;
        self.signed += usize::from(bounded.sign().is_some());
        self.tight += usize::from(high - low < low.abs() * P::ROUNDING * 1024.0);
    }
}

fn bounds_hold<P: Precision>() {
    let [mut values, mut quotients, mut roots] = [(); 3].map(|()| Usefulness::default());
    for pair in pairs() {
        let ([a, b], [c, d]) =
            (pair.map(|f| f.value::<Bounded<P>>()), pair.map(|f| f.value::<Truth>()));
        // Subtracting the nearest `f64` uncovers the bits below it.
        let check = |usefulness: &mut Usefulness,
                     value: Bounded<P>,
                     compare: &dyn Fn(Truth) -> Ordering| {
            usefulness.check(value, compare, &pair);
            let [end, _] = value.ends();
            if end.is_finite() {
                Usefulness::default().check(
                    value - end.into(),
                    |rest| compare(rest + end.into()),
                    &pair,
                );
            }
        };
        check(&mut values, a, &|value| (c.clone() - value).sign());
        if a.sign() == Some(Ordering::Greater) {
            let compare = |root: Truth| {
                if root.sign().is_lt() {
                    Ordering::Greater
                } else {
                    (c.clone() - root.clone() * root).sign()
                }
            };
            check(&mut roots, a.sqrt(), &compare);
        }
        if d.sign().is_eq() {
            assert!((a / b).sign().is_none() && !(a / b).ends()[0].is_finite(), "{pair:?}");
        } else {
            let quotient = c.clone().over(d);
            check(&mut quotients, a / b, &|value| (quotient.clone() - value).sign());
        }
    }
    for found in [values, quotients, roots] {
        assert!(found.signed * 4 > found.all && found.tight * 8 > found.all, "{found:?}");
    }
}

#[test]
fn f64_bounds_enclose_the_truth_and_are_often_tight() {
    bounds_hold::<f64>();
}

#[test]
fn double_double_bounds_enclose_the_truth_and_are_often_tight() {
    bounds_hold::<Double>();
}
