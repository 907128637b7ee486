// What a model call costs in a fuzz run beside a golden run, on the mock backend, where all the cost is DecGuard's.
//   node tools/bench/fuzz-overhead.js [CASES]
import { runTest } from "../../packages/sdk/dist/index.js";
import { project } from "./cases.js";
import { median } from "./measure.js";

const ROUNDS = 5;
const NAMES = ["option_order", "label_format", "irrelevant_context", "whitespace", "typo", "letter_case"];
const properties = Object.fromEntries(NAMES.map((name) => [name, { max_flip_rate: 0.05 }]));
const cwd = await project(Number(process.argv[2] ?? 10_000), { backend: { provider: "mock" }, properties });

/** A whole run in this process, from reading the contract to the verdict, shrinking included. */
async function microsecondsPerCall(mode) {
  let calls = 0;
  const start = performance.now();
  await runTest(`${cwd}/decguard.yaml`, { mode, onProgress: ({ done }) => done > 0 && calls++ });
  return ((performance.now() - start) * 1000) / calls;
}

const ratios = [];
for (let round = 0; round < ROUNDS; round++) {
  const [golden, fuzz] = [await microsecondsPerCall("test"), await microsecondsPerCall("fuzz")];
  console.log(`golden ${golden.toFixed(0)} µs a call | fuzz ${fuzz.toFixed(0)} µs a call`);
  ratios.push(fuzz / golden);
}
console.log(`${median(ratios).toFixed(2)} times a golden call, in the median of ${ROUNDS} rounds (target 3)`);
