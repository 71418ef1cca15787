// Decimals, digests and their JSON, all without floating point.

import { createHash } from "node:crypto";
import { HALF, ONE } from "./q16.ts";

/** A number that is not negative, with four decimals. */
export class Decimal {
  readonly text: string;

  constructor(tenThousandths: bigint) {
    this.text = `${tenThousandths / 10000n}.${String(tenThousandths % 10000n).padStart(4, "0")}`;
  }
}

export type Json = bigint | string | Decimal | readonly Json[] | { [key: string]: Json } | null;

export function mean(total: bigint, count: bigint): Decimal {
  return new Decimal(count === 0n ? 0n : (20000n * total + count) / (2n * count));
}

/** The arcsine of `x / ONE`, which is in [0, 1), by its power series and in units of 2^-80. */
function arcsine(x: bigint): bigint {
  let total = 0n;
  for (let term = x << 64n, n = 1n; term > 0n; n += 2n) {
    total += term / n;
    term = (term * x * x * n) / (ONE * ONE * (n + 1n));
  }
  return total;
}

export function arccosineDegrees(x: bigint): Decimal {
  const thirtyDegrees = arcsine(HALF);
  return mean(90n * thirtyDegrees - 30n * arcsine(x), thirtyDegrees);
}

const sha256 = (bytes: Uint8Array): string => createHash("sha256").update(bytes).digest("hex");

export function digest(integers: readonly bigint[]): string {
  const bytes = Buffer.alloc(4 * integers.length);
  for (const [index, n] of integers.entries()) bytes.writeInt32LE(Number(n), 4 * index);
  return sha256(bytes);
}

export const pictureDigest = (pixels: Uint8Array): string => `sha256:${sha256(pixels)}`;

/** Like `JSON.stringify`, which can print a number only by way of a float. */
export function toJson(value: Json): string {
  if (value instanceof Decimal) return value.text;
  if (value === null || typeof value === "bigint") return String(value);
  if (typeof value === "string") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(toJson).join(", ")}]`;
  const members = Object.entries(value).map(([key, item]) => `"${key}": ${toJson(item)}`);
  return `{${members.join(", ")}}`;
}
