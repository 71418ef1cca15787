// Prints the figures of one experiment as JSON.

import { faceting, mirror, optics, primitives } from "./experiments.ts";
import { type Json, toJson } from "./figures.ts";

const USAGE = "Usage: main.js primitives|optics|faceting|mirror [WxH, by default 320x240]";

const EXPERIMENTS = new Map<string, (width: bigint, height: bigint) => Json>(
  Object.entries({ primitives, optics, faceting, mirror }),
);

const [name = "", size = "320x240", ...extra] = process.argv.slice(2);
const experiment = EXPERIMENTS.get(name);
const [, width, height] = /^([1-9][0-9]*)x([1-9][0-9]*)$/.exec(size) ?? [];
if (experiment && width && height && extra.length === 0) {
  console.log(toJson(experiment(BigInt(width), BigInt(height))));
} else {
  console.error(USAGE);
  process.exitCode = 2;
}
