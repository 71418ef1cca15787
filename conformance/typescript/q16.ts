// Rounded, saturating Q16.16 arithmetic on raw integers, and on vectors of them.

import { abs, bitLength, isqrt, max, min } from "./integer.ts";

export const ONE = 65536n;
export const HALF = ONE / 2n;
export const MIN = -(2n ** 31n);
export const MAX = 2n ** 31n - 1n;

export type Vector = readonly [bigint, bigint, bigint];
export const ZERO: Vector = [0n, 0n, 0n];

const sat = (x: bigint): bigint => max(MIN, min(MAX, x));

export const add = (a: bigint, b: bigint): bigint => sat(a + b);
export const sub = (a: bigint, b: bigint): bigint => sat(a - b);
export const mul = (a: bigint, b: bigint): bigint => sat((a * b) >> 16n);
export const div = (a: bigint, b: bigint): bigint => sat(b === 0n ? a << 32n : (a * ONE) / b);
export const sqrt = (a: bigint): bigint => isqrt(max(a, 0n) * ONE);

export function map(v: Vector, f: (x: bigint) => bigint): Vector {
  return [f(v[0]), f(v[1]), f(v[2])];
}

export function zip(a: Vector, b: Vector, f: (x: bigint, y: bigint) => bigint): Vector {
  return [f(a[0], b[0]), f(a[1], b[1]), f(a[2], b[2])];
}

export const vadd = (a: Vector, b: Vector): Vector => zip(a, b, add);
export const vsub = (a: Vector, b: Vector): Vector => zip(a, b, sub);
export const vneg = (v: Vector): Vector => vsub(ZERO, v);
export const vmul = (a: Vector, b: Vector): Vector => zip(a, b, mul);
export const vdiv = (v: Vector, s: bigint): Vector => zip(v, [s, s, s], div);
export const scale = (v: Vector, s: bigint): Vector => vmul(v, [s, s, s]);
export const dot = (a: Vector, b: Vector): bigint => vmul(a, b).reduce(add);

/** The unit vector along integers of any size. */
export function direction(v: Vector): Vector {
  const largest = v.map(abs).reduce(max);
  if (largest === 0n) return v;
  const scaled = map(v, (x) => (x << 22n) >> bitLength(largest));
  return vdiv(scaled, sqrt(dot(scaled, scaled)));
}

export function normalize(v: Vector): Vector {
  const square = dot(v, v);
  return 8192n < square && square < MAX ? vdiv(v, sqrt(square)) : direction(v);
}
