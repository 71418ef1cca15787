// Reflection, refraction, the critical angle and the Fresnel power.

import { div, dot, mul, ONE, scale, sqrt, sub, type Vector, vadd, vsub } from "./q16.ts";

export function reflect(d: Vector, n: Vector): Vector {
  return vsub(d, scale(n, 2n * dot(d, n)));
}

/** The squared cosine of the refracted ray, which is negative if there is none. */
export function k(c: bigint, eta: bigint): bigint {
  return sub(ONE, mul(mul(eta, eta), sub(ONE, mul(c, c))));
}

export function refract(d: Vector, n: Vector, eta: bigint): Vector | null {
  const c = -dot(d, n);
  const square = k(c, eta);
  if (square < 0n) return null;
  return vadd(scale(d, eta), scale(n, sub(mul(eta, c), sqrt(square))));
}

export function criticalCosine(eta: bigint): bigint {
  return div(sqrt(sub(mul(eta, eta), ONE)), eta);
}

export function pow5(x: bigint): bigint {
  const square = mul(x, x);
  return mul(mul(square, square), x);
}
