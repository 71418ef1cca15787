// Cargo's runner for test programs built for wasm32-unknown-unknown.
//
// That target has no standard output. A failing test traps, so a run has passed when the harness
// returns 0. The harness still formats its report, and whatever is left of that in the program's
// memory is shown.

import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const { main, memory, __heap_base: heapBase } = instance.exports;

/** Every match of `pattern` in the program's heap. */
function findInHeap(pattern) {
  const heap = Buffer.from(memory.buffer, heapBase.value);
  const chunk = 1 << 26;
  const overlap = 1 << 12;
  const found = [];
  for (let start = 0; start < heap.length; start += chunk) {
    found.push(...(heap.toString("utf8", start, start + chunk + overlap).match(pattern) ?? []));
  }
  return found;
}

try {
  Error.stackTraceLimit = 40;
  const status = main(0, 0);
  if (status !== 0) throw new Error(`the harness returned ${status}`);
  const [summary = ""] = findInHeap(/\. \d+ passed; 0 failed; \d+ ignored/g);
  console.log(`test result: ok${summary}`);
} catch (error) {
  // Freed memory may still name earlier tests, which run in the order of their names.
  const started = findInHeap(/test [\w:]+ \.\.\. /g).sort();
  const [panic] = findInHeap(/thread 'main'[ ()\d]*panicked at .*?(?=\nnote: run with)/gs);
  console.error(`${started.at(-1) ?? "the test program "}FAILED`);
  console.error(panic ?? error.stack);
  process.exitCode = 1;
}
