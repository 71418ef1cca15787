// Exact intersection, on integers of any size.

import { abs, floor, isqrt, max, nearest } from "./integer.ts";
import { direction, MAX, ONE, type Vector, zip } from "./q16.ts";

function difference(a: Vector, b: Vector): Vector {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

function inner(a: Vector, b: Vector): bigint {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export type Ray = { o: Vector; d: Vector; tMax: bigint };
export const ray = (o: Vector, d: Vector, tMax: bigint = MAX): Ray => ({ o, d, tMax });

/** The denominator is positive. */
type Fraction = { over: bigint; under: bigint };
export type Hit = { tau: Fraction; t: bigint; frontFace: boolean; u?: bigint; v?: bigint };
export type Shape = { intersect(ray: Ray): Hit | null };

/** The hit at the distance `over / under`, which is not negative, if the ray reaches it. */
function hitAt({ tMax }: Ray, over: bigint, under: bigint, frontFace: boolean): Hit | null {
  const t = max(1n, (over * ONE) / under);
  return t <= tMax ? { tau: { over: abs(over), under: abs(under) }, t, frontFace } : null;
}

export class Triangle implements Shape {
  readonly a: Vector;
  readonly ab: Vector;
  readonly ac: Vector;
  readonly normal: Vector;

  constructor(a: Vector, b: Vector, c: Vector) {
    this.a = a;
    this.ab = difference(b, a);
    this.ac = difference(c, a);
    this.normal = cross(this.ab, this.ac);
  }

  intersect(ray: Ray): Hit | null {
    let det = inner(this.normal, ray.d);
    const toA = difference(this.a, ray.o);
    let t = inner(this.normal, toA);
    const frontFace = det < 0n;
    if (frontFace) [det, t] = [-det, -t];
    if (det === 0n || t <= 0n) return null;
    const m = frontFace ? cross(ray.d, toA) : cross(toA, ray.d);
    const u = inner(this.ac, m);
    const v = -inner(this.ab, m);
    if (u < 0n || v < 0n || u + v > det) return null;
    const hit = hitAt(ray, t, det, frontFace);
    return hit && { ...hit, u: (u * ONE) / det, v: (v * ONE) / det };
  }
}

export class Plane implements Shape {
  readonly normal: Vector;
  readonly w: bigint;

  constructor(normal: Vector, w: bigint) {
    this.normal = normal;
    this.w = w;
  }

  intersect(ray: Ray): Hit | null {
    const det = inner(this.normal, ray.d);
    const t = -(inner(this.normal, ray.o) + this.w * ONE);
    return t * det > 0n ? hitAt(ray, t, det, det < 0n) : null;
  }
}

export class Sphere implements Shape {
  readonly centre: Vector;
  readonly radius: bigint;

  constructor(centre: Vector, radius: bigint) {
    this.centre = centre;
    this.radius = radius;
  }

  intersect(ray: Ray): Hit | null {
    const e = difference(this.centre, ray.o);
    const [a, b, c] = [inner(ray.d, ray.d), inner(e, ray.d), inner(e, e) - this.radius ** 2n];
    const square = (b * b - a * c) * ONE ** 2n;
    if (square < 0n) return null;
    const root = isqrt(square);
    // The roots are irrational, so `tau` is already rounded here.
    if (b > 0n && c > 0n) {
      const ceiling = root * root === square ? root : root + 1n;
      return hitAt(ray, floor(b * ONE - ceiling, a), ONE, true);
    }
    if (square > 0n && (b > 0n || c < 0n)) return hitAt(ray, floor(b * ONE + root, a), ONE, false);
    return null;
  }
}

function precedes(a: Hit, b: Hit): boolean {
  const order = a.tau.over * b.tau.under - b.tau.over * a.tau.under;
  return order < 0n || (order === 0n && a.frontFace && !b.frontFace);
}

/** The nearest hit; on a tie a front face, and then the earliest. */
export function cast<T extends Shape>(shapes: readonly T[], ray: Ray): [Hit, T] | null {
  let best: [Hit, T] | null = null;
  for (const shape of shapes) {
    const hit = shape.intersect(ray);
    if (hit && (!best || precedes(hit, best[0]))) best = [hit, shape];
  }
  return best;
}

export function occluded(shapes: readonly Shape[], ray: Ray): boolean {
  return shapes.some((shape) => shape.intersect(ray) !== null);
}

export function position(ray: Ray, { tau }: Hit): Vector {
  return zip(ray.o, ray.d, (o, d) => nearest(o * tau.under + d * tau.over, tau.under));
}

/** The ray along `d` that leaves a hit at `point`. */
export function spawn(point: Vector, hit: Hit, face: Triangle, d: Vector, tMax: bigint = MAX): Ray {
  const side = inner(face.normal, d);
  const step = side > 0n || (side === 0n && hit.frontFace) ? 2n : -2n;
  const origin = zip(point, direction(face.normal), (p, n) => p + nearest(step * n, ONE));
  return ray(origin, d, tMax);
}
