// Cargo's runner for test programs built for wasm32-unknown-unknown.
//
// That target has no standard output, and a failing test traps. The harness still formats its
// report, so this reads the report from the program's memory. A run passes only if `main` returns 0
// and the harness's closing line is there.

import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const { main, memory, __heap_base: heapBase } = instance.exports;

/** The first match of `pattern` in the program's heap. */
function findInHeap(pattern) {
  const heap = Buffer.from(memory.buffer, heapBase.value);
  const chunk = 1 << 26;
  const overlap = 1 << 12;
  for (let start = 0; start < heap.length; start += chunk) {
    const match = pattern.exec(heap.toString("utf8", start, start + chunk + overlap));
    if (match) return match[0];
  }
  return undefined;
}

try {
  Error.stackTraceLimit = 40;
  const status = main(0, 0);
  const summary = findInHeap(/\d+ passed; 0 failed; \d+ ignored/);
  if (status !== 0 || !summary) throw new Error(`status ${status}, and no report of success`);
  console.log(`test result: ok. ${summary}`);
} catch (error) {
  console.error(`${findInHeap(/test [\w:]+ \.\.\. /) ?? "the test program "}FAILED`);
  console.error(findInHeap(/panicked at \S+:\d+:\d+:\n[^\0\ufffd]{0,2000}/) ?? "It did not panic.");
  console.error(error.stack);
  process.exitCode = 1;
}
