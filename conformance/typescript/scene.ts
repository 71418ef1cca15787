// The reference scene.

import { abs } from "./integer.ts";
import {
  div,
  dot,
  HALF,
  MAX,
  mul,
  normalize,
  ONE,
  scale,
  type Vector,
  vadd,
  vneg,
  vsub,
} from "./q16.ts";
import { type Ray, ray, Sphere, Triangle } from "./shapes.ts";
import { SplitMix } from "./splitmix.ts";

type Corners = readonly [Vector, Vector, Vector];
export type Face = Triangle & { colour: Vector };
export type Light = { toward: Vector; distance: bigint; beam: Vector };

export const X: Vector = [ONE, 0n, 0n];
export const Y: Vector = [0n, ONE, 0n];
export const Z: Vector = [0n, 0n, ONE];

export const FIRST_SPHERE = new Sphere([65536n, 196608n, -131072n], 131072n);
const SPHERES: [Sphere, Vector][] = [
  [FIRST_SPHERE, [65536n, 40960n, 4096n]],
  [new Sphere([-393216n, 262144n, 262144n], 262144n), [57344n, 4096n, 3072n]],
  [new Sphere([393216n, 196608n, 524288n], 196608n), [2048n, 22528n, 61440n]],
];

const EYE: Vector = [0n, 393216n, 1441792n];
const FORWARD: Vector = [0n, -5933n, -65267n];
const RIGHT: Vector = [37837n, 0n, 0n];
const UP: Vector = [0n, 37682n, -3426n];

const SUN: Light = {
  toward: [-56174n, 28087n, 18725n],
  distance: MAX,
  beam: [106496n, 86016n, 61440n],
};
const LAMP_POSITION: Vector = [196608n, 589824n, 983040n];
const LAMP_COLOUR: Vector = [65536n, 57344n, 49152n];
const LAMP_REACH = 524288n;

const ZENITH: Vector = [0n, 512n, 8192n];
const HORIZON: Vector = [7168n, 14336n, 30720n];
const NADIR: Vector = [3072n, 3072n, 4096n];
const AMBIENT = 49152n;

function subdivide([a, b, c]: Corners): Corners[] {
  const [ab, bc, ca] = [normalize(vadd(a, b)), normalize(vadd(b, c)), normalize(vadd(c, a))];
  return [
    [a, ab, ca],
    [ab, b, bc],
    [ca, bc, c],
    [ab, bc, ca],
  ];
}

export function sphereMesh({ centre, radius }: Sphere): Triangle[] {
  const equator: [Vector, Vector][] = [
    [X, Y],
    [Y, vneg(X)],
    [vneg(X), vneg(Y)],
    [vneg(Y), X],
  ];
  const place = (p: Vector): Vector => vadd(centre, scale(p, radius));
  return [
    ...equator.map(([a, b]): Corners => [a, b, Z]),
    ...equator.map(([a, b]): Corners => [b, a, vneg(Z)]),
  ]
    .flatMap(subdivide)
    .flatMap(subdivide)
    .map(([a, b, c]) => new Triangle(place(a), place(b), place(c)));
}

function* terrain(): Generator<Corners> {
  const random = new SplitMix();
  const points = new Map<bigint, Vector>();
  for (let j = 0n; j <= 16n; j++) {
    for (let i = 0n; i <= 16n; i++) {
      const height = (((i - 8n) ** 2n + (j - 12n) ** 2n) * (random.draw() + 24576n)) >> 3n;
      points.set(17n * j + i, [6n * (i - 8n) * ONE, height, 5n * (j - 11n) * ONE]);
    }
  }
  const p = (i: bigint, j: bigint): Vector => points.get(17n * j + i) as Vector;
  for (let j = 0n; j < 16n; j++) {
    for (let i = 0n; i < 16n; i++) {
      yield [p(i, j), p(i, j + 1n), p(i + 1n, j + 1n)];
      yield [p(i, j), p(i + 1n, j + 1n), p(i + 1n, j)];
    }
  }
}

function terrainColour([a, b, c]: Corners): Vector {
  const heights = a[1] + b[1] + c[1];
  if (heights < 786432n) return [7168n, 18432n, 4096n];
  return heights < 2752512n ? [24576n, 15360n, 9216n] : [61440n, 61440n, 65536n];
}

export function referenceScene(): Face[] {
  const paint = (triangle: Triangle, colour: Vector): Face => Object.assign(triangle, { colour });
  return [
    ...SPHERES.flatMap(([sphere, colour]) => sphereMesh(sphere).map((face) => paint(face, colour))),
    ...Array.from(terrain(), (face) => paint(new Triangle(...face), terrainColour(face))),
  ];
}

export function* cameraRays(width: bigint, height: bigint): Generator<Ray> {
  for (let y = 0n; y < height; y++) {
    for (let x = 0n; x < width; x++) {
      const sx = div((2n * x + 1n - width) * HALF, height * HALF);
      const sy = div((2n * y + 1n - height) * HALF, height * HALF);
      yield ray(EYE, normalize(vsub(vadd(FORWARD, scale(RIGHT, sx)), scale(UP, sy))));
    }
  }
}

export function sky(d: Vector): Vector {
  const pole = d[1] < 0n ? NADIR : ZENITH;
  return vadd(HORIZON, scale(vsub(pole, HORIZON), abs(d[1])));
}

export function skyLight(n: Vector): Vector {
  const poles = vadd(NADIR, scale(vsub(ZENITH, NADIR), HALF + mul(HALF, n[1])));
  return scale(vadd(HORIZON, poles), mul(HALF, AMBIENT));
}

/** The lights as `p` sees them. */
export function lights(p: Vector): Light[] {
  const offset = vsub(LAMP_POSITION, p);
  const toward = normalize(offset);
  const distance = dot(offset, toward);
  const q = div(LAMP_REACH, distance);
  return [SUN, { toward, distance, beam: scale(LAMP_COLOUR, mul(q, q)) }];
}
