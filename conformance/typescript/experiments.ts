// The four experiments. Each returns the object that is printed.

import { arccosineDegrees, digest, type Json, mean, pictureDigest } from "./figures.ts";
import { abs, least, max } from "./integer.ts";
import { criticalCosine, k, pow5, reflect, refract } from "./optics.ts";
import {
  add,
  div,
  dot,
  HALF,
  map,
  mul,
  normalize,
  ONE,
  sqrt,
  sub,
  type Vector,
  vneg,
  vsub,
  ZERO,
} from "./q16.ts";
import { render } from "./render.ts";
import { cameraRays, FIRST_SPHERE, sphereMesh, X, Y, Z } from "./scene.ts";
import { cast, Plane, type Ray, ray, Sphere, Triangle } from "./shapes.ts";
import { SplitMix } from "./splitmix.ts";

const SHAPES = {
  sphere: new Sphere(ZERO, ONE),
  plane: new Plane(Y, 0n),
  triangle: new Triangle(ZERO, X, Y),
};

const CASES: [keyof typeof SHAPES, string, Ray][] = [
  ["sphere", "hit", ray([0n, 0n, -3n * ONE], Z)],
  ["sphere", "miss", ray([2n * ONE, 0n, -3n * ONE], Z)],
  ["sphere", "behind", ray([0n, 0n, -3n * ONE], vneg(Z))],
  ["plane", "hit", ray([0n, ONE, -ONE], vneg(Y))],
  ["plane", "parallel", ray([0n, ONE, -ONE], X)],
  ["plane", "behind", ray([0n, ONE, -ONE], Y)],
  ["triangle", "hit", ray([ONE / 4n, ONE / 4n, -ONE], Z)],
  ["triangle", "coplanar", ray([ONE / 4n, ONE / 4n, -ONE], X)],
  ["triangle", "outside", ray([(3n * ONE) / 4n, (3n * ONE) / 4n, -ONE], Z)],
];

const sum = (values: bigint[]): bigint => values.reduce((a, b) => a + b, 0n);
const largest = (values: bigint[]): bigint => values.reduce(max, 0n);

function count<T>(items: T[], test: (item: T) => boolean = () => true): bigint {
  return BigInt(items.filter(test).length);
}

function samples<T>(make: (random: SplitMix) => T): T[] {
  const random = new SplitMix();
  return Array.from({ length: 4096 }, () => make(random));
}

function hitSample(random: SplitMix): bigint[] {
  const origin = map(random.point(), (x) => 2n * x);
  const probe = ray(origin, vsub(random.point(), origin));
  return Object.values(SHAPES).flatMap((shape) => {
    const hit = shape.intersect(probe);
    return [hit?.t ?? 0n, hit?.frontFace ? 1n : 0n, hit?.u ?? 0n, hit?.v ?? 0n];
  });
}

export function primitives(): Json {
  const q16 = CASES.map(([shape, name, probe]): Json => {
    const hit = SHAPES[shape].intersect(probe);
    return { case: `${shape}/${name}`, t: hit?.t ?? null, u: hit?.u ?? null, v: hit?.v ?? null };
  });
  return { q16, hit_digest: digest(samples(hitSample).flat()) };
}

type Deflection = { d: Vector; n: Vector; result: Vector | null };
type Power = Record<"x" | "chain" | "sequential", bigint>;
type Products = Record<"a" | "b" | "c" | "ab" | "ba" | "ab_c" | "a_bc", bigint>;

function reflectSample(random: SplitMix): Deflection {
  const [d, n] = [random.unit(), random.unit()];
  return { d, n, result: reflect(d, n) };
}

function refractSample(random: SplitMix): Deflection {
  const [d, axis] = [random.unit(), random.unit()];
  const n = dot(d, axis) > 0n ? vneg(axis) : axis;
  return { d, n, result: refract(d, n, 98304n) };
}

function pow5Sample(random: SplitMix): Power {
  const x = random.draw();
  return { x, chain: pow5(x), sequential: mul(mul(mul(mul(x, x), x), x), x) };
}

