// What BigInt lacks. Its `/` goes toward zero and its `>>` toward minus infinity.

export const abs = (a: bigint): bigint => (a < 0n ? -a : a);
export const min = (a: bigint, b: bigint): bigint => (a < b ? a : b);
export const max = (a: bigint, b: bigint): bigint => (a > b ? a : b);

/** For `a > 0`. */
export const bitLength = (a: bigint): bigint => BigInt(a.toString(2).length);

/** `a / b` toward minus infinity, for `b > 0`. */
export const floor = (a: bigint, b: bigint): bigint => a / b - (a % b < 0n ? 1n : 0n);

/** `a / b` to the nearest integer and to the even one on a tie, for `b > 0`. */
export function nearest(a: bigint, b: bigint): bigint {
  const below = floor(a, b);
  const excess = 2n * (a - below * b) - b;
  return excess > 0n || (excess === 0n && below % 2n !== 0n) ? below + 1n : below;
}

/** The floor of the square root, by Newton's method from above. */
export function isqrt(a: bigint): bigint {
  let root = 1n << (bitLength(a) / 2n + 1n);
  while (root * root > a) root = (root + a / root) / 2n;
  return root;
}

/** The least integer from 0 that passes `test`. */
export function least(test: (n: bigint) => boolean): bigint {
  let n = 0n;
  while (!test(n)) n++;
  return n;
}
