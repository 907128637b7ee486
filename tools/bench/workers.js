// The embedding model in process against `workers: 2`, once loaded: node tools/bench/workers.js [CASES]
// It needs two idle cores: the threads had them if their CPU time is about twice the time that passed.
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createBackend, Runner } from "../../packages/backends/dist/internal.js";
import { median } from "./measure.js";

const ROUNDS = 7;
const cases = Number(process.argv[2] ?? 400);
const decision = { name: "team", type: "choice", labels: ["billing", "shipping", "technical"] };
const evaluation = { max_concurrency: 4, timeout_s: 300, probability_tolerance: 0.001 };
const questions = (count, topic) =>
  Array.from({ length: count }, (_, i) => ({
    caseId: `c${i}`,
    input: `I was charged twice for ${topic} ${i} last week`,
  }));

const baseDir = mkdtempSync(join(tmpdir(), "decguard-bench-"));
mkdirSync(join(baseDir, "node_modules"));
const plugin = fileURLToPath(new URL("../../plugins-example/backend-embedding", import.meta.url));
symlinkSync(plugin, join(baseDir, "node_modules/embedding"), "junction");

/** A backend that has answered enough for the compiler to have settled, in each of its threads. */
async function warmRunner(workers) {
  const backend = await createBackend({ provider: "embedding", workers }, { name: "default", decision, baseDir });
  const runner = new Runner(backend, { decision, evaluation });
  await runner.checkHealth();
  await runner.askAll(questions(400 * (workers ?? 1), "parcel"));
  return runner;
}

async function time(runner) {
  const [start, cpuBefore] = [performance.now(), process.cpuUsage()];
  const failed = (await runner.askAll(questions(cases, "order"))).find(({ error }) => error);
  if (failed) throw new Error(failed.error.message);
  const { user, system } = process.cpuUsage(cpuBefore);
  return { s: (performance.now() - start) / 1000, cpuS: (user + system) / 1e6 };
}

const show = ({ s, cpuS }) => `${s.toFixed(2)} s, ${cpuS.toFixed(2)} s of CPU`;
const runners = [await warmRunner(undefined), await warmRunner(2)];
const ratios = [];
for (let round = 0; round < ROUNDS; round++) {
  const [alone, hosted] = [await time(runners[0]), await time(runners[1])];
  console.log(`in process ${show(alone)} | workers: 2 ${show(hosted)}`);
  ratios.push(alone.s / hosted.s);
}
console.log(`${median(ratios).toFixed(2)} times as fast, in the median of ${ROUNDS} rounds (target 1.5)`);
await Promise.all(runners.map((runner) => runner.close()));
rmSync(baseDir, { recursive: true });