function fmulSample(random: SplitMix): Products {
  const [a, b, c] = [random.draw(), random.draw(), random.draw()];
  const ab = mul(a, b);
  return { a, b, c, ab, ba: mul(b, a), ab_c: mul(ab, c), a_bc: mul(a, mul(b, c)) };
}

function arithmeticSample(random: SplitMix): bigint[] {
  const [a, b, c] = [random.operand(), random.operand(), random.operand()];
  return [add(a, b), sub(a, b), mul(a, b), div(a, b), sqrt(a), ...normalize([a, b, c])];
}

function unitErrors(deflections: Deflection[]): bigint[] {
  return deflections.flatMap(({ result }) => (result ? [abs(dot(result, result) - ONE)] : []));
}

function snell(material: string, eta: bigint): Json {
  const cosine = criticalCosine(eta);
  return {
    material,
    eta_q16: eta,
    cos_theta_c_formula: cosine,
    cos_theta_c_sweep: least((c) => k(c, eta) >= 0n),
    theta_c_deg: arccosineDegrees(cosine),
  };
}

export function optics(): Json {
  const [reflections, refractions] = [samples(reflectSample), samples(refractSample)];
  const [powers, products] = [samples(pow5Sample), samples(fmulSample)];
  const [reflectErrors, refractErrors] = [unitErrors(reflections), unitErrors(refractions)];
  return {
    reflect_max_unit_err: largest(reflectErrors),
    reflect_mean_unit_err: mean(sum(reflectErrors), count(reflectErrors)),
    refract_ok: count(refractErrors),
    refract_tir: count(refractions) - count(refractErrors),
    refract_max_unit_err: largest(refractErrors),
    refract_mean_unit_err: mean(sum(refractErrors), count(refractErrors)),
    pow5_diff_count: count(powers, (s) => s.chain !== s.sequential),
    pow5_max_abs_diff: largest(powers.map((s) => abs(s.chain - s.sequential))),
    fmul_commutativity_diff: count(products, (s) => s.ab !== s.ba),
    fmul_associativity_diff: count(products, (s) => s.ab_c !== s.a_bc),
    reflect_digest: digest(reflections.flatMap((s) => s.result ?? ZERO)),
    refract_digest: digest(refractions.flatMap((s) => s.result ?? ZERO)),
    pow5_chain_digest: digest(powers.map((s) => s.chain)),
    arithmetic_digest: digest(samples(arithmeticSample).flat()),
    probes: {
      reflect: reflections.slice(0, 4),
      refract: refractions.slice(0, 4),
      pow5: powers.slice(0, 4),
      fmul: products.slice(0, 4),
    },
    snell: [
      snell("water", div(4n, 3n)),
      snell("glass", div(3n, 2n)),
      snell("diamond", div(242n, 100n)),
    ],
  };
}

export function faceting(width: bigint, height: bigint): Json {
  const mesh = sphereMesh(FIRST_SPHERE);
  const pairs = Array.from(cameraRays(width, height), (probe) => ({
    smooth: FIRST_SPHERE.intersect(probe),
    faceted: cast(mesh, probe),
  }));
  const differences = pairs.flatMap(({ smooth, faceted }) =>
    smooth && faceted ? [abs(smooth.t - faceted[0].t)] : [],
  );
  const [total, both] = [sum(differences), count(differences)];
  return {
    size: [width, height],
    analytic_rays: count(pairs, ({ smooth }) => smooth !== null),
    mesh_rays: count(pairs, ({ faceted }) => faceted !== null),
    mean_diff_raw: both === 0n ? 0n : total / both,
    max_diff_raw: largest(differences),
    mean_permille: mean(1000n * total, both * FIRST_SPHERE.radius),
    max_permille: mean(1000n * largest(differences), FIRST_SPHERE.radius),
  };
}

export function mirror(width: bigint, height: bigint): Json {
  return {
    size: [width, height],
    baseline_digest: pictureDigest(render(width, height, 0n, 0n)),
    mirror_digest: pictureDigest(render(width, height, HALF, 1n)),
  };
}
