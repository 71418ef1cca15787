// The random numbers, and the samples that are made of them.

import { dot, normalize, ONE, type Vector } from "./q16.ts";

const SEED = 20261015n;

export class SplitMix {
  #state = SEED;

  next(): bigint {
    this.#state = BigInt.asUintN(64, this.#state + 0x9e3779b97f4a7c15n);
    let z = this.#state;
    z = BigInt.asUintN(64, (z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
    z = BigInt.asUintN(64, (z ^ (z >> 27n)) * 0x94d049bb133111ebn);
    return z ^ (z >> 31n);
  }

  draw(): bigint {
    return this.next() >> 48n;
  }

  point(): Vector {
    return [2n * this.draw() - ONE, 2n * this.draw() - ONE, 2n * this.draw() - ONE];
  }

  unit(): Vector {
    for (;;) {
      const v = this.point();
      if (dot(v, v) > 8192n) return normalize(v);
    }
  }

  operand(): bigint {
    const r = this.next();
    return BigInt.asIntN(32, r >> 32n) >> (r % 32n);
  }
}
